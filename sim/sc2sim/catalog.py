"""The names of the maps and bots, and the games' seeds, for code that must not load the engine."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

LOOPS_PER_GAME_SECOND = 16
LAST_LOOP = 2**19  # The real game plays no further.

#: pysc2's names for the bot levels that the simulator has, weakest first.
LEVELS = ("very_easy", "easy", "medium", "hard", "very_hard")
RACES = ("terran", "protoss", "zerg", "random")

#: The rules as we best know them, as training draws them, and at values that it never draws.
Dynamics = Literal["nominal", "randomized", "perturbed"]


@dataclass(frozen=True)
class MapInfo:
    """What a trainer needs to know about a map, in either game."""

    name: str
    loops: int  # The longest episode.
    players: int = 1


MAPS = {
    info.name: info
    for info in (
        MapInfo("MoveToBeacon", 1920),
        MapInfo("CollectMineralShards", 1920),
        MapInfo("DefeatRoaches", 1920),
        MapInfo("FindAndDefeatZerglings", 2880),
        MapInfo("DefeatZerglingsAndBanelings", 1920),
        MapInfo("CollectMineralsAndGas", 6720),
        MapInfo("BuildMarines", 14400),
        MapInfo("Simple64", 28800, players=2),
        MapInfo("Flat64", 28800, players=2),
    )
}

#: Each episode's seed is the one before plus this, so that nearby seeds share no episodes.
EPISODE_STRIDE = 0x9E3779B9


def game_seeds(seed: int, games: int) -> list[int]:
    """The 32-bit seeds that a batch derives for its games from one."""
    return np.random.SeedSequence(seed).generate_state(games).tolist()


def episode_seed(seed: int, episode: int) -> int:
    """The seed of a game whose first episode is this one (from 0) of the game with `seed`."""
    return (seed + episode * EPISODE_STRIDE) % 2**32
