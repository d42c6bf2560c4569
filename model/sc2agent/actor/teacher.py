"""Who labels the states that a student has reached: a script, a network or a pysc2 agent."""

from dataclasses import replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from sc2agent.agents.trained import FrozenAgent
from sc2agent.checkpoints import open_checkpoint
from sc2agent.games.interfaces import joined, narrowed
from sc2agent.inference.policy import PolicyState
from sc2agent.scripts import FIRST_OPENING, Opening
from sc2agent.teachers import advise
from sc2sim.interface import Interface, Observation


class Teacher(Protocol):
    @property
    def interface(self) -> Interface:
        """What the game must fill in for student and teacher together."""

    def act(self, observation: Observation, student: PolicyState) -> NDArray[np.int32]:
        """An `Action` row for each environment. To be called once for each step."""


class ScriptedTeacher:
    def __init__(self, map: str, student: Interface, opening: Opening = FIRST_OPENING) -> None:
        self._map, self.opening = map, opening
        self.interface = joined(student, Interface(student.screen, student.minimap))

    def act(self, observation: Observation, student: PolicyState) -> NDArray[np.int32]:
        return advise(
            self._map,
            self.interface,
            observation,
            student.last_function,
            student.aims,
            self.opening,
        )


class TrainedTeacher:
    """Its actions are sampled, so that on average the loss is the cross-entropy from its policy."""

    def __init__(self, agent: str, student: Interface, num_envs: int, seed: int) -> None:
        # With the student's own seed, it would make the student's own draws.
        self._agent = FrozenAgent(open_checkpoint(agent), num_envs, seed + 1, student)
        self.interface = joined(student, self._agent.interface)

    def act(self, observation: Observation, student: PolicyState) -> NDArray[np.int32]:
        agent = self._agent
        agent.state = replace(student, core=agent.state.core)  # It is the student who acted.
        return agent.act(narrowed(observation, self.interface, agent.interface))


class ForeignTeacher:
    """A pysc2 agent. It is shown what the student did, and not what it advised."""

    def __init__(self, name: str, student: Interface, num_envs: int, seed: int) -> None:
        from sc2agent.agents.foreign import ForeignAgent  # Loads pysc2.

        self._agent = ForeignAgent(name, num_envs, seed, student)
        self.interface = joined(student, self._agent.interface)

    def act(self, observation: Observation, student: PolicyState) -> NDArray[np.int32]:
        self._agent.last_function = student.last_function
        return self._agent.act(observation)

    def see_ending(self, observation: Observation, envs: NDArray[np.bool_]) -> None:
        self._agent.see_ending(observation, envs)
