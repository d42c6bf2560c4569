"""A Hatchery's larvae, and the shells in which a larva or a Zergling morphs."""

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.chance import uniform
from sc2sim.engine.ledger import has_supply_for, hold_supply, pay
from sc2sim.engine.lifecycle import create, kill, remove, transform
from sc2sim.engine.orders import add_order, drop_orders
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import find, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.rules.kinds import MAKE, Kind
from sc2sim.rules.messages import Refusal
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

LARVA_PERIOD = 15 * LOOPS_PER_GAME_SECOND
FREE_LARVAE, MOST_LARVAE = 3, 19  # That a Hatchery makes by itself, and that it can hold.

_COUNTING_PERIOD = 8
_SPREAD, _NEAREST, _FARTHEST = 2.0, 0.2, 0.9  # Along the Hatchery's south side, and out from it.


@kernel
def breed(game: Game, hatchery: Unit) -> None:
    """One loop. Its clock stands still while it has enough."""
    if game.loop % _COUNTING_PERIOD == 0 and _larvae_of(game, hatchery) < FREE_LARVAE:
        hatchery.larva_due_in -= _COUNTING_PERIOD
        if hatchery.larva_due_in <= 0:
            hatchery.larva_due_in = LARVA_PERIOD
            spawn_larvae(game, hatchery, 1)


@kernel
def spawn_larvae(game: Game, hatchery: Unit, count: int) -> None:
    for _ in range(min(count, MOST_LARVAE - _larvae_of(game, hatchery))):
        x = hatchery.x + uniform(game, -_SPREAD, _SPREAD)
        y = hatchery.y - type_of(hatchery).height / 2 - uniform(game, _NEAREST, _FARTHEST)
        larva = create(game, Kind.larva, hatchery.owner, x, y)
        if is_present(larva):
            larva.partner = hatchery.tag


@kernel
def _larvae_of(game: Game, hatchery: Unit) -> int:
    count = 0
    for unit in game.units[1 : game.slots]:
        count += unit.partner == hatchery.tag and unit.kind == Kind.larva and is_present(unit)
    return count


@kernel
def begin_morph(game: Game, unit: Unit, kind: int) -> int:
    """Returns a `Refusal`. Unlike training, a morph doesn't wait for supply."""
    player, hatchery = game.players[unit.owner], find(game, unit.partner)
    if not has_supply_for(player, kind):
        return Refusal.NotEnoughFood
    drop_orders(game, unit, 0)
    transform(game, unit, type_of(unit).shell)
    is_worker = UNIT_TYPES[kind].traits & Trait.worker
    unit.rally = hatchery.worker_rally if is_worker else hatchery.rally
    add_order(game, unit, MAKE + kind, 0, 0.0, 0.0, False)
    pay(player, kind)
    hold_supply(player, kind, 1)
    unit.orders[0].paid, unit.orders[0].progress = True, 0.5  # Begun, and no sooner done for it.
    return Refusal.Success


@kernel
def lie_idle(game: Game, unit: Unit) -> None:
    """A larva dies with its Hatchery. A shell is only idle once its morph has been cancelled."""
    if unit.kind == Kind.egg:
        remove(game, unit)
    elif unit.kind == Kind.baneling_cocoon:
        transform(game, unit, Kind.zergling)
    elif unit.partner and not is_present(find(game, unit.partner)):
        kill(game, unit)
