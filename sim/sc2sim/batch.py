"""The batched API: many games stepped at once, into arrays."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sc2sim.actions import Action
from sc2sim.bots.profiles import LEVEL_IDS
from sc2sim.catalog import RACES, Dynamics, game_seeds
from sc2sim.engine.dynamics import Draw
from sc2sim.engine.ledger import score_of
from sc2sim.engine.state import MAX_UNITS, Game
from sc2sim.games import advance, new_games, start_episode
from sc2sim.interface import Interface, Observation
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.kinds import Race
from sc2sim.scenarios import MapSource, find_map
from sc2sim.view.arrays import Outputs, keep_fixed_layers, observe
from sc2sim.view.camera import Viewport
from sc2sim.view.functions import call_function
from sc2sim.view.layers import MINIMAP_LAYERS, SCREEN_LAYERS
from sc2sim.view.sightings import Sighting

T = TypeVar("T")

RACE_IDS = {name: Race[name] for name in RACES}


class Step(NamedTuple):
    """Each row after a step. A finished game keeps its ending, with no reward, until its reset."""

    reward: NDArray[np.float32]
    ended: NDArray[np.bool_]  # The game gave a result, as a minigame's timer does.
    cut_short: NDArray[np.bool_]  # A two-player game ran out of time.
    outcome: NDArray[np.int8]  # +1 for a victory, -1 for a defeat.

    @property
    def over(self) -> NDArray[np.bool_]:
        """The rows whose game is finished, in either way."""
        return self.ended | self.cut_short


class _Terms(NamedTuple):
    seats: int
    step_mul: int
    time_limit: int
    reward_is_outcome: bool


class Batch:
    """Games of one map. Arrays have a row for each seat: row = game * seats + seat.

    `map` is a name, a scenario's file, or a scenario's keys.
    An int `seed` derives a seed for each game; a sequence gives each game its own, of 32 bits.
    `opponent` is a bot's level, or None for two agents' seats. It, the races and `reward`
    matter on two-player maps only. `dynamics` is how the rules that we are unsure of are set.
    """

    def __init__(
        self,
        map: MapSource,
        games: int,
        interface: Interface = Interface(),  # noqa: B008 (it is frozen)
        *,
        step_mul: int = 8,
        seed: int | Sequence[int] = 0,
        opponent: str | None = "very_easy",
        race: str = "terran",
        opponent_race: str = "terran",
        reward: Literal["score", "win_loss"] = "score",
        dynamics: Dynamics = "nominal",
    ) -> None:
        self.map = info = find_map(map)
        if min(games, step_mul, *interface.screen, *interface.minimap, interface.max_units + 1) < 1:
            raise ValueError("games, step_mul and sizes must be positive, and max_units at least 0")
        self._two_players = info.players == 2
        by_outcome = _look_up("reward", reward, {"score": False, "win_loss": True})
        self.seats = 2 if self._two_players and opponent is None else 1
        self.observation = Observation.zeros(interface, games * self.seats)
        #: The engine's own records. They hold what the fog hides, so they aren't for agents.
        self.games = new_games(info, _seeds(seed, games))
        self._terms = _Terms(
            self.seats, int(step_mul), info.loops, by_outcome and self._two_players
        )
        self.viewport = Viewport(*(int(size) for size in (*interface.screen, *interface.minimap)))
        self._outputs = Outputs(
            **vars(self.observation),
            screen_layers=_layer_ids("screen layer", interface.screen_layers, SCREEN_LAYERS),
            minimap_layers=_layer_ids("minimap layer", interface.minimap_layers, MINIMAP_LAYERS),
            fixed_screen=self.observation.screen[0].copy(),
            fixed_minimap=self.observation.minimap[0].copy(),
            sightings=Sighting.zeros(MAX_UNITS),
        )
        self._stepped = np.zeros(games, np.bool_)
        for game in range(games):
            self.games[game].setup.draw = _look_up("dynamics", dynamics, Draw.__members__)
            self.games[game].setup.races[0] = _look_up("race", race, RACE_IDS)
            self.set_opponent(game, opponent, opponent_race)
        self.reset()
        keep_fixed_layers(self.games[0].setup, self._outputs)

    def step(self, actions: ArrayLike) -> Step:
        """Makes each seat's call, plays `step_mul` loops and fills `observation`.

        A call that isn't available, or has an argument out of range, does nothing. A finished
        game stands still until it is reset.
        """
        rows = len(self.observation.game_loop)
        calls = np.require(actions, np.int32, ["C", "W"])
        if calls.shape != (rows, len(Action)):
            raise ValueError(f"actions must have shape {(rows, len(Action))}, not {calls.shape}")
        step = Step(*(np.zeros(rows, dtype) for dtype in (np.float32, bool, bool, np.int8)))
        _step(self.games, self._terms, self.viewport, calls, step, self._stepped)
        self.observe(self._stepped)
        return step

    def reset(self, games: ArrayLike | None = None) -> None:
        """Starts the next episode of the games marked True, or of all, and refills their rows."""
        chosen = np.ones(len(self.games), np.bool_) if games is None else np.array(games)
        if chosen.dtype != np.bool_ or chosen.shape != (len(self.games),):
            raise ValueError(f"games must be {len(self.games)} booleans, one for each game")
        _start(self.games, chosen)
        self.observe(chosen)

    def observe(self, games: NDArray[np.bool_]) -> None:
        """Refills the rows of these games, after a change that was made to their records."""
        observe(self.games, games, self.seats, self.viewport, self._outputs)

    def set_opponent(self, game: int, level: str | None, race: str | None = None) -> None:
        """Gives a game's second seat to a bot, or with None to an agent, from its next reset.

        Without a `race`, the seat keeps the one that it has.
        """
        if not self._two_players:
            return
        if level is None and self.seats == 1:
            raise ValueError("a second agent needs a Batch made with opponent=None")
        self.games[game].setup.levels[1] = (
            0 if level is None else _look_up("level", level, LEVEL_IDS)
        )
        if race:
            self.games[game].setup.races[1] = _look_up("race", race, RACE_IDS)


def _look_up(what: str, name: str, known: Mapping[str, T]) -> T:
    for key, value in known.items():
        if key.lower() == name.lower():
            return value
    raise ValueError(f"the simulator has no {what} {name!r}; it has {', '.join(known)}")


def _layer_ids(what: str, names: Sequence[str], known: Mapping[str, int]) -> NDArray[np.int32]:
    return np.array([_look_up(what, name, known) for name in names], np.int32)


def _seeds(seed: int | Sequence[int], games: int) -> list[int]:
    if isinstance(seed, int | np.integer):
        return game_seeds(int(seed), games)
    if len(seed) != games or not all(0 <= each < 2**32 for each in seed):
        raise ValueError(f"seed must be one int, or {games} of them from 0 to 2**32 - 1")
    return list(seed)


@kernel
def _start(games: Array[Game], chosen: NDArray[np.bool_]) -> None:
    for index, game in enumerate(games):
        if chosen[index]:
            start_episode(game)


@kernel
def _step(
    games: Array[Game],
    terms: _Terms,
    viewport: Viewport,
    calls: NDArray[np.int32],
    step: Step,
    stepped: NDArray[np.bool_],
) -> None:
    for index, game in enumerate(games):
        stepped[index] = not game.over and game.loop < terms.time_limit
        is_first = game.loop == 0
        scores = score_of(game, game.players[0]), score_of(game, game.players[1])
        if stepped[index]:
            for seat in range(terms.seats):
                if not game.players[seat].bot.level:
                    call_function(game, seat, viewport, calls[index * terms.seats + seat])
            advance(game, terms.step_mul)
        for seat in range(terms.seats):
            row, player = index * terms.seats + seat, game.players[seat]
            step.ended[row], step.outcome[row] = game.over, player.outcome
            step.cut_short[row] = not game.over and game.loop >= terms.time_limit
            if not stepped[index]:
                continue
            if terms.reward_is_outcome:
                step.reward[row] = player.outcome
            elif not is_first:  # pysc2 never rewards an episode's first step.
                step.reward[row] = score_of(game, player) - scores[seat]
