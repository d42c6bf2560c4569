"""A real slot's server, with the test in the place of launcher and actor."""

import threading
import time

import numpy as np
import pytest
from tests.server.bench import STEPS
from tests.waiting import wait_for

from sc2agent.checkpoints import Layout, open_checkpoint
from sc2agent.checkpoints.checkpoint import OPTIMIZER
from sc2agent.runs import Assignment
from sc2agent.runs.turns import Turn
from sc2agent.tasks import Evaluate, Learn, Phase


class Slot:
    def __init__(self, bench, **keys):
        self.bench = bench
        bench.launch(map="Simple64", members=2, steps=400, checkpoint_seconds=0.1, **keys)
        self.location, bench.stage = bench.stage.storage.location, bench.run.stage("stage/slot-0")
        bench.lease = bench.enter_context(bench.stage.lease.acquire())
        bench.stage.write_settings(bench.lease, bench.settings)
        bench.assignment = Assignment(bench.run.location, "stage/slot-0", bench.lease.epoch)
        bench.start_server()
        self.actor = bench.join(first_score=None)
        assert self.actor.session.next_task()
        self.actor.session.submit(self.actor.fresh)
        self.first = f"slot-0/checkpoints/{wait_for(bench.stage.checkpoints.all)[0].name}"

    def deal(self, number, checkpoint, **fields):
        fields = {"member": 0, "steps": 2 * STEPS, "matches": {"easy": 2}} | fields
        turn = Turn(number=number, player="p", checkpoints={"p": checkpoint}, **fields)
        self.bench.stage.write_turn(self.bench.lease, turn)

    def finish(self, number, *scores):
        while isinstance(self.actor.task, Learn):
            self.actor.push()
        self.actor.score(*scores)
        return wait_for(lambda: (o := self.bench.stage.outcome()) and o.turn == number and o)

    def open(self, outcome):
        return open_checkpoint(f"{self.location}/{outcome.checkpoint}")


@pytest.fixture
def slot(bench):
    return Slot(bench)


def flat(checkpoint):
    return Layout.of(checkpoint.weights).flatten(checkpoint.weights)


def test_a_loser_goes_on_with_the_winners_weights_and_optimiser_and_its_mutated_values(slot):
    slot.deal(1, slot.first, values={"learning_rate": 0.1})
    won = slot.finish(1, 1, 1)
    slot.deal(2, slot.first, member=1, steps=5 * STEPS)
    lost = slot.finish(2, -1, 0)
    winner, server = slot.open(won), slot.bench.server.pid
    assert not np.array_equal(flat(winner), flat(slot.open(lost)))
    assert (lost.spent.steps, lost.tallies["easy"].points) == (5 * STEPS, 0.5)

    mutant = {"learning_rate": 0, "entropy": 0.5, "shaping_army": 3}
    slot.deal(3, won.checkpoint, member=1, values=mutant)
    np.testing.assert_array_equal(slot.actor.task.weights, flat(winner))
    assert slot.actor.task.hyperparameters.model_dump(include=set(mutant)) == mutant
    heir = slot.open(slot.finish(3, 1, 1))
    np.testing.assert_array_equal(flat(heir), flat(winner))  # Since its rate is 0.
    assert heir.manifest.optimizer_updates == winner.manifest.optimizer_updates + 2
    means = [each.read(OPTIMIZER)["mean"][0] for each in (winner, heir)]
    assert means[1] == pytest.approx(means[0] * (1 + 0.9**2))
    assert slot.bench.server.pid == server and slot.bench.server.poll() is None


def test_a_turn_that_is_cut_off_takes_no_gradient_with_it(slot):
    slot.deal(1, slot.first, steps=10**6)
    slot.actor.play()
    slot.deal(2, slot.first, first_step=100, opponents={"p": 1}, unit_bonus={"SCV": 0.5})
    slot.bench.status_when(lambda status: status.turn and status.turn.number == 2)
    task = slot.actor.play()
    np.testing.assert_array_equal(task.weights, slot.actor.fresh)
    assert (task.opponent, task.unit_bonus) == (f"{slot.location}/{slot.first}", {"SCV": 0.5})
    halfway = slot.bench.settings.learning_rate * (1 - 0.9 / 2)
    assert task.hyperparameters.learning_rate == pytest.approx(halfway)


def test_a_turn_that_is_withdrawn_is_not_played_on(slot):
    slot.deal(1, slot.first, steps=10**6, values={"entropy": 1})
    slot.actor.play()
    slot.bench.stage.write_turn(slot.bench.lease, None)
    time.sleep(3)  # Many times the server's pause between two looks.
    slot.actor.push()
    threading.Timer(1, slot.deal, [2, slot.first], {"values": {"entropy": 2}}).start()
    assert slot.actor.task.hyperparameters.entropy == 2


def test_a_killed_server_goes_on_within_its_turn(slot):
    slot.deal(1, slot.first, steps=3 * STEPS)
    weights = slot.actor.play().weights
    slot.bench.status_when(lambda status: status.saved_steps == STEPS)
    slot.bench.server.kill()
    slot.bench.server.wait()
    slot.bench.start_server()
    slot.actor = slot.bench.join(first_score=None)
    np.testing.assert_array_equal(slot.actor.task.weights, weights)
    assert slot.finish(1, 1, 1).spent.steps == 3 * STEPS


def test_a_play_off_trains_nothing(slot):
    slot.deal(1, slot.first, member=None, steps=0, matches={"p": 4})
    assert isinstance(slot.actor.task, Evaluate)
    assert slot.actor.task.opponent == f"{slot.location}/{slot.first}"
    assert slot.finish(1, 1, -1).checkpoint == slot.first


def test_only_a_member_with_an_opening_has_the_teacher(bench):
    slot = Slot(bench, league=True, teacher="scripted", openings=["rush"])
    slot.deal(1, slot.first, opening="rush", lineage="m0.0")
    task = slot.actor.task
    assert (task.opening, task.lineage, task.phase) == ("rush", "m0.0", Phase.IMITATION)
    slot.finish(1, 1, 1)
    slot.deal(2, slot.first, member=1)
    assert (slot.actor.task.phase, slot.actor.task.hyperparameters.imitation) == (Phase.RL, 0)
