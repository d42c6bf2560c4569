"""The seam between an actor and a game: a batch of environments that step together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from sc2sim.catalog import Dynamics
from sc2sim.interface import Observation

#: The function that was called last, in an episode's first state.
NO_FUNCTION = -1


@dataclass(frozen=True)
class SimOptions:
    """What only the simulator takes."""

    dynamics: Dynamics = "nominal"
    replays: str | None = None  # A location for each episode's.


NOMINAL = SimOptions()


#: Gives the protocol's `ResponseGameInfo`, and its `ResponseObservation` of the present state.
Responder = Callable[[], tuple[Any, Any]]


@dataclass(frozen=True)
class GameObservation(Observation):
    """With a way to all that the game tells, for an agent that reads pysc2's own observation."""

    responders: NDArray[np.object_]  # [rows]

    @classmethod
    def of(cls, arrays: Observation, responders: Sequence[Responder | None]) -> Self:
        return cls(**vars(arrays), responders=np.array(responders, object))


@dataclass(frozen=True)
class Step:
    """What one step did to each environment. At most one of its three flags is set."""

    reward: NDArray[np.float32]
    ended: NDArray[np.bool_]  # The game gave a result: there is no future to estimate.
    cut_short: NDArray[np.bool_]  # Its time limit stopped a two-player game, as a tie.
    broken: NDArray[np.bool_]  # The game process failed: this step and the score mean nothing.
    outcome: NDArray[np.int8]  # +1, 0 or -1, once ended.

    @property
    def over(self) -> NDArray[np.bool_]:
        """The environments that need a reset."""
        return self.ended | self.cut_short | self.broken


class Games(Protocol):
    """Games that are played like this:

    while True:
        step = games.step(agent.act(games.observation))
        if step.over.any():
            ...  # `observation` still shows the last state of those episodes.
            games.reset(step.over)
    """

    @property
    def observation(self) -> Observation:
        """The current state, one row per environment. Each step overwrites it."""

    @property
    def version(self) -> str | None:
        """StarCraft II's, as it reports it. None on the simulator."""

    @property
    def restarts(self) -> int:
        """How many game processes have failed so far."""

    def step(self, actions: NDArray[np.int32]) -> Step:
        """Play one `sc2sim.actions.Action` row per environment."""

    def reset(self, seats: NDArray[np.bool_]) -> None:
        """Start new episodes in these rows, whether or not the old ones were over."""

    def set_opponent(self, opponent: str, /) -> None:
        """Whom each row of a two-player map meets from its next reset on."""

    def set_aside(self) -> NDArray[np.bool_]:
        """Frees what other games will need meanwhile. Returns the rows that then need a reset."""

    def close(self) -> None:
        """End whatever processes the games run in."""


class TwoPlayerGames(Games, Protocol):
    """Two-player games, whose second seat an agent can take."""

    @property
    def opposite(self) -> Observation:
        """What the second seats see. It means nothing where a bot sits."""

    def answer(self, actions: NDArray[np.int32]) -> None:
        """What the second seats do in the next step."""

    def set_opponent(self, opponent: str | None, race: str | None = None, /) -> None:
        """A bot's level, or None for an agent. Without a `race`, the seat keeps its own."""
