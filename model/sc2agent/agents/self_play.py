"""Games whose second seat goes, episode by episode, to a bot or to a frozen agent."""

from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from sc2agent.agents.named import find_agent
from sc2agent.agents.protocol import Agent, Reflective
from sc2agent.games import Games, Step, open_games, open_two_player_games
from sc2agent.games.interfaces import joined, narrowed
from sc2agent.games.protocol import NOMINAL, SimOptions
from sc2agent.settings import GameSpec
from sc2agent.settings.learner import BOT_LEVELS
from sc2sim.interface import Interface, Observation


def open_against(
    opponent: str | None,
    spec: GameSpec,
    asked: Interface,
    count: int,
    seed: int,
    options: SimOptions = NOMINAL,
) -> tuple[Games, Interface]:
    """Games against an AGENT, a bot's level or else `spec`'s, and all that they fill in."""
    if opponent in BOT_LEVELS:
        spec = spec.model_copy(update={"opponent": opponent})
    elif opponent:
        filled = joined(asked, _build(opponent, spec, asked, count, seed).interface)
        return SelfPlayGames(spec, filled, count, seed, opponent, options), filled
    return open_games(spec, asked, count, seed, options), asked


class SelfPlayGames:
    """`Games` from the first seat. Its `set_opponent` takes an AGENT as well as a level.

    An agent that is for one race plays that, and any other opponent the `opponent_race`.
    """

    def __init__(
        self,
        spec: GameSpec,
        interface: Interface,
        count: int,
        seed: int,
        opponent: str,
        options: SimOptions = NOMINAL,
    ) -> None:
        self._spec, self._interface, self._seeds = spec, interface, np.random.default_rng([seed, 2])
        self._opponents: dict[str, Agent] = {}
        self._next, self._facing = opponent, np.full(count, opponent, object)
        self._keep_opponents()
        self._race_of = cache(partial(_race_of, spec))
        first = spec.model_copy(update={"opponent_race": self._race_of(opponent)})
        self._games = open_two_player_games(
            first, interface, count, seed, _level_of(opponent), options
        )

    @property
    def observation(self) -> Observation:
        return self._games.observation

    @property
    def version(self) -> str | None:
        return self._games.version

    @property
    def restarts(self) -> int:
        return self._games.restarts

    def step(self, actions: NDArray[np.int32]) -> Step:
        answers = np.zeros_like(actions)
        for name, opponent in self._opponents.items():
            # Each acts in all games, since a batch of another size would be compiled anew.
            seen = narrowed(self._games.opposite, self._interface, opponent.interface)
            answers = np.where((self._facing == name)[:, None], opponent.act(seen), answers)
        self._games.answer(answers)
        step = self._games.step(actions)
        for name, opponent in self._opponents.items():
            if isinstance(opponent, Reflective):
                ended = (step.ended | step.cut_short) & (self._facing == name)
                opponent.see_ending(self._games.opposite, ended)
        return step

    def reset(self, seats: NDArray[np.bool_]) -> None:
        self._games.reset(seats)
        self._facing[seats] = self._next
        self._keep_opponents()
        for opponent in self._opponents.values():
            opponent.reset(seats)

    def set_opponent(self, opponent: str) -> None:
        self._next = opponent
        self._games.set_opponent(_level_of(opponent), self._race_of(opponent))

    def set_aside(self) -> NDArray[np.bool_]:
        return self._games.set_aside()

    def close(self) -> None:
        self._games.close()

    def _keep_opponents(self) -> None:
        """Keeps only those that have a game."""
        self._opponents = {
            name: self._opponents.get(name) or self._new_opponent(name)
            for name in dict.fromkeys(self._facing)
            if not _level_of(name)
        }

    def _new_opponent(self, name: str) -> Agent:
        seed = int(self._seeds.integers(2**32))
        return _build(name, self._spec, self._interface, len(self._facing), seed)


def _build(agent: str, spec: GameSpec, interface: Interface, count: int, seed: int) -> Agent:
    return find_agent(agent, map=spec.map).build(count, seed, interface)


def _race_of(spec: GameSpec, opponent: str) -> str:
    own = None if _level_of(opponent) else find_agent(opponent, map=spec.map).race
    return own or spec.opponent_race


def _level_of(opponent: str) -> str | None:
    return opponent if opponent in BOT_LEVELS else None
