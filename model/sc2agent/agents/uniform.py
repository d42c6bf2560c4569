"""The random player of the published baselines."""

import numpy as np
from numpy.typing import NDArray

from sc2sim.actions import CHOICE_ARGUMENTS, Action
from sc2sim.interface import Interface, Observation

_SIZE = (64, 64)


class RandomAgent:
    """Uniform over the available functions, then over each argument, as pysc2's own is."""

    def __init__(self, num_envs: int, seed: int, resolution: Interface | None = None) -> None:
        screen, minimap = (resolution.screen, resolution.minimap) if resolution else (_SIZE, _SIZE)
        self.interface = Interface(screen, minimap, minimap_layers=(), max_units=0)
        self._sizes = (1, *screen, *minimap, *screen, *CHOICE_ARGUMENTS.values())
        self.num_envs = num_envs
        self._rng = np.random.default_rng(seed)

    def act(self, observation: Observation) -> NDArray[np.int32]:
        available = observation.available
        actions = self._rng.integers(self._sizes, size=(self.num_envs, len(Action)), dtype=np.int32)
        rank = self._rng.integers(available.sum(axis=1))
        actions[:, Action.function] = (available.cumsum(axis=1) > rank[:, None]).argmax(axis=1)
        return actions

    def reset(self, envs: NDArray[np.bool_]) -> None:
        """It remembers nothing."""
