"""A game of seeded random states, which no change to the simulator can move."""

import numpy as np
from tests.networks.observations import random_observation

from sc2agent.games import Step


class RandomStates:
    """Pays random rewards, and ends or breaks episodes at random."""

    version, restarts = None, 0

    def __init__(self, interface, count):
        self._interface, self._count, self._rng = interface, count, np.random.default_rng(1)
        self.reset(None)

    def step(self, actions):
        self.reset(None)
        reward, fate = self._rng.random((2, self._count), "f4")
        never = np.zeros(self._count, bool)
        return Step(5 * reward, fate < 0.2, never, fate > 0.95, np.zeros(self._count, "i1"))

    def reset(self, envs):
        if envs is None:
            self.observation = random_observation(self._interface, self._count, self._rng, 40)
            self.observation.game_loop[:] = 8
            self.observation.panel[:, 0] = self._rng.choice([0, 48, 45, 999], self._count)


def fingerprint(array):
    """Its norm, and its product with fixed noise."""
    noise = np.random.default_rng(0).standard_normal(array.size)
    return [float(np.linalg.norm(array)), float(noise @ array.ravel())]
