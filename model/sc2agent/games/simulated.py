"""The built-in simulator as a batch of games."""

import numpy as np
from numpy.typing import NDArray

from sc2agent.games.protocol import Step
from sc2agent.settings import GameSpec
from sc2sim.actions import Action
from sc2sim.batch import Batch
from sc2sim.interface import Interface, Observation


class SimulatedGames:
    version, restarts = None, 0

    def __init__(self, spec: GameSpec, interface: Interface, count: int, seed: int) -> None:
        self._batch = _batch(spec, interface, count, seed, spec.opponent)
        self._reported = np.zeros(count, np.bool_)  # The games whose ending a step has given.

    @property
    def observation(self) -> Observation:
        return self._batch.observation

    def step(self, actions: NDArray[np.int32]) -> Step:
        step, ours = self._batch.step(actions), slice(None, None, self._batch.seats)
        is_new, self._reported = ~self._reported, step.over[ours]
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

    def set_opponent(self, level: str | None) -> None:
        for game in range(len(self._batch.games)):
            self._batch.set_opponent(game, level)

    def set_aside(self) -> NDArray[np.bool_]:
        return np.zeros(len(self._batch.games), np.bool_)

    def close(self) -> None:
        """The simulator runs in this process."""


class SimulatedTwoPlayerGames(SimulatedGames):
    def __init__(
        self, spec: GameSpec, interface: Interface, count: int, seed: int, level: str | None
    ) -> None:
        self._batch = _batch(spec, interface, count, seed, opponent=None)
        self._reported = np.zeros(count, np.bool_)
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
        self._first, self.opposite = (self._batch.observation.take(rows + i) for i in range(2))


def _batch(
    spec: GameSpec, interface: Interface, count: int, seed: int, opponent: str | None
) -> Batch:
    return Batch(
        spec.map,
        count,
        interface,
        step_mul=spec.step_mul,
        seed=seed,
        opponent=opponent,
        opponent_race=spec.opponent_race,
        reward=spec.reward,
    )
