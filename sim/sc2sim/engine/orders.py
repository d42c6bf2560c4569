"""A unit's queue of orders, which for a structure is its production queue."""

from sc2sim.engine.ledger import hold_supply, refund
from sc2sim.engine.state import MAX_ORDERS, Game, Order, Unit
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.units import UNIT_TYPES

_LONG_AGO = -1000


@kernel
def set_order(order: Order, ability: int, target: int, x: float, y: float) -> None:
    order.ability, order.target, order.x, order.y, order.paid = ability, target, x, y, False
    order.progress = 0


@kernel
def product_of(order: Order) -> int:
    return ABILITIES[order.ability].product


@kernel
def progress_of(order: Order) -> float:
    """From 0 to 1."""
    return order.progress / UNIT_TYPES[product_of(order)].recipe.time if order.progress else 0.0


@kernel
def on_order(game: Game, player: int, kind: int) -> int:
    """How many orders for a kind the player has paid for."""
    count = 0
    for unit in game.units[1 : game.slots]:
        if unit.owner == player:
            for order in unit.orders[: unit.order_count]:
                count += order.paid and product_of(order) == kind
    return count


@kernel
def add_order(
    game: Game, unit: Unit, ability: int, target: int, x: float, y: float, queued: bool
) -> bool:
    """Puts an order after the others, or in their place. False if the queue is full."""
    if not queued:
        first = unit.orders[0]
        if unit.order_count and target and (first.ability, first.target) == (ability, target):
            drop_orders(game, unit, 1)  # Saying it again doesn't interrupt a swing or a harvest.
            return True
        drop_orders(game, unit, 0)
    if unit.order_count == MAX_ORDERS:
        return False
    set_order(unit.orders[unit.order_count], ability, target, x, y)
    unit.order_count += 1
    if unit.order_count == 1:
        start_afresh(unit)
        unit.post_x, unit.post_y = unit.x, unit.y
    return True


@kernel
def start_afresh(unit: Unit) -> None:
    """Forgets all that belonged to the order before."""
    if unit.windup:
        unit.cooldown = 0  # The shot was never fired.
    unit.work = unit.victim = unit.windup = unit.may_chase_at = unit.scan_at = unit.replan_at = 0
    unit.checked_at = _LONG_AGO
    unit.unsettled = True  # A worker that stops harvesting may be standing in another.


@kernel
def drop_order(game: Game, unit: Unit, index: int) -> None:
    """Takes one order out of the queue, and gives back the money and supply that it held."""
    order, player = unit.orders[index], game.players[unit.owner]
    if order.paid:
        refund(player, product_of(order))
    if order.progress:
        hold_supply(player, product_of(order), -1)
    if index == 0:
        start_afresh(unit)
    unit.order_count -= 1
    for later in range(index, unit.order_count):
        unit.orders[later] = unit.orders[later + 1]


@kernel
def drop_orders(game: Game, unit: Unit, keep: int) -> None:
    while unit.order_count > keep:
        drop_order(game, unit, unit.order_count - 1)


@kernel
def finish_order(game: Game, unit: Unit) -> None:
    """Goes on to the next order, whether this one was done or proved impossible."""
    drop_order(game, unit, 0)
