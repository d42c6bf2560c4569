"""Whole runs, with real actors on the simulator."""

import os
import signal

import numpy as np
import psutil
import pytest
from tests.cli.commands import in_process, json_of, sc2academy, training
from tests.inline import LISTENER
from tests.waiting import wait_for

from sc2academy import launcher
from sc2academy.curriculum import load_curriculum
from sc2academy.fleets import LocalFleet
from sc2agent.checkpoints import open_checkpoint
from sc2agent.runs import Run

PATIENCE = 500  # The simulator may have to be compiled first.

TWO_STAGES = """\
defaults: {games_per_actor: 8, eval_episodes: 8, actors: 1}
stages:
  - {name: beacon, map: MoveToBeacon, steps: 2560, eval_every: 640}
  - {name: shards, map: CollectMineralShards, steps: 256, eval_every: 256,
     screen: [48, 32], require: %d}
"""
ENDLESS = """\
defaults: {games_per_actor: 8, eval_episodes: 8, checkpoint_seconds: %s}
stages: [{name: beacon, map: MoveToBeacon, steps: 1e9}]
"""


@pytest.fixture
def run(tmp_path):
    return Run(str(tmp_path / "my run"))


@pytest.fixture
def curriculum(tmp_path):
    return tmp_path / "curriculum.yaml"


def steps_beyond(run, train, steps, *, saved=False):
    """Waits until the stage is live and further than `steps`, and returns its status."""

    def look():
        train.children()
        status = run.stage("beacon").status()
        reached = status.saved_steps if saved else status.counters.steps
        return status.steps_per_second and reached > steps and status

    return wait_for(look, PATIENCE)


def test_a_curriculum_from_start_to_end(run, curriculum):
    curriculum.write_text(TWO_STAGES % 1000)
    result = sc2academy("train", curriculum, "--out", run.location)
    assert result.returncode == 1, result.stderr
    assert "below the required 1000" in result.stderr
    assert "shards: copied" in result.stderr
    assert "\x1b" not in result.stdout + result.stderr
    assert json_of("status", run.location)["state"] == "failed"

    best = open_checkpoint(f"{run.location}/beacon")
    evaluations = [
        e.values["mean"] for e in run.stage("beacon").history() if e.kind == "evaluation"
    ]
    assert best.manifest.score.mean == max(evaluations)
    first = run.stage("shards").checkpoints.all()[0]
    assert (first.manifest.counters.steps, first.manifest.transfer.parent) == (0, best.location)
    met = list(best.manifest.functions_seen)
    for name, array in best.weights.items():
        rows = met if name in ("function_head/vectors", "available/vectors") else slice(None)
        np.testing.assert_equal(first.weights[name][rows], array[rows])

    curriculum.write_text(TWO_STAGES % 0)
    result = sc2academy("train", curriculum, "--out", run.location)
    assert result.returncode == 0, result.stderr
    assert "CollectMineralShards" in result.stdout
    status = json_of("status", run.location)
    assert status["state"] == "succeeded"
    assert [stage["steps"] for stage in status["stages"]] == [2560, 256]
    assert status["stages"][0]["checkpoint"] == best.location

    played = json_of("eval", f"{run.location}/beacon", "--map", "movetobeacon", "--episodes", 3)
    assert (played["map"], played["game"], played["episodes"]) == ("MoveToBeacon", "sim", 3)
    assert played["min"] <= played["mean"] <= played["max"]


def test_ctrl_c_saves_and_exits(run, curriculum):
    curriculum.write_text(ENDLESS % 3600)
    with training(curriculum, run.location, "--actors=1") as train:
        live = steps_beyond(run, train, 0)
        second = sc2academy("train", curriculum, "--out", run.location)
        assert (second.returncode, "already being trained" in second.stderr) == (1, True)
        os.killpg(train.process.pid, signal.SIGINT)
        assert train.process.wait(PATIENCE) == 130
        assert not train.survivors()
        assert "Traceback" not in train.output
    status = json_of("status", run.location)
    saved = run.stage("beacon").checkpoints.all()[-1].manifest.counters.steps
    assert status["state"] == "interrupted"
    assert status["stages"][0]["steps"] == saved >= live.counters.steps > live.saved_steps


