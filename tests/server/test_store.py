"""How far a gradient moves the weights, in a parameter store with no server around it."""

import numpy as np
import pytest

from sc2agent.checkpoints import Layout
from sc2agent.results import Update
from sc2agent.server.store import ParameterStore, Snapshot
from sc2agent.settings import with_defaults
from sc2agent.settings.defaults import rehearsal_settings

USUAL = {"name": "s", "map": "MoveToBeacon", "steps": 10**9, "learning_rate_decay": 0}


def store_of(names=("a", "b"), **keys):
    layout = Layout(dict.fromkeys(names, (1,)))
    return ParameterStore(
        with_defaults(USUAL | keys), Snapshot(layout, np.zeros(layout.size, "f4"))
    )


def apply(store, gradient, basis=None, **more):
    update = Update(np.float32(gradient), **more)
    return store.apply(update, basis or store.current.counters, actors=99)


def whole_effect(optimizer, staleness):
    """On a weight that gets this one gradient, among many fresh ones for another weight."""
    store = store_of(optimizer=optimizer, clip_norm=None)
    bases = [store.current.counters for _ in range(500) if apply(store, [1, 0])]
    apply(store, [1, 1], bases[-1 - staleness])
    for _ in range(200):
        apply(store, [1, 0])
    return store.current.task.weights[1]


@pytest.mark.parametrize("optimizer", ["adam", "rmsprop"])
def test_a_straggler_moves_the_weights_by_its_share_through_momentum_too(optimizer):
    assert whole_effect(optimizer, 80) / whole_effect(optimizer, 0) == pytest.approx(0.1, rel=1e-3)


def test_a_separate_critic_has_its_own_rate_and_its_own_clipping():
    keys = {"optimizer": "rmsprop", "beta2": 0, "optimizer_epsilon": 1}
    rates = {"learning_rate": 0.1, "critic_learning_rate": 0.4}
    store = store_of(("a", "critic/a", "head", "value/kernel"), **keys, **rates)
    figures = apply(store, [0.3, 30, 0.4, 40])
    assert (figures["gradient_norm"], figures["critic_gradient_norm"]) == pytest.approx((0.5, 50))
    clipped = np.array([0.3, 0.6, 0.4, 0.8])
    expected = -np.array([0.1, 0.4, 0.1, 0.4]) * clipped / (clipped + 1)
    np.testing.assert_allclose(store.current.task.weights, expected, rtol=1e-5)


def test_a_rehearsal_takes_its_own_maps_rate_and_not_the_teachers():
    keys = {"teacher": "scripted", "rehearse": "BuildMarines", "imitation_learning_rate": 0.5}
    own, rehearsed = store_of(**keys), store_of(**keys)
    apply(own, [0.1, 0.1])
    apply(rehearsed, [0.1, 0.1], rehearsed="BuildMarines")
    usual = rehearsal_settings(with_defaults(USUAL | keys), "BuildMarines").learning_rate
    assert own.current.task.weights == pytest.approx([-0.5, -0.5], rel=1e-3)
    assert rehearsed.current.task.weights == pytest.approx([-usual, -usual], rel=1e-3)


def test_a_rollback_to_before_the_warm_up_keeps_the_critic():
    store = store_of(("a", "critic/a"), steps=100, value_warmup=0.1)
    first = store.snapshot()
    for _ in range(5):
        apply(store, [1, 1], steps=10)
    policy, critic = store.current.task.weights
    store.roll_back(first)
    assert policy < 0 and critic < 0 and store.current.task.weights.tolist() == [0, critic]
    moments = store.snapshot().optimizer.moments
    assert moments["mean_square"].all() and not moments["mean"].any()


@pytest.mark.parametrize("optimizer", ["adam", "rmsprop"])
def test_a_dense_layers_output_moves_as_far_whatever_its_width(optimizer):
    shapes = {"narrow/kernel": (8, 2), "wide/kernel": (800, 2), "wide/bias": (2,)}
    shapes |= {"function_head/vectors": (3, 80), "conv/kernel": (5, 5, 40, 2)}
    layout = Layout(shapes)
    keys = {"full_step_inputs": 8, "optimizer": optimizer, "clip_norm": None}
    store = ParameterStore(
        with_defaults(USUAL | keys), Snapshot(layout, np.zeros(layout.size, "f4"))
    )
    apply(store, np.ones(layout.size))
    moved = {name: each.mean() for name, each in layout.split(store.current.task.weights).items()}
    shares = {name: distance / moved["wide/bias"] for name, distance in moved.items()}
    damped = {"wide/kernel": 0.01, "function_head/vectors": 0.1}
    assert shares == pytest.approx(dict.fromkeys(shapes, 1) | damped, rel=1e-4)
