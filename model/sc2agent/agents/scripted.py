"""An agent that takes its teacher's advice."""

import numpy as np
from numpy.typing import NDArray

from sc2agent.encoding.aims import NOWHERE, aims_after, no_aims
from sc2agent.games.protocol import NO_FUNCTION
from sc2agent.scripts import FIRST_OPENING, Opening
from sc2agent.teachers import advise
from sc2sim.actions import Action
from sc2sim.interface import Interface, Observation


class ScriptedAgent:
    def __init__(
        self,
        map: str,
        num_envs: int,
        resolution: Interface | None = None,
        opening: Opening = FIRST_OPENING,
    ) -> None:
        self.interface = (
            Interface(resolution.screen, resolution.minimap) if resolution else Interface()
        )
        self.map, self._opening = map, opening
        self.num_envs = num_envs
        self._last_function = np.full(num_envs, NO_FUNCTION, np.int32)
        self._aims = no_aims(num_envs)

    def act(self, observation: Observation) -> NDArray[np.int32]:
        actions = advise(
            self.map, self.interface, observation, self._last_function, self._aims, self._opening
        )
        self._last_function[:] = actions[:, Action.function]
        self._aims = aims_after(self._aims, actions)
        return actions

    def reset(self, envs: NDArray[np.bool_]) -> None:
        self._last_function[envs], self._aims[envs] = NO_FUNCTION, NOWHERE
