"""Advantages and value targets."""

from typing import NamedTuple

import numpy as np

from sc2agent.rl.trajectory import Flags, Floats, Trajectory


class Returns(NamedTuple):
    advantages: Floats  # [T, B]
    targets: Floats  # [T, B]: the lambda-returns, which the critic is to learn.


def generalized_advantages(
    r_t: Floats, v_tm1: Floats, v_t: Floats, discount_t: Floats, gae_lambda: float
) -> Floats:
    """GAE (Schulman et al. 2016, arXiv:1506.02438). All arrays are [T, B].

        A_t = r_t + discount_t * v_t - v_tm1 + discount_t * lambda * A_{t+1}

    With lambda 1, adding `v_tm1` gives the n-step returns of A3C's Algorithm 1.

    Args:
        r_t: the reward for the action taken at t-1.
        v_tm1: the value of the state acted in.
        v_t: the value of the state that followed.
        discount_t: 0 where the episode ended, so that nothing after it counts.
        gae_lambda: from 0, for one-step errors, to 1, for whole returns.
    """
    if len({array.shape for array in (r_t, v_tm1, v_t, discount_t)}) != 1:
        raise ValueError("All four arrays must have one shape, [T, B].")
    advantages = r_t + discount_t * v_t - v_tm1
    for t in reversed(range(len(advantages) - 1)):
        advantages[t] += discount_t[t] * gae_lambda * advantages[t + 1]
    return advantages


def returns_of(trajectory: Trajectory, discount: float, gae_lambda: float) -> Returns:
    """A crashed step has no advantage, so the one before it bootstraps from the last good state."""
    v_tm1, v_t = trajectory.values[:-1], trajectory.values[1:]
    r_t = np.where(trajectory.crashed, v_tm1, trajectory.rewards)
    discount_t = np.float32(discount) * ~trajectory.done
    advantages = generalized_advantages(r_t, v_tm1, v_t, discount_t, gae_lambda)
    return Returns(advantages, advantages + v_tm1)


def normalized(advantages: Floats, valid: Flags) -> Floats:
    """Zero mean and unit variance over the valid steps."""
    kept = advantages[valid]
    if kept.size < 2:
        return advantages
    # The floor keeps an unroll with no reward in it from blowing rounding noise up to full size.
    return (advantages - kept.mean()) / max(kept.std(), np.float32(1e-2))


def explained_variance(returns: Returns, valid: Flags) -> float:
    """1 - Var(target - value) / Var(target): 1 for a perfect critic, and 0 for a constant one.

    It is NaN if the targets don't vary, and no lower than -1, so that a mean of many stays useful.
    """
    if valid.sum() < 2 or not (variance := float(returns.targets[valid].var())) > 1e-12:
        return float("nan")
    return max(1 - float(returns.advantages[valid].var()) / variance, -1.0)
