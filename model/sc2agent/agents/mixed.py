"""An agent that draws one of several for each game."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sc2agent.agents.protocol import Agent
from sc2sim.actions import Action
from sc2sim.interface import Observation


class MixedAgent:
    """The members have the same number of environments and interface."""

    def __init__(self, members: Sequence[Agent], weights: Sequence[float], seed: int) -> None:
        self.num_envs, self.interface = members[0].num_envs, members[0].interface
        self._members, self._probs = members, np.divide(weights, sum(weights))
        self._rng = np.random.default_rng([seed, 3])
        self._drawn = np.zeros(self.num_envs, np.intp)
        self.reset(np.ones(self.num_envs, np.bool_))

    def act(self, observation: Observation) -> NDArray[np.int32]:
        actions = np.zeros((self.num_envs, len(Action)), np.int32)
        for index in np.unique(self._drawn):
            own = self._drawn == index
            actions[own] = self._members[index].act(observation)[own]
        return actions

    def reset(self, envs: NDArray[np.bool_]) -> None:
        self._drawn[envs] = self._rng.choice(len(self._members), envs.sum(), p=self._probs)
        for member in self._members:
            member.reset(envs)
