"""The built-in simulator as a batch of games."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sc2agent.games.protocol import GameObservation, SimOptions, Step
from sc2agent.games.replays import save_replay
from sc2agent.settings import GameSpec
from sc2sim.actions import Action
from sc2sim.batch import Batch
from sc2sim.events import Call
from sc2sim.interface import Interface, Observation
from sc2sim.replay import Recorder


class _Responder:
    def __init__(self, batch: Batch, row: int) -> None:
        self._batch, self._row = batch, row

    def __call__(self) -> tuple[Any, Any]:
        return self._onlooker.respond()

    @cached_property
    def _onlooker(self) -> Any:
        from sc2sim.api.onlooker import Onlooker  # Loads the protocol, which few agents need.

        return Onlooker(self._batch, self._row)


class SimulatedGames:
    version, restarts = None, 0

    def __init__(
        self,
        spec: GameSpec,
        interface: Interface,
        count: int,
        seed: int,
        options: SimOptions,
        two_seats: bool = False,
    ) -> None:
        self._batch = Batch(
            spec.map_info,
            count,
            interface,
            step_mul=spec.step_mul,
            seed=seed,
            opponent=None if two_seats else spec.opponent,
            race=spec.race,
            opponent_race=spec.opponent_race,
            reward=spec.reward,
            dynamics=options.dynamics,
        )
        responders = [_Responder(self._batch, row) for row in range(count * self._batch.seats)]
        self._rows = GameObservation.of(self._batch.observation, responders)
        self._reported = np.zeros(count, np.bool_)  # The games whose ending a step has given.
        self._replays = options.replays
        self._recorders: dict[int, Recorder] = {}  # By game, for the episodes under way.
        self._begin_recording(~self._reported)

    @property
    def observation(self) -> Observation:
        return self._rows

    def step(self, actions: NDArray[np.int32]) -> Step:
        self._record(actions)
        step, ours = self._batch.step(actions), slice(None, None, self._batch.seats)
        is_new, self._reported = ~self._reported, step.over[ours]
        self._save_replays(self._reported & is_new)
        return Step(
            step.reward[ours],
            ended=step.ended[ours] & is_new,
            cut_short=step.cut_short[ours] & is_new,
            broken=np.zeros_like(is_new),
            outcome=step.outcome[ours] * is_new,
        )

    def reset(self, seats: NDArray[np.bool_]) -> None:
        self._batch.reset(seats)
        self._reported &= ~seats
        self._begin_recording(seats)

    def set_opponent(self, level: str | None, race: str | None = None) -> None:
        for game in range(len(self._batch.games)):
            self._batch.set_opponent(game, level, race)

    def set_aside(self) -> NDArray[np.bool_]:
        return np.zeros(len(self._batch.games), np.bool_)

    def close(self) -> None:
        """The simulator runs in this process."""

    def _begin_recording(self, games: NDArray[np.bool_]) -> None:
        if self._replays:
            for game in np.flatnonzero(games).tolist():
                self._recorders[game] = Recorder(self._batch.games[game], self._batch.map)

    def _record(self, actions: NDArray[np.int32]) -> None:
        seats = self._batch.seats
        for game, recorder in self._recorders.items():
            for seat in range(seats):
                row = actions[game * seats + seat]
                if row[Action.function] and not self._batch.games[game].players[seat].bot.level:
                    recorder.note(seat, Call(row=row.tolist()))

    def _save_replays(self, games: NDArray[np.bool_]) -> None:
        if self._replays:
            for game in np.flatnonzero(games).tolist():
                replay = self._recorders.pop(game).replay(0, (self._batch.viewport,) * 2)
                data, version = replay.to_bytes(), f"sc2sim-{replay.version}"
                save_replay(self._replays, data, replay.map, version, replay.seed)


class SimulatedTwoPlayerGames(SimulatedGames):
    def __init__(
        self,
        spec: GameSpec,
        interface: Interface,
        count: int,
        seed: int,
        options: SimOptions,
        level: str | None,
    ) -> None:
        super().__init__(spec, interface, count, seed, options, two_seats=True)
        self._answers = np.zeros((count, len(Action)), np.int32)
        self.set_opponent(level)
        self.reset(np.full(count, level is not None))

    @property
    def observation(self) -> Observation:
        return self._first

    def answer(self, actions: NDArray[np.int32]) -> None:
        self._answers = actions

    def step(self, actions: NDArray[np.int32]) -> Step:
        step = super().step(np.stack([actions, self._answers], axis=1).reshape(-1, len(Action)))
        self._deal()
        return step

    def reset(self, seats: NDArray[np.bool_]) -> None:
        super().reset(seats)
        self._deal()

    def _deal(self) -> None:
        rows = 2 * np.arange(len(self._answers))
        self._first, self.opposite = (self._rows.take(rows + i) for i in range(2))
