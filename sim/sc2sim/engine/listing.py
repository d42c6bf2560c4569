"""The order in which a player is told of the units. As in the real game, it is none to rely on."""

from sc2sim.engine.chance import listing_lot
from sc2sim.engine.state import Game
from sc2sim.jit import kernel

RELISTING_PERIOD = 8


@kernel
def enlist(game: Game, slot: int) -> None:
    """Puts a slot that has not been used before at a random place."""
    _swap_into(game, slot, slot, slot + 1)


@kernel
def relist(game: Game) -> None:
    """Swaps a few pairs, so that each unit moves about once in `dynamics.relisting_period`."""
    count = game.slots - 1
    swaps = count / 2 * RELISTING_PERIOD / game.dynamics.relisting_period
    for _ in range(int(swaps + listing_lot(game))):
        place = 1 + int(listing_lot(game) * count)
        _swap_into(game, place, game.listing[place], game.slots)


@kernel
def _swap_into(game: Game, place: int, slot: int, end: int) -> None:
    """Puts `slot` at a random place before `end`, and what was there at `place`."""
    other = 1 + int(listing_lot(game) * (end - 1))
    game.listing[place] = game.listing[other]
    game.listing[other] = slot
