"""The product as it is installed, away from the checkout, and each of the examples."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from tests.required import required_module

REPOSITORY = Path(__file__).parents[2]
PACKAGES = ("pipeline/sc2academy", "model/sc2agent", "sim/sc2sim")

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv, python = [sys.executable, "-m", "uv", "--quiet"], f"--python={sys.executable}"
    subprocess.run([*uv, "build", python, "--wheel", f"--out-dir={folder}", REPOSITORY], check=True)
    [wheel] = folder.glob("*-py3-none-any.whl")
    install = ["pip", "install", python, "--no-deps", f"--target={folder}/site", wheel]
    subprocess.run([*uv, *install], check=True)
    return folder / "site"


def files_under(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in paths if path.is_file()}


@pytest.mark.parametrize("package", PACKAGES)
def test_the_wheel_has_every_file(site, package):
    assert files_under(site / Path(package).name) == files_under(REPOSITORY / package)


@pytest.fixture
def run(site, tmp_path):
    """Runs a command in a copy of the examples' folder, and returns what it printed."""
    shutil.copytree(REPOSITORY / "examples", tmp_path, dirs_exist_ok=True)
    programs = {"sc2academy": site / "bin/sc2academy", "python": sys.executable}

    def run(command):
        program, *arguments = shlex.split(command)
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(
            [programs[program], *arguments], cwd=tmp_path, env=environment, text=True
        )

    return run


def source_of(example):
    return (REPOSITORY / "examples" / example).read_text()


def command_in(example):
    return re.search(r"^sc2academy .*", source_of(example), re.MULTILINE)[0]


def test_the_first_stage_of_quick_learns_from_random_weights(site, run, tmp_path):
    quick = (site / "sc2academy/curriculum/shipped/quick.yaml").read_text()
    [beacon] = [line for line in quick.splitlines() if "name: beacon" in line]
    (tmp_path / "first.yaml").write_text(f"stages:\n{beacon}")
    run("sc2academy train first.yaml --out=run")
    result = run("sc2academy eval run/beacon --map=MoveToBeacon --episodes=100 --json")
    assert json.loads(result)["mean"] >= 24


def test_a_scenario_trains_from_python_with_pysc2s_agent_as_its_teacher(run, tmp_path):
    random, trained = (float(line.split()[-1]) for line in run("python train.py").splitlines()[-2:])
    assert trained > random + 5
    run("sc2academy watch runs/ambush/ambush --map Ambush --to ambush.gif --frames 10")
    assert Image.open(tmp_path / "ambush.gif").n_frames > 3


@pytest.mark.parametrize(
    ("kind", "most_lines"), [("network", 59), ("algorithm", 79), ("reward", 29)]
)
def test_a_plugin_learns_on_the_local_fleet(run, kind, most_lines):
    assert len(source_of(f"my_{kind}.py").splitlines()) <= most_lines
    run(command_in(f"my_{kind}.py"))
    [stage] = json.loads(run(f"sc2academy status runs/{kind} --json"))["stages"]
    assert stage["score"] >= 24 and stage["confirmed"]


def test_an_agent_plays(run):
    assert len(json.loads(run(command_in("my_agent.py") + " --json"))["scores"]) == 10


def test_a_study_runs_from_python(run, tmp_path):
    shorter = source_of("study.py").replace("seeds=3", "seeds=1").replace('"40k"', '"2k"')
    (tmp_path / "study.py").write_text(shorter)
    assert run("python study.py").count("Interval(mean=") == 2


def test_stable_baselines3_passes_its_checker_and_learns(run, tmp_path):
    required_module("sb3_contrib")
    (tmp_path / "check.py").write_text(
        "import gymnasium, sc2sim.gym, stable_baselines3 as sb3\n"
        "from stable_baselines3.common.env_checker import check_env\n"
        "for flat, policy in ((False, 'MultiInputPolicy'), (True, 'MlpPolicy')):\n"
        "    check_env(env := gymnasium.make('sc2sim/DefeatRoaches-v0', flat=flat), warn=flat)\n"
        "    sb3.PPO(policy, env, n_steps=8, batch_size=8).learn(8)\n"
    )
    run("python check.py")
    assert len(source_of("sb3.py").splitlines()) < 30
    assert float(run("python sb3.py").split()[-1]) >= 20


def test_two_players_play_through_pettingzoo(run, tmp_path):
    assert "player_2" in run("python two_players.py")
    assert Image.open(tmp_path / "last_frame.png").size == (512, 512)
