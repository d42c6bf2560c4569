"""A worker on the simulator: its updates, its teachers and its rehearsal."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from tests.inline import train

from sc2agent.actor.watchdog import Stall
from sc2agent.actor.worker import RolloutWorker
from sc2agent.errors import BadInputError
from sc2agent.settings import Hyperparameters, with_defaults
from sc2agent.tasks import Learn, Phase
from sc2sim.actions import FUNCTION_IDS

# No reward reaches either policy, and the second student is another network at its own resolution.
ONLY_IMITATION = {"map": "MoveToBeacon", "init_from": "scratch", "policy_weight": 0, "unroll": 4}
PUPIL = {"name": "pupil", "teacher": "scripted", "steps": 15_000, "eval_every": 15_000}
HEIR = {"name": "heir", "teacher": "pupil", "steps": 6000, "eval_every": 3000, "eval_episodes": 8}
HEIR |= {"network": "Baseline", "screen": 16, "minimap": 16, "games_per_actor": 8}


@pytest.mark.slow
def test_one_network_learns_from_a_script_and_another_from_its_checkpoint(tmp_path):
    run = train(tmp_path, PUPIL, HEIR, imitation_share=1, eval_episodes=32, **ONLY_IMITATION)
    assert run.stage("pupil").status().best.score.mean > 22
    assert run.stage("heir").status().best.score.mean > 8  # Random play scores 1.


def test_a_teacher_that_cannot_see_at_the_students_resolution_is_refused(tmp_path):
    third = {"name": "third", "teacher": "heir", "steps": 1, "screen": 32}
    with pytest.raises(BadInputError, match="'third': teacher: Its Baseline network needs a 16x16"):
        train(tmp_path, PUPIL, HEIR, third, **ONLY_IMITATION)


def worker_and_task(**keys):
    usual = {"name": "a", "map": "MoveToBeacon", "steps": 1, "step_mul": 48, "games_per_actor": 1}
    stage = with_defaults(usual | {"unroll": 40} | keys)
    worker = RolloutWorker(stage, seed=0)
    return closing(worker), Learn(worker.initial_weights(), stage.part(Hyperparameters))


def test_rehearsal_takes_its_share_adds_no_score_and_waits_for_the_warm_up():
    opened, task = worker_and_task(algorithm="a3c", rehearse="BuildMarines", rehearsal_share=0.25)
    frozen = task.hyperparameters.model_copy(update={"policy_weight": 0, "value_coupling": 0})
    with opened as worker:
        updates = [worker.learn(task) for _ in range(8)]
        _, warming_up = (worker.learn(Learn(task.weights, frozen, Phase.WARMUP)) for _ in range(2))
    assert [len(update.episodes) for update in updates] == [1, 0, 1, 1] * 2
    assert [update.rehearsed for update in updates] == ["", "BuildMarines", "", ""] * 2
    of_a_base = {FUNCTION_IDS[name] for name in ("Train_SCV_quick", "Harvest_Gather_screen")}
    assert not of_a_base & updates[0].functions_seen
    assert of_a_base & updates[-1].functions_seen

    def moved(update):
        return {
            n.split("/")[0]
            for n, part in worker.layout.split(update.gradient).items()
            if part.any()
        }

    assert "function_head" in moved(updates[1])
    assert warming_up.rehearsed and {"value"} <= moved(warming_up) <= {
        "critic",
        "value",
        "value_hidden",
    }


def test_ppo_counts_its_steps_once_and_drops_play_from_before_a_rollback():
    opened, task = worker_and_task(algorithm="ppo", ppo_epochs=2, ppo_minibatch=20)
    moved = Learn(task.weights + np.float32(0.01), task.hyperparameters)
    with opened as worker:
        updates = [worker.learn(each) for each in (task, moved, moved, moved, task, task)]
        after_rollback = worker.learn(Learn(task.weights, task.hyperparameters, generation=1))
    assert [(each.steps, each.finished) for each in updates] == [
        (40, 1),
        *[(0, 0)] * 3,
        (40, 1),
        (0, 0),
    ]
    assert updates[0].diagnostics["approx_kl"] < 1e-6 < updates[1].diagnostics["approx_kl"]
    assert after_rollback.steps == 40


def test_an_actor_is_hung_only_if_it_has_a_task_and_makes_no_step():
    progress = iter([None, None, 1, 2, 2])
    stall = Stall(lambda: next(progress), seconds=0)
    assert [stall.has_lasted() for _ in range(5)] == [False] * 4 + [True]


@pytest.mark.parametrize(("room", "loops"), [(8, [2, 1]), (1, [1, 1])])
def test_no_game_of_a_league_goes_on_under_another_member(monkeypatch, room, loops):
    monkeypatch.setattr("sc2agent.actor.worker.MOST_WAITING_LINEAGES", room)
    opened, task = worker_and_task(map="Simple64", league=True, members=2, step_mul=1, unroll=1)
    with opened as worker:
        reached = []
        for turn, lineage in enumerate(["m0.0", "m1.0", "m0.0", "m0.1"]):
            worker.learn(replace(task, generation=turn, lineage=lineage))
            reached.append(worker._own.games.observation.game_loop.item())
    assert reached == [1, 1, *loops]
