"""One row of the batch, and the game processes that serve it one after another."""

import logging

import numpy as np
from numpy.typing import NDArray

from sc2agent.errors import AcademyError, BadInputError
from sc2agent.games.replays import save_replay
from sc2agent.games.starcraft.messages import Act, Begin, Refusal, Turn
from sc2agent.games.starcraft.worker import GameFailedError, Worker
from sc2agent.settings import GameSpec
from sc2sim.catalog import episode_seed
from sc2sim.interface import Interface

log = logging.getLogger(__name__)


class Seat:
    """`begin` and `act` return at once, and `turn` waits for what came of them."""

    def __init__(self, spec: GameSpec, interface: Interface, seed: int, most_failures: int) -> None:
        self.restarts = 0
        self.opponent: str | None = spec.opponent  # Of the next episode. None is an agent.
        self.opponent_race = spec.opponent_race
        self._launched_against: tuple[str | None, str] = self.opponent, self.opponent_race
        self._spec, self._interface, self._first_seed = spec, interface, seed
        self._most_failures = most_failures
        self._worker: Worker | None = None
        self._episodes = self._episodes_at_launch = self._failures = 0

    def begin(self) -> None:
        against = self.opponent, self.opponent_race
        if against != self._launched_against:  # An SC2Env keeps its first players.
            self._launched_against = against
            self.close()
        spec = self._spec.model_copy(update={"opponent_race": self.opponent_race})
        if self._episodes - self._episodes_at_launch >= spec.relaunch_episodes:
            self.close()
        if self._worker is None:
            self._worker, self._episodes_at_launch = Worker(), self._episodes
        seed = episode_seed(self._first_seed, self._episodes)
        is_saved = spec.replays is not None and self._episodes % spec.replay_episodes == 0
        order = Begin(spec, self._interface, seed, is_saved, self.opponent)
        self._worker.ask(order, spec.launch_seconds)
        self._episodes += 1

    def act(self, action: NDArray[np.int32], answer: NDArray[np.int32]) -> None:
        if self._worker:
            self._worker.ask(Act(action, answer), self._spec.step_seconds)

    def turn(self) -> Turn | None:
        """None if the game has failed. The next `begin` launches another."""
        if self._worker is None:
            return None
        try:
            answer = self._worker.answer()
        except GameFailedError as failure:
            self._count(failure, self.close())
            return None
        if isinstance(answer, Refusal):
            raise BadInputError(f"The game refuses to play {self._spec.map}: {answer.reason}")
        if answer.ended or answer.cut_short:
            self._failures = 0
        if self._spec.replays and answer.replay:
            seed = episode_seed(self._first_seed, self._episodes - 1)
            save_replay(
                self._spec.replays, answer.replay, self._spec.map, answer.game_version, seed
            )
        return answer

    def close(self) -> list[str]:
        """Ends the game, and returns the last lines that it printed."""
        worker, self._worker = self._worker, None
        return worker.end() if worker else []

    def _count(self, failure: GameFailedError, output: list[str]) -> None:
        self.restarts += 1
        self._failures += 1
        quoted = "".join(f"\n  {line}" for line in output)
        if self._failures >= self._most_failures:
            tries = f", in {self._failures} tries with no episode finished" * (self._failures > 1)
            raise AcademyError(f"StarCraft II {failure}{tries}.{quoted}")
        log.warning("Relaunching a game that %s.%s", failure, quoted)
