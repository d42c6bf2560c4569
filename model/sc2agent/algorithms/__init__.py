"""From a trajectory to gradients. Each algorithm is one file. Importing this loads TensorFlow."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from sc2agent.algorithms.a3c import A3C
from sc2agent.algorithms.backprop import Gradient, Models
from sc2agent.algorithms.ppo import PPO
from sc2agent.rl.trajectory import Trajectory
from sc2agent.settings import AlgorithmSpec, Hyperparameters, PpoSpec, StageSettings
from sc2agent.tasks import Phase

__all__ = ["Algorithm", "Gradient", "Models", "make_algorithm"]


class Algorithm(Protocol):
    def gradients(
        self, trajectory: Trajectory, hyper: Hyperparameters, phase: Phase
    ) -> Iterator[Gradient]:
        """One or more. The first is taken at the weights that played the trajectory.

        Before it asks for the next, the caller has each applied, and loads the newest weights.
        """


def make_algorithm(stage: StageSettings, models: Models, seed: int) -> Algorithm:
    if stage.algorithm == "ppo":
        return PPO(models, stage.part(PpoSpec), np.random.default_rng([seed, 4]))
    return A3C(models, stage.part(AlgorithmSpec))
