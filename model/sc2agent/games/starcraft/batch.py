"""Seats that step together."""

import logging
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sc2agent.games.protocol import GameObservation, Step
from sc2agent.games.starcraft.messages import Turn
from sc2agent.games.starcraft.seat import Seat
from sc2agent.settings import GameSpec
from sc2sim.actions import Action
from sc2sim.catalog import game_seeds
from sc2sim.interface import Interface, Observation, Unit
from sc2sim.rules.units import KIND_BY_TYPE_ID

log = logging.getLogger(__name__)


class StarcraftGames:
    """Gives up when a seat's game fails `most_failures` times with no episode finished between."""

    def __init__(
        self,
        spec: GameSpec,
        interface: Interface,
        count: int,
        seed: int,
        most_failures: int = 5,
        against_agent: bool = False,
    ) -> None:
        self.unknown_types: set[int] = set()  # Those that the simulator lacks.
        self.observation, self.opposite = (
            GameObservation.of(Observation.zeros(interface, count), [None] * count)
            for _ in range(2)
        )
        self._answers = np.zeros((count, len(Action)), np.int32)
        self.version: str | None = None
        self._seats = [
            Seat(spec, interface, each, most_failures) for each in game_seeds(seed, count)
        ]
        self.set_opponent(None if against_agent else spec.opponent)
        try:
            self.reset(np.ones(count, np.bool_))
        except BaseException:
            self.close()
            raise

    @property
    def restarts(self) -> int:
        return sum(seat.restarts for seat in self._seats)

    def answer(self, actions: NDArray[np.int32]) -> None:
        self._answers = actions

    def step(self, actions: NDArray[np.int32]) -> Step:
        for seat, action, answer in zip(self._seats, actions, self._answers, strict=True):
            seat.act(action, answer)
        turns = [self._take_turn(row) for row in range(len(self._seats))]
        return Step(
            reward=np.array([turn.reward if turn else 0 for turn in turns], np.float32),
            ended=np.array([turn is not None and turn.ended for turn in turns]),
            cut_short=np.array([turn is not None and turn.cut_short for turn in turns]),
            broken=np.array([turn is None for turn in turns]),
            outcome=np.array([turn.outcome if turn else 0 for turn in turns], np.int8),
        )

    def reset(self, seats: NDArray[np.bool_]) -> None:
        rows = np.flatnonzero(seats).tolist()
        while rows:  # A seat that fails too often raises.
            for row in rows:
                self._seats[row].begin()
            rows = [row for row in rows if self._take_turn(row) is None]

    def set_opponent(self, level: str | None, race: str | None = None) -> None:
        for seat in self._seats:
            seat.opponent, seat.opponent_race = level, race or seat.opponent_race

    def set_aside(self) -> NDArray[np.bool_]:
        self.close()
        return np.ones(len(self._seats), np.bool_)

    def close(self) -> None:
        for seat in self._seats:
            seat.close()
        if types := sorted(self.unknown_types):
            ids = ", ".join(map(str, types))
            log.warning("Unit types that the simulator lacks (%d): %s", len(types), ids)
            self.unknown_types.clear()

    def _take_turn(self, row: int) -> Turn | None:
        turn = self._seats[row].turn()
        if turn:
            self.version = turn.game_version
            _fill(self.observation, row, turn.observation, turn.responses[0])
            if turn.opposite:
                _fill(self.opposite, row, turn.opposite, turn.responses[1])
            types = self.observation.units[row, :, Unit.unit_type]
            self.unknown_types.update(set(types.tolist()) - {0, *KIND_BY_TYPE_ID})
        return turn


def _fill(batch: GameObservation, row: int, seen: Observation, sent: tuple[bytes, bytes]) -> None:
    for name, array in vars(seen).items():
        getattr(batch, name)[row] = array[0]
    batch.responders[row] = partial(_parsed, *sent)


def _parsed(info: bytes, observation: bytes) -> tuple[Any, Any]:
    from s2clientprotocol import sc2api_pb2 as api  # Few agents need it.

    return api.ResponseGameInfo.FromString(info), api.ResponseObservation.FromString(observation)
