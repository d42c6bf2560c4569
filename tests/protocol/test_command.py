"""`sc2sim install` and `sc2sim run`, and the fix that lets pysc2 import."""

import os
import shlex
import subprocess
import sys

import pytest
from tests.protocol.stand_in import executable_of, sc2sim

from sc2sim import installation

ROUND_TRIP = """
from s2clientprotocol import sc2api_pb2 as api
from pysc2.lib import colors, features
sent = api.Observation(game_loop=7)
assert api.Observation.FromString(sent.SerializeToString()).game_loop == 7
format = features.parse_agent_interface_format(feature_screen=(24, 16), feature_minimap=8)
assert features.Features(format).observation_spec()["feature_screen"] == (27, 16, 24)
assert sorted(colors.shuffled_hue(9).tolist()) == sorted(colors.smooth_hue_palette(9).tolist())
from google.protobuf.internal import api_implementation
assert api_implementation.Type() == "upb"
"""


def python(code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_importing_sc2agent_is_light_and_lets_pysc2_import():
    light = "assert not {'tensorflow', 'pysc2', 'numba', 'numpy'} & sys.modules.keys()"
    python(f"import sys, sc2agent\n{light}{ROUND_TRIP}")


@pytest.mark.slow
@pytest.mark.parametrize(
    "order", ["import tensorflow, sc2agent{}", "import sc2agent{}import tensorflow"]
)
def test_pysc2_and_tensorflow_import_in_either_order(order):
    python(order.format(ROUND_TRIP))


def test_install_prints_the_line_for_the_shell_and_can_be_repeated(installed, tmp_path):
    folder = tmp_path / "it's a $game"
    installation.install(folder)
    first = contents(folder)
    result = sc2sim("install", folder)
    assert result.returncode == 0, result.stderr
    assert shlex.split(result.stdout) == ["export", f"SC2PATH={folder}"]
    assert contents(folder) == first
    assert os.access(executable_of(folder), os.X_OK)


@pytest.mark.parametrize("over_ours", [False, True])
@pytest.mark.parametrize(
    "name",
    ["Versions/Base75689/SC2_x64", "Versions/Base55958/SC2_x64", "Maps/Melee/Simple64.SC2Map"],
)
def test_install_never_touches_a_real_installation(tmp_path, name, over_ours):
    if over_ours:
        installation.install(tmp_path)
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(b"\x7fELF")
    before = contents(tmp_path)
    result = sc2sim("install", tmp_path)
    assert result.returncode == 2
    assert name in result.stderr
    assert contents(tmp_path) == before


def test_install_onto_a_file_is_a_message(tmp_path):
    (tmp_path / "file").write_text("mine")
    result = sc2sim("install", tmp_path / "file")
    assert result.returncode == 2
    assert result.stderr.startswith("Can't install in")


def test_run_is_python_with_the_fix_in_child_processes_too(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("WHOSE = 'the user\\'s'")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("SC2SIM_CACHE", str(tmp_path / "cache"))
    (tmp_path / "program.py").write_text(
        "import multiprocessing, os, sitecustomize, sys\n"
        "from s2clientprotocol import sc2api_pb2\n"
        "if __name__ == '__main__':\n"
        "    child = multiprocessing.get_context('spawn').Process(target=print)\n"
        "    child.start(); child.join()\n"
        "    found = os.path.isdir(os.environ['SC2PATH'] + '/Versions')\n"
        "    print(sys.argv[1:], child.exitcode, found, sitecustomize.WHOSE)\n"
        "    sys.exit(7)\n"
    )
    result = sc2sim("run", tmp_path / "program.py", "--help", "-m", "--", "a b")
    assert result.stdout.strip() == "['--help', '-m', '--', 'a b'] 0 True the user's", result.stderr
    assert result.returncode == 7
