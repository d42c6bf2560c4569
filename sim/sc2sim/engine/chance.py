"""Each game's own stream of random numbers (SplitMix64)."""

import numpy as np

from sc2sim.catalog import EPISODE_STRIDE
from sc2sim.engine.state import Game
from sc2sim.jit import kernel

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


@kernel
def _mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MIX
    return bits ^ (bits >> np.uint64(31))


@kernel
def _fraction(state: np.uint64) -> float:
    return float(_mixed(state) >> np.uint64(11)) / 2.0**53


@kernel
def reseed(game: Game) -> None:
    """Makes the episode's luck depend on `catalog.episode_seed` alone, not on earlier play."""
    seed = np.uint64((game.setup.seed + game.setup.episode * EPISODE_STRIDE) % 2**32)
    game.chance = _mixed(seed + _STRIDE)  # type: ignore[assignment]
    game.listing_chance = _mixed(seed - _STRIDE)  # type: ignore[assignment]


@kernel
def uniform(game: Game, low: float, high: float) -> float:
    game.chance += _STRIDE  # type: ignore[assignment]
    return low + (high - low) * _fraction(np.uint64(game.chance))


@kernel
def listing_lot(game: Game) -> float:
    """From 0 to 1. The order of the units has a stream of its own, so that it changes no play."""
    game.listing_chance += _STRIDE  # type: ignore[assignment]
    return _fraction(np.uint64(game.listing_chance))


@kernel
def choice(game: Game, count: int) -> int:
    """One of 0 to `count` - 1."""
    return int(uniform(game, 0.0, float(count)))
