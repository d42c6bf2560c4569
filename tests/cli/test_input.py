"""What the commands do before any training."""

import subprocess
import sys

import pytest
from tests.cli.commands import json_of, sc2academy

from sc2academy.curriculum import load_curriculum
from sc2agent.runs import Run

STAGE = "stages: [{name: a, map: Simple64, steps: 10, %s}]"


@pytest.mark.parametrize(
    ("command", "keys", "message"),
    [
        ("train c.yaml --out run", "netwrk: compact", "c.yaml:1: stage 'a': unknown key 'netwrk'"),
        ("train c.yaml --out run", "opponent: harder", "no harder bot"),
        ("train c.yaml --out run", "init_from: other/stage", "no checkpoint at"),
        ("train c.yaml --out run --game sin", "", "did you mean 'sim'"),
        ("train c.yaml --out run --actors 0", "", "--actors"),
        ("train c.yaml --out c.yaml", "", "can't be kept at"),
        ("status run", "", "no run at"),
        ("eval run/a --map MoveToBeacon", "", "no checkpoint at"),
        ("eval random --map MoveToBacon", "", "did you mean 'MoveToBeacon'"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(tmp_path, command, keys, message):
    (tmp_path / "c.yaml").write_text(STAGE % keys)
    result = sc2academy(*command.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["c.yaml"]


@pytest.mark.parametrize("name", ["beacon", "beacon/checkpoints/0001-000000", "report.html"])
def test_nothing_of_the_users_own_is_taken_for_part_of_a_run(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    result = sc2academy("train", "quick", "--out", tmp_path)
    assert result.returncode == 2
    assert f"{name.split('/')[0]} is not part of a run" in result.stderr
    assert (tmp_path / name).read_text() == "mine"


def test_status_shows_a_name_as_text(tmp_path):
    name = "[red]<b>x</b> :smile: Zo\N{LATIN SMALL LETTER E WITH DIAERESIS}"
    Run(str(tmp_path)).write_plan(load_curriculum("quick").model_copy(update={"name": name}))
    assert name in sc2academy("status", tmp_path).stdout
    status = json_of("status", tmp_path)
    assert (status["name"], status["state"]) == (name, "pending")
    second = {
        "name": "shards",
        "state": "pending",
        "steps": 0,
        "score": None,
        "init_from": "beacon",
    }
    assert status["stages"][1].items() >= second.items()


def test_the_command_loads_neither_tensorflow_nor_the_engine():
    check = "import sys, sc2academy.cli.app; print({'tensorflow', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
