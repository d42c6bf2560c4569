import numpy as np
import pytest

from sc2agent.rl.returns import Returns, explained_variance, generalized_advantages, normalized


def n_step_return(rewards, next_values, ended, discount, start, n):
    """Follow one seat for at most n steps, and stop where its episode or the unroll does."""
    total, t = rewards[start], start
    while not (ended[t] or t + 1 in (len(rewards), start + n)):
        t += 1
        total += discount ** (t - start) * rewards[t]
    return total if ended[t] else total + discount ** (t - start + 1) * next_values[t]


@pytest.mark.parametrize("lam", [0.0, 0.9, 1.0])
@pytest.mark.parametrize("seed", range(5))
def test_gae_is_the_lambda_weighted_mean_of_n_step_returns(seed, lam):
    rng = np.random.default_rng(seed)
    steps, seats, discount = 12, 4, 0.9
    rewards, values = rng.normal(size=(2, steps + 1, seats))
    ended, next_values = rng.random((steps, seats)) < 0.25, values[1:]

    advantages = generalized_advantages(
        rewards[1:], values[:-1], next_values, discount * ~ended, lam
    )

    weights = [(1 - lam) * lam ** (n - 1) for n in range(1, steps)] + [lam ** (steps - 1)]
    for t, seat in np.ndindex(steps, seats):
        seen = (rewards[1:, seat], next_values[:, seat], ended[:, seat])
        returns = [n_step_return(*seen, discount, t, n) for n in range(1, steps + 1)]
        assert advantages[t, seat] == pytest.approx(np.dot(weights, returns) - values[t, seat])


def test_a_final_reward_reaches_every_step_of_its_episode():
    zeros, going_on = np.zeros((3, 1)), np.array([[1.0], [1.0], [0.0]])
    returns = generalized_advantages(1 - going_on, zeros, zeros, 0.99 * going_on, 1)
    assert returns.ravel() == pytest.approx([0.99**2, 0.99, 1])


def test_arrays_that_would_broadcast_are_refused():
    table = np.zeros((3, 2))
    with pytest.raises(ValueError, match="one shape"):
        generalized_advantages(table, table, table[:, :1], table, 1)


def test_normalising_ignores_invalid_steps():
    result = normalized(np.array([1.0, 3.0, 1e6]), np.array([True, True, False]))
    assert result[:2] == pytest.approx([-1, 1])


@pytest.mark.parametrize(
    ("values", "expected"), [([1, 2, 3], 1), ([5, 5, 5], 0), ([1.5, 2, 2.5], 0.75)]
)
def test_explained_variance(values, expected):
    targets, valid = np.float32([1, 2, 3, 99]), np.arange(4) < 3
    returns = Returns(targets - np.float32([*values, 0]), targets)
    assert explained_variance(returns, valid) == pytest.approx(expected)
