"""Domain randomisation."""

import numpy as np
import pytest
from tests.sim.scene import Scene

from sc2sim.actions import call
from sc2sim.batch import Batch
from sc2sim.interface import Interface, Score
from sc2sim.rules.kinds import Kind

BLIND = Interface(minimap_layers=(), max_units=0)
CONTINUOUS = ("extra_cooldown", "acceleration", "turn_cos", "most_push", "relisting_period")


def draws(dynamics):
    batch, drawn = Batch("MoveToBeacon", 20, BLIND, dynamics=dynamics), []
    for _ in range(20):
        drawn.append(batch.games["dynamics"].copy())
        batch.reset()
    return np.concatenate(drawn)


def test_every_rule_varies_in_training_and_none_by_default():
    nominal, randomized = draws("nominal"), draws("randomized")
    for name in nominal.dtype.names:
        assert np.ptp(nominal[name]) == 0
        assert randomized[name].min() <= nominal[name][0] < randomized[name].max()


@pytest.mark.parametrize("name", CONTINUOUS)
def test_perturbed_values_lie_outside_all_that_training_draws(name):
    trained, perturbed = draws("randomized")[name], draws("perturbed")[name]
    below, above = perturbed < trained.min(), perturbed > trained.max()
    assert (below | above).all()
    assert 0.4 < below.mean() < 0.6


def test_any_draw_mines_within_seven_percent_of_the_recorded_income():
    batch = Batch("BuildMarines", 24, BLIND, step_mul=5120, dynamics="perturbed")
    batch.step([call("no_op")] * 24)
    collected = batch.observation.score[:, Score.collected_minerals]
    assert collected == pytest.approx(np.full(24, 2555), rel=0.07)
    assert np.ptp(collected) > 100


def test_a_delayed_order_reaches_the_units_that_were_selected():
    scene = Scene.field()
    first, second = scene.add(Kind.marine, 30, 28), scene.add(Kind.marine, 36, 28)
    scene.game.dynamics.order_delay = 2
    scene.select(first)
    scene.do("Move_screen", screen=scene.pixel(30, 34))
    assert scene.until(lambda: first.y > 28) == 2
    scene.do("Stop_quick")
    scene.select(second)
    assert (first.order_count, second.order_count) == (0, 0)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("extra_cooldown", 0.5),
        ("extra_windup", 1),
        ("scan_period", 5),
        ("help_delay", 8),
        ("turn_cos", 1.0),
        ("most_push", 0.1),
    ],
)
def test_each_rule_of_combat_changes_a_fight(name, value):
    def fight(**changes):
        batch = Batch("DefeatZerglingsAndBanelings", 8, BLIND, step_mul=100)
        for key, changed in changes.items():
            batch.games["dynamics"][key] = changed
        batch.step([call("Attack_screen", screen=(32, 24))] * 8)
        return batch.games["units"]["x"].copy()

    assert np.array_equal(fight(), fight())
    assert not np.array_equal(fight(), fight(**{name: value}))
