"""`--set`, `--dry-run`, `list`, `logs`, `stop` and completion."""

import json
import os

import pytest
from ruamel.yaml import YAML
from tests.cli.commands import in_process, sc2academy, training
from tests.waiting import wait_for

from sc2academy.curriculum import load_curriculum
from sc2agent.runs import Run

CURRICULUM = """
defaults: {map: MoveToBeacon, steps: 100k, learning_rate: 0.01}
stages:
  - {name: one, algorithm: ppo, ppo_epochs: 3, learning_rate: 0.02}
  - {name: two}
"""


@pytest.fixture
def curriculum(tmp_path):
    (tmp_path / "c.yaml").write_text(CURRICULUM)
    return tmp_path / "c.yaml"


def dry_run(curriculum, *settings):
    return in_process("train", curriculum, "--dry-run", *(f"--set={each}" for each in settings))


def test_set_beats_the_file_and_a_stages_setting_beats_one_for_all(curriculum):
    result = dry_run(curriculum, "TWO.Learning-Rate=5e-4", "learning_rate=1e-3", "screen=[32, 48]")
    one, two = YAML(typ="safe").load(result.stdout)["stages"]
    assert (one["learning_rate"], two["learning_rate"], two["screen"]) == (1e-3, 5e-4, [32, 48])
    assert "ppo_epochs" in one and "ppo_epochs" not in two
    assert dry_run(curriculum, "algorithm=a3c").returncode == 0  # The file's ppo_epochs may idle.


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("learning_rate", "should be KEY=VALUE"),
        ("lerning_rate=1", "did you mean 'learning_rate'?"),
        ("three.steps=1", "there is no stage 'three'"),
        ("steps=lots", "--set steps: should be a whole number"),
        ("two.ppo_epochs=4", "--set ppo_epochs: has no effect under a3c"),
        ("shaping_kills=1", "--set shaping_kills: has no effect on MoveToBeacon"),
        ("screen=[32", "not valid YAML"),
    ],
)
def test_a_wrong_setting_is_refused(curriculum, setting, words):
    result = dry_run(curriculum, setting)
    assert result.returncode == 2 and words in result.stderr


@pytest.mark.parametrize("source", ["quick", "league", "c.yaml"])
def test_a_dry_run_writes_nothing_and_prints_the_same_curriculum(source, curriculum, monkeypatch):
    monkeypatch.chdir(curriculum.parent)
    options = ["--set=two.map=corridor"] * (source == "c.yaml")
    result = in_process("train", source, "--dry-run", "--out=run", *options)
    assert [path.name for path in curriculum.parent.iterdir()] == ["c.yaml"]
    curriculum.write_text(result.stdout)
    assert dry_run(curriculum).stdout == result.stdout
    assert load_curriculum(curriculum).name == source.removesuffix(".yaml")


def test_list_names_what_is_built_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = in_process("list").stdout
    assert all(name in printed for name in ("quick", "Simple64", "5m_vs_6m", "pretrained:league"))
    assert "There is no run in runs." in printed


@pytest.mark.parametrize(
    ("typed", "offer"),
    [("stu", "study"), ("train qu", "quick"), ("eval random --map MoveTo", "MoveToBeacon")],
)
def test_the_shell_completes(typed, offer):
    shell = {"COMP_WORDS": f"sc2academy {typed}", "COMP_CWORD": str(len(typed.split()))}
    result = sc2academy(env=os.environ | shell | {"_SC2ACADEMY_COMPLETE": "complete_bash"})
    assert result.stdout.split() == [offer]


@pytest.mark.slow
def test_a_running_stage_is_listed_shows_its_logs_and_stops_when_asked(tmp_path):
    curriculum, out = tmp_path / "c.yaml", tmp_path / "runs/a"
    endless = {"name": "s", "map": "MoveToBeacon", "steps": "1G", "actors": 1}
    curriculum.write_text(json.dumps({"stages": [endless]}))
    stage = Run(out).stage("s")
    with training(curriculum, out) as running:
        wait_for(lambda: stage.status().counters.steps, 300)
        wait_for(lambda: "Actor 0 starts" in in_process("logs", out, "S").stdout)
        assert "running" in in_process("list", out.parent).stdout
        [server] = running.children("server")
        for actors in (3, 1):
            assert (
                f"s goes on with {actors} actor"
                in in_process("scale", out, "--actors", actors).stdout
            )
            wait_for(lambda n=actors: stage.status().actors == stage.status().actors_wanted == n)
            assert len(running.children("actor")) == actors
        assert running.children("server") == [server]
        assert "has stopped" in in_process("stop", out).stdout
        status = stage.status()
        assert running.process.wait(30) == 143 and not running.survivors()
    assert status.state == "interrupted" and status.saved_steps > 0
    assert "is not training" in in_process("stop", out).stdout
    with Run(out).lock.acquire():
        assert not Run(out).request_to(Run(out).lock.latest()).stop  # It was for the earlier one.
    assert "is not training" in in_process("scale", out, "--actors=2").stderr
    assert in_process("stop", tmp_path / "nothing").returncode == 2
