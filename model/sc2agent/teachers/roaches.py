"""DefeatRoaches: come at the line from one end, focus fire, and pull the wounded out of range."""

import math

from sc2agent.teachers.calls import Call, click, click_ground, gather_army
from sc2agent.teachers.scene import FAR, Piece, Scene, distance, nearest, selection_centre
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.kinds import Kind

_ROACH_HEALTH = 145
_HEALTH_PER_STEP = 5.0  # A Roach one unit nearer is as good a target as one this much weaker.

_FLANK_X, _FLANK_Y = 4.5, 5.6  # From the nearest Roach, and out of its notice.
_CHARGE_WITHIN = 8.0
_OVERWHELMING = 16  # So many Marines save time by walking straight in.

_WOUNDED = 23
_IN_DANGER_WITHIN = 5.1
_RETREAT = 2.5


@kernel
def defeat_roaches(scenes: Array[Scene]) -> None:
    for scene in scenes:
        if not (_retreat(scene) or gather_army(scene) or _select_wounded(scene)):
            _advance(scene)


@kernel
def _retreat(scene: Scene) -> bool:
    """Steps back with the Marine that was just picked out."""
    if scene.last_function != Call.select_point or scene.selected != 1:
        return False
    x, y = selection_centre(scene)
    roach = nearest(scene, Kind.roach, x, y)
    stretch = _RETREAT / max(distance(roach, x, y), 0.1)
    return click_ground(scene, Call.move, x + (x - roach.x) * stretch, y + (y - roach.y) * stretch)


@kernel
def _select_wounded(scene: Scene) -> bool:
    # An army that was just selected gets its target first.
    if scene.last_function == Call.select_army or scene.army <= 2:
        return False
    best, least = scene.nobody, _IN_DANGER_WITHIN
    for piece in scene.pieces[: scene.count]:
        if piece.own and piece.health <= _WOUNDED:
            span = distance(nearest(scene, Kind.roach, piece.x, piece.y), piece.x, piece.y)
            if span < least:
                best, least = piece, span
    return click(scene, Call.select_point, best)


@kernel
def _advance(scene: Scene) -> bool:
    x, y = selection_centre(scene)
    target = _target(scene, x, y)
    unprovoked = target.health == _ROACH_HEALTH and distance(target, x, y) > _CHARGE_WITHIN
    if unprovoked and scene.army < _OVERWHELMING:
        across, down = math.copysign(_FLANK_X, x - target.x), math.copysign(_FLANK_Y, y - target.y)
        return click_ground(scene, Call.move, target.x + across, target.y + down)
    return click(scene, Call.attack, target)


@kernel
def _target(scene: Scene, x: float, y: float) -> Piece:
    best, least = scene.nobody, FAR
    for piece in scene.pieces[: scene.count]:
        cost = piece.health + _HEALTH_PER_STEP * distance(piece, x, y)
        if piece.enemy and cost < least:
            best, least = piece, cost
    return best
