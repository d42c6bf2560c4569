"""What a seat and its worker tell each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sc2agent.settings import GameSpec
from sc2sim.interface import Interface, Observation


@dataclass(frozen=True)
class Begin:
    """Start an episode, and the game too if this is the first."""

    spec: GameSpec
    interface: Interface
    seed: int
    save_replay: bool
    opponent: str | None  # A bot's level, or None for a second agent.


@dataclass(frozen=True)
class Act:
    action: NDArray[np.int32]
    answer: NDArray[np.int32]  # The second agent's, if there is one.


@dataclass(frozen=True)
class Turn:
    """The answer to either order."""

    observation: Observation
    game_version: str
    #: For each agent, the protocol's game info and observation, serialised.
    responses: Sequence[tuple[bytes, bytes]] = ()
    reward: float = 0.0
    ended: bool = False
    cut_short: bool = False
    outcome: int = 0
    replay: bytes | None = None
    opposite: Observation | None = None  # The second agent's.


@dataclass(frozen=True)
class Refusal:
    """The game runs, but won't play this match."""

    reason: str
