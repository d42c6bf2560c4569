"""Simple Policy Optimization (Xie et al. 2024, arXiv:2401.16025): a penalty in place of PPO's clip.

sc2academy train beacon.yaml --out runs/algorithm --set algorithm=my_algorithm:SPO
"""

from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from sc2agent.algorithms import Backprop, Gradient, Loss, LossWeights, Models, Scored
from sc2agent.rl import losses
from sc2agent.rl.returns import returns_of
from sc2agent.rl.trajectory import Trajectory
from sc2agent.settings import Hyperparameters


class SPO:
    def __init__(self, models: Models, rng: np.random.Generator, minibatches: int = 2) -> None:
        self.backprop, self.rng, self.minibatches = Backprop(models, loss), rng, minibatches

    def gradients(
        self, trajectory: Trajectory, hyper: Hyperparameters, phase: str
    ) -> Iterator[Gradient]:
        returns = returns_of(trajectory, hyper.discount, hyper.gae_lambda)
        shuffled = self.rng.permutation(trajectory.sequences(), axis=1)
        for minibatch in np.array_split(shuffled, self.minibatches, axis=1):
            yield self.backprop(trajectory, returns, minibatch, hyper)


def loss(steps: Scored, weights: LossWeights) -> Loss:
    ratio = losses.importance_ratio(losses.log_prob(steps.choices), steps.log_mu)
    ratio = tf.minimum(ratio, losses.MAX_IMPORTANCE)
    penalty = tf.abs(steps.advantage) * (ratio - 1) ** 2 / (2 * weights.ppo_clip)
    policy = penalty - ratio * steps.advantage
    value = losses.value_error(steps.value, steps.value_target)
    entropy, imbalance = losses.entropy(steps.choices), losses.prior_kl(steps.choices)
    exploration = weights.target_balance * imbalance - weights.entropy * entropy
    return Loss(
        total=weights.policy_weight * (policy + exploration) + weights.value_weight * value,
        terms={"policy": policy, "value": value, "entropy": entropy},
        diagnostics={"penalty": penalty},
    )
