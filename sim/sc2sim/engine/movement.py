"""Walking, flying and turning."""

import math

from sc2sim.engine.ground import clamp_to_playable, is_set, slide
from sc2sim.engine.paths import plan
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import (
    FAR,
    STIM_FACTOR,
    distance,
    gap,
    has,
    is_stimmed,
    length,
    nearest_point,
    type_of,
)
from sc2sim.jit import kernel
from sc2sim.rules.unit_type import Trait

CONTACT = 0.05  # A gap this small counts as touching.

_ARRIVED = 0.01
_AT_WAYPOINT = 0.25
_REPLAN_PERIOD = 16
_PATIENCE = 48  # Loops in which a unit must cover the next distance, or give up.
_HEADWAY = 0.5


@kernel
def turn_toward(game: Game, unit: Unit, x: float, y: float) -> bool:
    """Turns as far as one loop allows. True once it faces the point."""
    span = distance(unit, x, y)
    return span < _ARRIVED or _turn(game, unit, (x - unit.x) / span, (y - unit.y) / span)


@kernel
def _turn(game: Game, unit: Unit, to_x: float, to_y: float) -> bool:
    x, y, cosine = unit.heading_x, unit.heading_y, game.dynamics.turn_cos
    if x * to_x + y * to_y >= cosine:
        unit.heading_x, unit.heading_y = to_x, to_y
        return True
    sine = game.dynamics.turn_sin * (1 if x * to_y >= y * to_x else -1)
    unit.heading_x, unit.heading_y = x * cosine - y * sine, x * sine + y * cosine
    return False


@kernel
def _step(game: Game, unit: Unit, x: float, y: float, target: Unit, room_to_stop: float) -> None:
    """One loop's walk toward a point."""
    at_waypoint = unit.detouring and distance(unit, unit.waypoint_x, unit.waypoint_y) < _AT_WAYPOINT
    flies = has(unit, Trait.flies)
    if (at_waypoint or game.loop >= unit.replan_at) and not flies:
        plan(game, unit, x, y, target)
        unit.replan_at = game.loop + _REPLAN_PERIOD
    if unit.detouring:
        x, y = unit.waypoint_x, unit.waypoint_y
    acceleration = type_of(unit).acceleration * game.dynamics.acceleration
    unit.speed = min(unit.speed + acceleration, _top_speed(game, unit))
    game.top_speed = max(game.top_speed, unit.speed)
    if unit.speed**2 > 2 * acceleration * room_to_stop:
        unit.speed = math.sqrt(2 * acceleration * room_to_stop)
    span = distance(unit, x, y)
    if span > 0:
        toward_x, toward_y = (x - unit.x) / span, (y - unit.y) / span
        _turn(game, unit, toward_x, toward_y)
        stride = min(unit.speed, span)
        if flies:
            unit.x, unit.y = unit.x + toward_x * stride, unit.y + toward_y * stride
        else:
            slide(game, unit, toward_x * stride, toward_y * stride)
    unit.moved = True


@kernel
def _top_speed(game: Game, unit: Unit) -> float:
    kind = type_of(unit)
    if kind.speed_on_creep and is_set(game, game.creep, unit.x, unit.y):
        return kind.speed_on_creep
    return kind.speed * STIM_FACTOR if is_stimmed(unit) else kind.speed


@kernel
def walk_to(game: Game, unit: Unit, x: float, y: float) -> bool:
    """Walks for one loop. True once it is there."""
    span = distance(unit, x, y)
    if span > _ARRIVED:
        _step(game, unit, x, y, game.units[0], span)
    return span <= _ARRIVED


@kernel
def approach(game: Game, unit: Unit, target: Unit, reach: float, braking: bool) -> bool:
    """Walks for one loop. True once the target's edge is within reach."""
    left = gap(unit, target) - reach
    if left <= 0:
        return True
    x, y = nearest_point(target, unit.x, unit.y)
    if type_of(target).width:
        # Aim short of the wall, so that a neighbouring structure doesn't seem to be in the way.
        short = type_of(unit).radius / 2 / length(x - unit.x, y - unit.y)
        x, y = clamp_to_playable(game, x + (unit.x - x) * short, y + (unit.y - y) * short)
    _step(game, unit, x, y, target, left + CONTACT if braking else FAR)
    return False


@kernel
def is_stuck(game: Game, unit: Unit) -> bool:
    """Whether a unit that has been asking this every loop has long been getting nowhere."""
    waited = game.loop - unit.checked_at
    if waited < _PATIENCE:
        return False
    stuck = waited == _PATIENCE and distance(unit, unit.checked_x, unit.checked_y) < _HEADWAY
    unit.checked_at, unit.checked_x, unit.checked_y = game.loop, unit.x, unit.y
    return stuck
