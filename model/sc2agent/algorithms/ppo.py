"""PPO (Schulman et al. 2017, arXiv:1707.06347), spread over a fleet as in DPPO (arXiv:1707.02286).

An actor keeps its trajectory for a few passes of minibatches. Each minibatch's gradient is taken at
the server's newest weights, so the clip bounds what all actors together do to the policy.
"""

from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from sc2agent.algorithms.backprop import Backprop, Gradient, Loss, LossWeights, Models, Scored
from sc2agent.rl import losses
from sc2agent.rl.returns import returns_of
from sc2agent.rl.trajectory import Trajectory
from sc2agent.settings import Hyperparameters, PpoSpec
from sc2agent.tasks import Phase


class PPO:
    def __init__(self, models: Models, spec: PpoSpec, rng: np.random.Generator) -> None:
        self._backprop = Backprop(models, loss, spec.normalize_advantages)
        self._spec, self._rng = spec, rng

    def gradients(
        self, trajectory: Trajectory, hyper: Hyperparameters, phase: Phase
    ) -> Iterator[Gradient]:
        returns = returns_of(trajectory, hyper.discount, hyper.gae_lambda)
        sequences = trajectory.sequences()
        count = np.clip(round(sequences.size / self._spec.ppo_minibatch), 1, sequences.shape[1])
        # A teacher labels new steps for less than a second pass over old ones would cost.
        for _ in range(1 if phase is Phase.IMITATION else self._spec.ppo_epochs):
            for minibatch in np.array_split(self._rng.permutation(sequences, axis=1), count, 1):
                yield self._backprop(trajectory, returns, minibatch, hyper)


def loss(steps: Scored, weights: LossWeights) -> Loss:
    log_pi = losses.log_prob(steps.choices)
    ratio = losses.importance_ratio(log_pi, steps.log_mu)
    policy = losses.clipped_surrogate(ratio, steps.advantage, weights.ppo_clip)
    value = losses.value_error(steps.value, steps.value_target)
    entropy, imbalance = losses.entropy(steps.choices), losses.prior_kl(steps.choices)
    exploration = weights.target_balance * imbalance - weights.entropy * entropy
    return Loss(
        total=weights.policy_weight * (policy + exploration) + weights.value_weight * value,
        terms={"policy": policy, "value": value, "entropy": entropy, "imbalance": imbalance},
        diagnostics={
            "approx_kl": losses.approximate_kl(log_pi, steps.log_mu),
            "clip_fraction": tf.cast(tf.abs(ratio - 1) > weights.ppo_clip, tf.float32),
        },
    )