def test_bad_input_leaves_no_process_behind(run, curriculum):
    before = set(psutil.Process().children())
    assert in_process("train", curriculum, "--out", run.location).returncode == 2
    assert set(psutil.Process().children()) <= before


@pytest.mark.slow
def test_a_later_stage_learns_the_same_forked_as_in_new_processes(tmp_path, monkeypatch):
    (tmp_path / "c.yaml").write_text(
        "defaults: {map: MoveToBeacon, games_per_actor: 8, eval_episodes: 8, actors: 1,\n"
        "           steps: 512, eval_every: 512}\n"
        "stages: [{name: first}, {name: later}]"
    )

    def last_weights(name, *, forks):
        monkeypatch.setattr("sc2academy.fleets.local.CAN_FORK", forks)
        run = Run(str(tmp_path / name))
        launcher.train(load_curriculum(str(tmp_path / "c.yaml")), run, LocalFleet(), LISTENER)
        return run.stage("later").checkpoints.all()[-1].weights

    np.testing.assert_equal(last_weights("forked", forks=True), last_weights("new", forks=False))


@pytest.mark.slow
def test_kill_9_of_any_process_loses_at_most_one_checkpoint_interval(run, curriculum):
    curriculum.write_text(ENDLESS % 1)
    stage = run.stage("beacon")
    with training(curriculum, run.location, "--actors=1") as train:
        before = steps_beyond(run, train, 0, saved=True)
        (actor,) = train.children("actor")
        train.children("server")[0].kill()
        wait_for(lambda: stage.writer.latest().epoch == 2 and stage.server_port())
        steps_beyond(run, train, stage.checkpoints.all()[-1].manifest.counters.steps, saved=True)
        assert train.children("actor") == [actor]  # It found the new server.
        starts = [event.steps for event in stage.history() if event.kind == "start"]
        assert starts[1] >= before.saved_steps > 0

        actor.kill()
        wait_for(lambda: train.children("actor") not in ([], [actor]))
        for _ in range(2):  # The first news may still be of the old actor's steps.
            before = steps_beyond(run, train, stage.status().counters.steps)
        assert stage.writer.latest().epoch == 2  # The server went on, so nothing was lost.

        train.process.kill()
        wait_for(lambda: not train.survivors())
        assert len(train.seen) >= 4
    saved = stage.status()
    assert saved.state == "interrupted"
    assert saved.counters.steps >= before.counters.steps
    with training(curriculum, run.location, "--actors=1") as train:
        wait_for(lambda: stage.writer.latest().epoch == 3 and stage.server_port(), PATIENCE)
        assert f"resuming at step {saved.counters.steps:,}" in train.output
        train.children()
        train.process.kill()  # Now while its actor is still loading.
        wait_for(lambda: not train.survivors())


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_the_papers_networks_complete_updates_at_64x64(run, curriculum):
    curriculum.write_text(
        """\
defaults: {map: MoveToBeacon, steps: 8, eval_every: 8, eval_episodes: 1, step_mul: 192,
           screen: 64, minimap: 64, games_per_actor: 1, unroll: 4, actors: 1,
           optimizer: rmsprop, exploration: epsilon_greedy}
stages:
  - {name: Baseline, network: Baseline}
  - {name: PlusFC, network: PlusFC}
  - {name: PlusConv, network: PlusConv}
  - {name: smaller, network: PlusConv, screen: 16, minimap: 16}
"""
    )
    result = sc2academy("train", curriculum, "--out", run.location)
    assert result.returncode == 0, result.stderr
    for name in ("Baseline", "PlusFC", "PlusConv"):
        first, last = run.stage(name).checkpoints.all()
        assert last.manifest.counters.updates == 2
        assert any((last.weights[key] != first.weights[key]).any() for key in first.weights)
    assert (
        run.stage("Baseline").checkpoints.best().manifest.files["weights.safetensors"].bytes > 260e6
    )
    transfer = run.stage("smaller").status().transfer
    assert transfer.copied
    assert f"smaller: reset {min(transfer.reset)} (was " in result.stderr
    run.storage.delete("")  # Gigabytes, which pytest would keep.
