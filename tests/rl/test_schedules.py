from dataclasses import replace

import pytest

from sc2agent.checkpoints import Counters
from sc2agent.rl.schedules import Schedule, actor_epsilon
from sc2agent.settings import Hyperparameters, with_defaults
from sc2agent.tasks import Phase

BASE = Hyperparameters(learning_rate=0.1, entropy=0.02, epsilon=0.4)


def scheduled(base, settings, so_far):
    return replace(Schedule.of(settings), base=base).at(so_far)


def stage(**keys):
    return with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 900, **keys})


@pytest.mark.parametrize(
    ("schedule", "steps", "left"),
    [("linear", 0, 1), ("linear", 300, 0.8), ("cosine", 300, 0.85), ("linear", 2000, 0.4)],
)
def test_decays_go_by_the_budget(schedule, steps, left):
    settings = stage(schedule=schedule, learning_rate_decay=0.6, entropy_decay=0, epsilon_decay=0.6)
    now = scheduled(BASE, settings, Counters(steps=steps))
    assert (now.learning_rate, now.epsilon) == pytest.approx((0.1 * left, 0.4 * left))
    assert now.entropy == 0.02


def test_the_anchor_lets_go_as_the_budget_is_spent():
    base = BASE.model_copy(update={"anchor_weight": 0.3})
    weights = [scheduled(base, stage(anchor_decay=1), Counters(steps=n)) for n in (0, 300, 900)]
    assert [each.anchor_weight for each in weights] == pytest.approx([0.3, 0.2, 0])


def test_warm_up_and_rollbacks_lower_the_rate():
    settings = stage(warmup_updates=9, rollback_slowdown=0.5)
    rates = [scheduled(BASE, settings, Counters(updates=n)).learning_rate for n in (0, 4, 9, 99)]
    assert rates == pytest.approx([0.01, 0.05, 0.1, 0.1])
    assert scheduled(BASE, settings, Counters(updates=9, rollbacks=2)).learning_rate == 0.025


@pytest.mark.parametrize(("steps", "taught"), [(0, 1), (300, 1), (420, 0.2), (450, 0), (900, 0)])
def test_reinforcement_learning_takes_over_as_the_teacher_fades(steps, taught):
    keys = {"imitation_fade": 1 / 3, "imitation_learning_rate": 0.6, "learning_rate_decay": 0}
    now = scheduled(BASE, stage(teacher="scripted", **keys), Counters(steps=steps))
    assert (now.imitation, now.policy_weight) == pytest.approx((taught, 1 - taught))
    assert now.learning_rate == pytest.approx(0.1 + 0.5 * taught)


@pytest.mark.parametrize("keys", [{}, {"teacher": "scripted", "use_teachers": False}])
def test_without_a_teacher_nothing_is_imitated(keys):
    now = scheduled(BASE, stage(**keys), Counters())
    assert (now.imitation, now.policy_weight, now.learning_rate) == (0, 1, 0.1)


def test_the_policy_waits_for_the_value_to_warm_up():
    during, after = (scheduled(BASE, stage(value_warmup=0.1), Counters(steps=n)) for n in (89, 90))
    assert (during.policy_weight, during.value_coupling) == (0, 0)
    assert (after.policy_weight, after.value_coupling) == (1, 1)


def test_after_the_warm_up_the_policys_rate_rises_for_as_long_again():
    settings = stage(value_warmup=0.1, learning_rate_decay=0)
    rates = [
        scheduled(BASE, settings, Counters(steps=n)).learning_rate for n in (90, 135, 180, 900)
    ]
    assert rates == pytest.approx([0, 0.05, 0.1, 0.1])


def test_phases_follow_each_other():
    taught, warming = (
        Schedule.of(stage(**k)) for k in ({"teacher": "scripted"}, {"value_warmup": 0.1})
    )
    assert [taught.phase(n) for n in (0, 337, 338)] == [Phase.IMITATION] * 2 + [Phase.RL]
    assert [warming.phase(n) for n in (0, 89, 90)] == [Phase.WARMUP] * 2 + [Phase.RL]


def test_each_actor_has_its_own_epsilon():
    assert [actor_epsilon(0.4, 4, i, actors=3) for i in range(4)] == [0.4, 0.2, 0.1, 0.4]
    assert actor_epsilon(0.4, 4, 0, actors=1) == 0.4
