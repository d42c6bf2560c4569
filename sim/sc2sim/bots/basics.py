"""What every part of a bot needs: giving an order, and counting what it has."""

from sc2sim.engine.commands import command
from sc2sim.engine.orders import product_of
from sc2sim.engine.state import Game, Status, Unit
from sc2sim.engine.units import FAR, current_ability, distance, find, has, is_own
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability, Kind
from sc2sim.rules.units import UNIT_TYPES, Trait


@kernel
def tell(game: Game, unit: Unit, ability: int, target: int, x: float, y: float) -> bool:
    game.crew[0] = unit.tag
    return not command(game, unit.owner, game.crew[:1], ability, target, x, y, False)


@kernel
def tell_at(game: Game, unit: Unit, ability: int, target: Unit) -> bool:
    return tell(game, unit, ability, target.tag, target.x, target.y)


@kernel
def coming(game: Game, player: int, kind: int) -> int:
    """How many of a kind are ordered or under construction."""
    count = 0
    for unit in game.units[1 : game.slots]:
        if unit.owner == player and unit.status == Status.present:
            count += unit.kind == kind and unit.progress < 1
            for order in unit.orders[: unit.order_count]:
                count += order.paid and product_of(order) == kind
    return count


@kernel
def planned(game: Game, player: int, kind: int) -> int:
    """How many of a kind it has or soon will have."""
    return game.players[player].owned[kind] + coming(game, player, kind)


@kernel
def army_supply(game: Game, player: int) -> int:
    owned = game.players[player].owned
    return owned[Kind.marine] + owned[Kind.marauder] * UNIT_TYPES[Kind.marauder].supply


@kernel
def spare_worker(game: Game, player: int, x: float, y: float) -> Unit:
    """The nearest that is idle, or on its way to minerals with empty hands."""
    best, best_distance = game.units[0], FAR
    for unit in game.units[1 : game.slots]:
        if (
            is_own(unit, player)
            and has(unit, Trait.worker)
            and distance(unit, x, y) < best_distance
        ):
            mining = current_ability(unit) == Ability.gather and not _is_on_gas(game, unit)
            if unit.order_count == 0 or (mining and unit.cargo == 0):
                best, best_distance = unit, distance(unit, x, y)
    return best


@kernel
def _is_on_gas(game: Game, worker: Unit) -> bool:
    return find(game, worker.orders[0].target).kind == Kind.refinery
