"""What every part of a bot needs: giving an order, and counting what it has."""

from sc2sim.engine.commands import command
from sc2sim.engine.ledger import can_afford
from sc2sim.engine.orders import on_order
from sc2sim.engine.state import Game, Player, Unit
from sc2sim.engine.units import FAR, current_ability, distance, find, has, is_own
from sc2sim.jit import kernel
from sc2sim.rules.kinds import MAKE, Ability, Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import BASICS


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
    count = on_order(game, player, kind)
    for unit in game.units[1 : game.slots]:
        count += unit.kind == kind and unit.progress < 1 and is_own(unit, player)
    return count


@kernel
def planned(game: Game, player: int, kind: int) -> int:
    """How many of a kind it has or soon will have."""
    return game.players[player].owned[kind] + coming(game, player, kind)


@kernel
def town_halls(me: Player) -> int:
    return me.owned[BASICS[me.race].town_hall] + me.owned[Kind.orbital_command]


@kernel
def is_ready(game: Game, unit: Unit, player: int, ability: int) -> bool:
    """Whether it is the player's, idle, and of a kind that has this ability."""
    is_idle = unit.order_count == 0 and unit.progress == 1
    return is_idle and is_own(unit, player) and game.setup.cards[unit.kind, ability] != 0


@kernel
def order(game: Game, maker: Unit, kind: int) -> bool:
    return tell(game, maker, MAKE + kind, 0, 0.0, 0.0)


@kernel
def order_anywhere(game: Game, player: int, kind: int) -> bool:
    """From the first idle unit that can make it."""
    if can_afford(game.players[player], kind):
        for unit in game.units[1 : game.slots]:
            if is_ready(game, unit, player, MAKE + kind) and order(game, unit, kind):
                return True
    return False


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
    return has(find(game, worker.orders[0].target), Trait.gas_mine)
