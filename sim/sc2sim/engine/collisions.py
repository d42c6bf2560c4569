"""Keeping walking units from overlapping."""

from sc2sim.engine.chance import uniform
from sc2sim.engine.ground import slide
from sc2sim.engine.orders import finish_order
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import current_ability, distance, has, is_present, length, type_of
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability
from sc2sim.rules.unit_type import Trait

_GIVE = 0.005  # How far a unit's edge yields, so that a crowd comes to rest.
_CROWD_RADIUS = 4.0


@kernel
def separate(game: Game) -> None:
    """Pushes apart each overlapping pair. Two settled units are known not to be one."""
    unsettled, count = _list_discs(game)
    for first in range(unsettled):
        disc, hits = game.discs[first], 0
        for other in game.discs[first + 1 : count]:
            # Written without a branch, which the processor could not predict in a crowd.
            room = disc.radius + other.radius
            game.crew[hits] = other.slot
            hits += (disc.x - other.x) ** 2 + (disc.y - other.y) ** 2 < room * room
        for slot in game.crew[:hits]:
            _collide(game, game.units[disc.slot], game.units[slot])


@kernel
def _list_discs(game: Game) -> tuple[int, int]:
    """Lists the solid units, unsettled ones first. Returns how many those are, and all."""
    unsettled = count = 0
    for slot in range(1, game.slots):
        unit = game.units[slot]
        if _is_solid(unit):
            disc = game.discs[count]
            if unit.unsettled:
                game.discs[count] = game.discs[unsettled]
                disc = game.discs[unsettled]
                unsettled += 1
            disc.x, disc.y, disc.radius = unit.x, unit.y, type_of(unit).radius - _GIVE
            disc.slot, unit.unsettled = slot, False
            count += 1
    game.crowded = False
    return unsettled, count


@kernel
def _is_solid(unit: Unit) -> bool:
    """Harvesting workers pass through other units."""
    if not (is_present(unit) and has(unit, Trait.walks)):
        return False
    ability = current_ability(unit)
    return ability != Ability.gather and ability != Ability.return_cargo


@kernel
def _firmness(unit: Unit, other: Unit) -> int:
    """Of two that collide, the less firm gives way. Only a friend can be shoved aside."""
    if unit.moved:
        return 1
    return 2 if unit.planted or unit.owner != other.owner else 0


@kernel
def _collide(game: Game, unit: Unit, other: Unit) -> None:
    dx, dy = unit.x - other.x, unit.y - other.y
    overlap = type_of(unit).radius + type_of(other).radius - length(dx, dy)
    if overlap <= 0:  # An earlier push has parted them.
        return
    if dx == 0 and dy == 0:
        dx, dy = uniform(game, -1.0, 1.0), uniform(game, 0.1, 1.0)
    scale = min(overlap, game.dynamics.most_push) / length(dx, dy)
    lead = _firmness(unit, other) - _firmness(other, unit)
    share = 0.5 if lead == 0 else 1.0 if lead < 0 else 0.0
    if share > 0:
        _give_way(game, unit, other, dx * scale * share, dy * scale * share)
    if share < 1:
        _give_way(game, other, unit, dx * scale * (share - 1), dy * scale * (share - 1))
    _join_crowd(game, unit, other)
    _join_crowd(game, other, unit)
    unit.unsettled = other.unsettled = True


@kernel
def _give_way(game: Game, unit: Unit, other: Unit, dx: float, dy: float) -> None:
    """Backs off, and steps to the side so that a meeting head-on doesn't stay one."""
    walker = unit if unit.moved else other
    head_on = unit.heading_x * other.heading_x + unit.heading_y * other.heading_y < 0
    if walker.moved and (unit.moved != other.moved or head_on):
        side_x, side_y = -walker.heading_y, walker.heading_x
        sidestep = min(length(dx, dy), type_of(unit).speed)
        if side_x * dx + side_y * dy < 0:
            sidestep = -sidestep
        dx, dy = dx + side_x * sidestep, dy + side_y * sidestep
    slide(game, unit, dx, dy)


@kernel
def _join_crowd(game: Game, unit: Unit, other: Unit) -> None:
    """Ends a walk on meeting a friend who already came to rest at the same destination."""
    order = unit.orders[0]
    if other.order_count or (other.post_x, other.post_y) != (order.x, order.y):
        return
    walking = current_ability(unit) in (Ability.move, Ability.attack) and not unit.victim
    if walking and not order.target and distance(unit, order.x, order.y) < _CROWD_RADIUS:
        unit.post_x, unit.post_y = order.x, order.y
        finish_order(game, unit)
