"""From a trajectory to gradients. Each algorithm is one file. Importing this loads TensorFlow."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from sc2agent import plugins
from sc2agent.algorithms.a3c import A3C
from sc2agent.algorithms.backprop import Backprop, Gradient, Loss, LossWeights, Models, Scored
from sc2agent.algorithms.ppo import PPO
from sc2agent.errors import BadInputError
from sc2agent.rl.trajectory import Trajectory
from sc2agent.settings import AlgorithmSpec, Hyperparameters, PpoSpec, StageSettings
from sc2agent.tasks import Phase

__all__ = [
    "Algorithm",
    "Backprop",
    "Gradient",
    "Loss",
    "LossWeights",
    "Models",
    "Scored",
    "find_algorithm",
    "make_algorithm",
]


class Algorithm(Protocol):
    def gradients(
        self, trajectory: Trajectory, hyper: Hyperparameters, phase: Phase
    ) -> Iterator[Gradient]:
        """One or more. The first is taken at the weights that played the trajectory.

        Before it asks for the next, the caller has each applied, and loads the newest weights.
        """


def find_algorithm(spec: AlgorithmSpec) -> Any:
    """A user's class."""
    found = plugins.find(spec.algorithm)
    if not (isinstance(found, type) and hasattr(found, "gradients")):
        raise BadInputError(f"{spec.algorithm} should be a class with a method `gradients`.")
    plugins.check_call(spec.algorithm, found, ["models", "rng"], spec.algorithm_options)
    return found


def make_algorithm(stage: StageSettings, models: Models, seed: int) -> Algorithm:
    rng = np.random.default_rng([seed, 4])
    if plugins.is_plugin(stage.algorithm):
        return find_algorithm(stage)(models, rng, **stage.algorithm_options)
    if stage.algorithm == "ppo":
        return PPO(models, stage.part(PpoSpec), rng)
    return A3C(models, stage.part(AlgorithmSpec))
