"""Packing changes no result: the store is held to an optimiser that steps the whole vector."""

import numpy as np
import pytest

from sc2agent.checkpoints import Layout
from sc2agent.results import Update
from sc2agent.rl.optimizers import Group, OptimizerState, make_optimizer
from sc2agent.server.blocks import LEAST_WIDTH, MOST_BLOCKS, Blocks
from sc2agent.server.store import ParameterStore, Snapshot
from sc2agent.settings import OptimizerSpec, with_defaults

#: No array ends where a block does.
LAYOUT = Layout({"a": (3000,), "critic/a": (1500,), "head": (2001,), "value/kernel": (70,)})
RATES = {"learning_rate": 0.01, "critic_learning_rate": 0.03}
GROUPS = [
    Group([LAYOUT.slices[name] for name in names], rate)
    for names, rate in zip(
        [("a", "head"), ("critic/a", "value/kernel")], RATES.values(), strict=True
    )
]


def patchy(random, size, patches):
    vector = np.zeros(size, np.float32)
    for start in patches:
        vector[start : start + 40] = random.standard_normal(vector[start : start + 40].size)
    return vector


@pytest.mark.parametrize("size", [1, LEAST_WIDTH, 1000, LEAST_WIDTH * MOST_BLOCKS + 1])
def test_a_vector_survives_packing(size):
    random = np.random.default_rng(size)
    vector = patchy(random, size, [*random.integers(size, size=3), size - 1])
    blocks = Blocks(size).covering(vector)
    packed = blocks.pack(vector)
    assert packed.size == blocks.packed_size <= 7 * blocks.width
    np.testing.assert_array_equal(blocks.unpack(packed), vector)


@pytest.mark.parametrize(("value", "bits"), [(-0.0, 0), (1e-45, 2), (-1, 2), (np.nan, 2)])
def test_only_zeros_are_left_out(value, bits):
    vector = np.zeros(3 * LEAST_WIDTH, np.float32)
    vector[LEAST_WIDTH] = value
    assert Blocks(vector.size).covering(vector).bits == bits


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("optimizer", ["adam", "rmsprop"])
def test_steps_are_the_dense_ones_through_growth_restarts_and_rollbacks(optimizer, seed):
    plain = {"learning_rate_decay": 0, "rollback_slowdown": 1, "clip_norm": None, **RATES}
    stage = with_defaults(
        {"name": "s", "map": "MoveToBeacon", "steps": 10**9, "optimizer": optimizer, **plain}
    )
    random, spec, size = np.random.default_rng(seed), stage.part(OptimizerSpec), LAYOUT.size
    weights, places = random.standard_normal(size, np.float32), random.integers(size, size=150)
    store = ParameterStore(stage, Snapshot(LAYOUT, weights))
    dense, live_sizes = make_optimizer(spec, size, OptimizerState()), set()
    for t in range(300):
        gradient = patchy(random, size, random.choice(places[: 1 + t // 2], random.integers(4)))
        blocks = Blocks(size).covering(gradient) if t % 2 else None
        update = Update(blocks.pack(gradient) if blocks else gradient)
        figures = store.apply(update, store.current.counters, 1, blocks)
        weights = dense.step(weights, gradient, GROUPS)
        norm = np.hypot(figures["gradient_norm"], figures["critic_gradient_norm"])
        assert norm == pytest.approx(np.linalg.norm(gradient), rel=1e-5)

        snapshot = store.snapshot()
        np.testing.assert_array_equal(snapshot.weights, weights)
        np.testing.assert_equal(vars(snapshot.optimizer), vars(dense.state()))
        live_sizes.add(store.current.live.packed_size)
        if t == 10:
            earlier = snapshot
        elif t == 40:
            store.roll_back(earlier)
            weights, dense = earlier.weights, make_optimizer(spec, size, earlier.optimizer)
        elif t % 25 == 0:  # As on a restart, and at a population's turn.
            store = ParameterStore(stage, snapshot)
    assert len(live_sizes) > 10 and size in live_sizes
