import math

import numpy as np
import pytest

from sc2agent.rl.optimizers import BLOCK, Group, OptimizerState, make_optimizer, norm_of
from sc2agent.settings import OptimizerSpec


def textbook(spec, weights, gradients, rate):
    weights, mean, square = weights.astype(float), 0.0, 0.0
    for t, gradient in enumerate(gradients.astype(float), 1):
        mean = spec.beta1 * mean + (1 - spec.beta1) * gradient
        square = spec.beta2 * square + (1 - spec.beta2) * gradient**2
        top, bottom = gradient, square
        if spec.optimizer == "adam":
            top, bottom = mean / (1 - spec.beta1**t), square / (1 - spec.beta2**t)
        weights = weights - rate * top / (np.sqrt(bottom) + spec.optimizer_epsilon)
    return weights


@pytest.mark.parametrize("name", ["adam", "rmsprop"])
def test_matches_the_textbook_across_blocks_and_a_restart(name):
    spec, size = OptimizerSpec(optimizer=name, optimizer_epsilon=1e-2), BLOCK + 7
    random = np.random.default_rng(0)
    weights = start = random.standard_normal(size, np.float32)
    gradients = random.standard_normal((70, size), np.float32)
    optimizer = make_optimizer(spec, size, OptimizerState())
    for t, gradient in enumerate(gradients):
        if t == 30:
            optimizer = make_optimizer(spec, size, optimizer.state())
        weights = optimizer.step(
            weights, gradient, [Group([slice(0, 3), slice(3, size)], 0.01, 0.5)]
        )
    assert weights.dtype == np.float32
    np.testing.assert_allclose(weights, textbook(spec, start, gradients / 2, 0.01), atol=2e-5)


def test_statistics_of_unused_weights_never_become_subnormal():
    optimizer = make_optimizer(OptimizerSpec(), 4, OptimizerState())
    groups = [Group([slice(0, 4)], 0.01)]
    weights = optimizer.step(np.zeros(4, np.float32), np.ones(4, np.float32), groups)
    for _ in range(1500):
        weights = optimizer.step(weights, np.zeros(4, np.float32), groups)
        for moment in optimizer.state().moments.values():
            assert ((moment == 0) | (moment >= np.finfo(np.float32).tiny)).all()


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 1e30])
def test_norm_shows_a_bad_element(bad):
    vector = np.full(4 * BLOCK, 2, np.float32)
    assert norm_of(vector, [slice(0, vector.size)]) == pytest.approx(4 * math.sqrt(BLOCK))
    vector[-1] = bad
    assert not math.isfinite(norm_of(vector, [slice(0, vector.size)]))
