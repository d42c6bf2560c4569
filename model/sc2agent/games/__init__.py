"""The games that an agent can play, behind one protocol. Imports without TensorFlow."""

from contextlib import closing

import numpy as np

from sc2agent.errors import BadInputError
from sc2agent.games.protocol import NOMINAL, Games, SimOptions, Step, TwoPlayerGames
from sc2agent.games.starcraft.batch import StarcraftGames
from sc2agent.settings import GameSpec, StageSettings
from sc2agent.storage import open_storage
from sc2sim.actions import call
from sc2sim.catalog import LEVELS
from sc2sim.interface import Interface

__all__ = ["Games", "Step", "check_game", "open_games", "open_two_player_games", "warm_up"]


def check_game(spec: GameSpec) -> None:
    """Refuse what can't be played, without starting anything. `spec` may be a whole stage."""
    if spec.game == "starcraft":
        from sc2agent.games.starcraft.installation import check_installed  # Loads pysc2.

        check_installed(spec)
        if spec.replays:
            open_storage(spec.replays)
    elif spec.map_file:
        raise BadInputError(f"Only StarCraft II can play {spec.map}. Set the game to starcraft.")
    elif spec.map_info.players == 2:
        _check_simulated_opponent(spec)


def _check_simulated_opponent(spec: GameSpec) -> None:
    league_bots = spec.league_bots if isinstance(spec, StageSettings) and spec.league else ()
    for level in (spec.opponent, *spec.ladder, *league_bots):
        if level not in LEVELS:
            raise BadInputError(
                f"The simulator has no {level} bot. Its levels are {', '.join(LEVELS)}."
            )


def open_games(
    spec: GameSpec, interface: Interface, count: int, seed: int, options: SimOptions = NOMINAL
) -> Games:
    """Start `count` games, each at the first state of an episode."""
    if spec.game == "starcraft":
        return StarcraftGames(spec, interface, count, seed)
    from sc2agent.games.simulated import SimulatedGames  # Loads numba.

    return SimulatedGames(spec, interface, count, seed, options)


def open_two_player_games(
    spec: GameSpec,
    interface: Interface,
    count: int,
    seed: int,
    level: str | None,
    options: SimOptions = NOMINAL,
) -> TwoPlayerGames:
    """The same on a two-player map, against this bot or, with None, an agent.

    Either has the `opponent_race`, until `set_opponent` gives another.
    """
    if spec.game == "starcraft":
        spec = spec.model_copy(update={"opponent": level or spec.opponent})
        return StarcraftGames(spec, interface, count, seed, against_agent=level is None)
    from sc2agent.games.simulated import SimulatedTwoPlayerGames

    return SimulatedTwoPlayerGames(spec, interface, count, seed, options, level)


def warm_up(spec: GameSpec) -> None:
    """Fill the simulator's kernel cache, so that the actors don't each compile it."""
    if spec.game == "sim":
        with closing(open_games(spec, Interface(), count=1, seed=0)) as games:
            games.step(call("no_op")[None])
            games.reset(np.ones(1, np.bool_))
