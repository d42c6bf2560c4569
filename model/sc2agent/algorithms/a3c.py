"""A3C (Mnih et al. 2016, arXiv:1602.01783): one gradient from each trajectory."""

from collections.abc import Iterator

from sc2agent.algorithms.backprop import Backprop, Gradient, Loss, LossWeights, Models, Scored
from sc2agent.rl import losses
from sc2agent.rl.returns import returns_of
from sc2agent.rl.trajectory import Trajectory
from sc2agent.settings import AlgorithmSpec, Hyperparameters
from sc2agent.tasks import Phase


class A3C:
    def __init__(self, models: Models, spec: AlgorithmSpec) -> None:
        self._backprop = Backprop(models, loss, spec.normalize_advantages)

    def gradients(
        self, trajectory: Trajectory, hyper: Hyperparameters, phase: Phase
    ) -> Iterator[Gradient]:
        returns = returns_of(trajectory, hyper.discount, hyper.gae_lambda)
        yield self._backprop(trajectory, returns, trajectory.sequences(), hyper)


def loss(steps: Scored, weights: LossWeights) -> Loss:
    policy = losses.policy_gradient(losses.log_prob(steps.choices), steps.log_mu, steps.advantage)
    value = losses.value_error(steps.value, steps.value_target)
    entropy, imbalance = losses.entropy(steps.choices), losses.prior_kl(steps.choices)
    exploration = weights.target_balance * imbalance - weights.entropy * entropy
    return Loss(
        total=weights.policy_weight * (policy + exploration) + weights.value_weight * value,
        terms={"policy": policy, "value": value, "entropy": entropy, "imbalance": imbalance},
        diagnostics={},
    )
