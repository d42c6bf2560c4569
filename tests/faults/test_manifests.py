"""`eval` and `pull` with checkpoints that another version has written, or that are made up."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from tests.cli.commands import in_process

from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.pretrained import FOLDER
from sc2agent.runs import Plan, Run
from sc2agent.settings import with_defaults

WEIGHTS = "weights.safetensors"


def a_terabyte_by_its_word(manifest, folder):
    manifest["files"][WEIGHTS]["bytes"] = 2**40


def a_terabyte_on_disk(manifest, folder):
    with (folder / WEIGHTS).open("ab") as file:
        file.truncate(2**40)  # Sparse.


def endless(manifest, folder):
    (folder / WEIGHTS).unlink()
    (folder / WEIGHTS).symlink_to("/dev/zero")


def not_finite(manifest, folder):
    data = safetensors.numpy.save({"w": np.float32([np.nan])})
    (folder / WEIGHTS).write_bytes(data)
    manifest["files"][WEIGHTS] = {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}


def stored(change):
    """The folder of a run's only checkpoint, which is a pretrained agent with a change."""
    stage = with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 1})
    Run("run").write_plan(Plan(name="test", stages=(stage,), given={}))
    folder = shutil.copytree(FOLDER / "MoveToBeacon", Path("run/a/checkpoints/0001-000000"))
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest, folder)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sc2academy.cli.playing.limit_threads", lambda _: None)


def play(agent):
    return in_process("eval", agent, "--map=MoveToBeacon", "--episodes=1", "--json")


@pytest.mark.parametrize("forge", [a_terabyte_by_its_word, a_terabyte_on_disk, endless, not_finite])
def test_damage_is_refused_with_a_message_and_nothing_is_written(tmp_path, forge):
    folder = stored(forge)
    for result in (play(folder), in_process("pull", "run", "--to=pulled")):
        assert result.returncode == 1 and "is damaged" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["run"]
    shutil.rmtree(folder)


def unknown_keys(manifest, folder):
    for part in (manifest, *(manifest[key] for key in ("hyperparameters", "network", "game"))):
        part["novelty"] = 0.2


def unknown_map(manifest, folder):
    manifest["game"]["map"] = "Ambush"


def unknown_functions(manifest, folder):
    manifest["functions"] = ["no_op", "select_army", "Move_screen", "Launch_nuke"]
    manifest["functions_seen"].append(10**9)


def unknown_file(manifest, folder):
    manifest["files"]["../../outside"] = manifest["files"][WEIGHTS]


def unknown_network(manifest, folder):
    manifest["network"]["network"] = "transformer"


def a_billion_weights(manifest, folder):
    manifest["network"] |= {"network": "Baseline", "screen": [256, 256]}


PLAYABLE = [unknown_keys, unknown_map, unknown_functions, unknown_file]
UNPLAYABLE = {unknown_network: "unknown network 'transformer'", a_billion_weights: "at most"}


@pytest.mark.parametrize("change", [*PLAYABLE, *UNPLAYABLE])
def test_what_this_version_does_not_know_is_listed_and_pulled(tmp_path, change):
    stored(change)
    [listed] = Run("run").stage("a").checkpoints.all()
    result = in_process("pull", "run", "--to=pulled")
    assert result.returncode == 0 and "damaged" not in result.stderr
    assert open_checkpoint("pulled/a").manifest == listed.manifest
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pulled", "run"]


@pytest.mark.parametrize("change", PLAYABLE)
def test_it_plays_if_its_network_can_be_built(change):
    assert json.loads(play(stored(change)).stdout)["mean"] > 20


@pytest.mark.parametrize(("change", "lack"), UNPLAYABLE.items())
def test_or_else_eval_says_what_this_version_lacks(change, lack):
    result = play(stored(change))
    assert result.returncode == 2 and "This version" in result.stderr and lack in result.stderr


def test_a_league_can_name_no_player_outside_its_folder(tmp_path):
    (tmp_path / "league.json").write_text(json.dumps({"weights": {"../other": 1}, "elites": {}}))
    result = in_process("eval", tmp_path, "--map=Simple64")
    assert result.returncode == 1 and "league.json is damaged" in result.stderr
