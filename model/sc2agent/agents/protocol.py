"""What plays a batch of environments."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from sc2sim.interface import Interface, Observation


class Agent(Protocol):
    @property
    def num_envs(self) -> int:
        """How many rows each observation has."""

    @property
    def interface(self) -> Interface:
        """What the game must fill in."""

    def act(self, observation: Observation) -> NDArray[np.int32]:
        """One `sc2sim.actions.Action` row per environment."""

    def reset(self, envs: NDArray[np.bool_]) -> None:
        """These environments start new episodes."""


@dataclass(frozen=True)
class Insight:
    """What lay behind the latest actions."""

    values: NDArray[np.float32]  # [envs]: the discounted return expected, in scaled rewards.
    point_probs: dict[str, NDArray[np.float32]]  # By argument, [envs, height, width].


@runtime_checkable
class Introspective(Protocol):
    """An agent that can tell more than its actions."""

    def insight(self) -> Insight:
        """To be called after `act`."""


@runtime_checkable
class Specialist(Protocol):
    """An agent that must know which map it is on before it acts."""

    map: str


@runtime_checkable
class Reflective(Protocol):
    def see_ending(self, observation: Observation, envs: NDArray[np.bool_]) -> None:
        """These environments show the last states of their episodes."""


@runtime_checkable
class Thrifty(Protocol):
    def retire(self, envs: NDArray[np.bool_]) -> None:
        """These will never be played again, so their actions no longer matter."""
