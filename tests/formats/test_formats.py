"""Runs as earlier releases stored them. An archive here is never replaced: a new format adds one.

Each holds a curriculum and its finished run, without the token and the logs: a plain stage, and
then a league. The run is tiny, and mostly has no gradient, so that its checkpoints compress.
"""

import tarfile
from pathlib import Path

import numpy as np
import pytest
from tests.cli.commands import in_process, json_of, sc2academy
from tests.server.bench import Bench

from sc2agent.agents import evaluate_agent
from sc2agent.checkpoints import Layout, open_checkpoint
from sc2agent.checkpoints.checkpoint import OPTIMIZER
from sc2agent.checkpoints.migration import upgraded
from sc2agent.checkpoints.mixture import Mixture
from sc2agent.runs import Run
from sc2agent.storage import open_storage
from sc2agent.storage.records import FORMAT


@pytest.fixture(params=range(1, FORMAT + 1), ids="format-{}".format)
def stored(request, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"format-{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def test_all_of_it_opens(stored):
    status, run = json_of("status", stored / "run"), Run(str(stored / "run"))
    beacon, league = status["stages"]
    assert (status["state"], beacon["steps"], league["steps"]) == ("succeeded", 64, 32)
    manifest = open_checkpoint(beacon["checkpoint"]).manifest
    assert beacon["score"] == (manifest.confirmed or manifest.score).mean > 20
    assert sum(league["population"]["nash"].values()) == pytest.approx(1)
    assert len(league["population"]["players"]) == 3 and league["population"]["matches"]
    for name in ("beacon", "league", "league/slot-0"):
        assert {"start", "end"} <= {event.kind for event in run.stage(name).history()}
        checkpoints = run.stage(name).checkpoints.all()
        assert len(checkpoints) == len(run.storage.names(f"{name}/checkpoints"))
        for each in checkpoints:
            assert all(each.verified(file) for file in each.manifest.files)
    for command in ("pull run --to pulled", "report run --to report.html --no-animations"):
        assert sc2academy(*command.split(), cwd=stored).returncode == 0


def test_a_league_outlasts_the_loss_of_its_own_copy_and_of_its_index(stored):
    league = stored / "run/league"
    weights = open_checkpoint(str(league / "league")).weights
    Path(open_checkpoint(str(league)).location, "weights.safetensors").write_text("rot")
    np.testing.assert_equal(open_checkpoint(str(league)).weights, weights)
    mixture = Mixture.find(open_storage(str(league)))
    (league / "league/league.json").write_text("rot")
    mixture.copy_to(mixture.storage)
    assert Mixture.find(mixture.storage) == mixture


def test_train_finds_nothing_left_to_do(stored):
    result = sc2academy("train", "curriculum.yaml", "--out", "run", cwd=stored)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_server_goes_on_with_its_weights_and_optimiser(stored):
    with Bench(stored / "run") as bench:
        last = bench.run.stage("beacon").checkpoints.all()[-1]
        bench.start("beacon")
        weights = upgraded(last.weights)
        layout = Layout.of(weights)
        actor = bench.join(shapes=layout.shapes)
        np.testing.assert_array_equal(actor.task.weights, layout.flatten(weights))
        moved = layout.split(actor.play(0).weights != layout.flatten(weights))  # Adam's momentum.
        for name, mean in Layout.of(last.weights).split(last.read(OPTIMIZER)["mean"]).items():
            assert moved[name].any() == mean.any(), name
        assert bench.stop().counters.updates == last.manifest.counters.updates + 1


def test_a_larger_budget_trains_on_with_the_settings_that_it_was_stored_with(stored):
    curriculum, before = stored / "curriculum.yaml", Run(str(stored / "run")).plan().stages[1]
    curriculum.write_text(curriculum.read_text().replace("steps: 32", "steps: 64"))
    result = in_process("train", curriculum, "--out", stored / "run", "--fleet=inline")
    assert result.returncode == 0, result.stderr
    run = Run(str(stored / "run"))
    status = run.stage("league").status()
    assert (status.state, status.counters.steps, status.best.confirmed) == ("succeeded", 64, True)
    assert run.plan().stages[1] == before.model_copy(update={"steps": 64})


def test_its_agents_play_as_they_did(stored):
    for name in ("beacon", "league"):
        played = evaluate_agent(str(stored / "run" / name), "MoveToBeacon", episodes=2, step_mul=8)
        assert played.evaluation.mean > 20
