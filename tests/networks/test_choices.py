import numpy as np
import pytest
import tensorflow as tf

from sc2agent.networks.choices import EpsilonGreedy, Sampler, masked

DRAWS = 2000
EVENLY = np.linspace(0, 1, DRAWS, endpoint=False, dtype="f4")[:, None]


def shares(chooser, logits):
    index = chooser.one("any", tf.tile(logits[None], (DRAWS, 1)), tf.range(DRAWS))
    return np.bincount(index, minlength=len(logits)) / DRAWS


def test_sampling_follows_the_softmax_over_the_allowed_options():
    odds = np.array([5, 1, 9, 3], "f4")
    logits = masked(np.log(odds), np.isin(np.arange(len(odds)), [1, 3]))
    assert shares(Sampler(EVENLY), logits) == pytest.approx([0, 0.25, 0, 0.75], abs=1e-3)


@pytest.mark.parametrize("uniform", [0, np.nextafter(np.float32(1), np.float32(0))])
def test_the_extreme_draws_pick_no_masked_option(uniform):
    logits = masked(tf.constant([1e4, -1e4, 1e4]), [False, True, False])
    assert shares(Sampler(np.full((DRAWS, 1), uniform, "f4")), logits).tolist() == [0, 1, 0]


def test_epsilon_greedy_explores_only_the_allowed_options():
    logits = masked(tf.constant([9.0, 2.0, 1.0]), [False, True, True])
    assert shares(EpsilonGreedy(EVENLY, 0.2), logits) == pytest.approx([0, 0.9, 0.1], abs=1e-3)
