"""FindAndDefeatZerglings: the Marines go round the field, and attack whatever the minimap shows."""

import math

from sc2agent.teachers.calls import Call, gather_army
from sc2agent.teachers.minimap import Minimap, centre_of, click_minimap, minimap_of, point_at
from sc2agent.teachers.scene import FAR, Scene
from sc2sim.interface import Alliance
from sc2sim.jit import kernel
from sc2sim.records import Array

MAP_SIZE = (64, 64)

_MIDDLE_X, _MIDDLE_Y = 32.0, 28.0
_CORNER_X, _CORNER_Y = 15.5, 10.2  # From the middle. Here a Marine sees the field's own corner.
_TURN_X, _TURN_Y = 12.0, 7.4  # Past these, a side of the round is done.

# So that none is left behind, these count against and for a target, in units of its distance.
_AHEAD, _OUTER = 0.45, 0.6
_OUT_OF_THE_WAY = 4.0  # In a corner or in the middle, one is in sight only for a moment.
_NEAR, _SECOND_WAVE_AT = 2.5, 1300
_SETTING_OUT = 150  # Loops. In the middle, the nearest side of the round changes with each step.
_LEAD = 4.0  # The Marines aim so far ahead of it, and shoot it as they pass.


@kernel
def hunt(scenes: Array[Scene], minimaps: Minimap) -> None:
    for row, scene in enumerate(scenes):
        if not gather_army(scene):
            minimap = minimap_of(minimaps, row)
            x, y = _destination(minimap, scene.loop)
            click_minimap(scene, minimap, Call.attack_minimap, x, y)


@kernel
def _destination(minimap: Minimap, loop: int) -> tuple[float, float]:
    own_x, own_y = centre_of(minimap, minimap.sides, Alliance.self)
    east, north = _next_corner(own_x - _MIDDLE_X, own_y - _MIDDLE_Y)
    if loop < _SETTING_OUT:
        east, north = -1, 1
    best, least = (_MIDDLE_X + east * _CORNER_X, _MIDDLE_Y + north * _CORNER_Y), FAR
    span = max(math.hypot(best[0] - own_x, best[1] - own_y), 0.1)
    onward_x, onward_y = (best[0] - own_x) / span, (best[1] - own_y) / span
    for row in range(minimap.sides.shape[0]):
        for column in range(minimap.sides.shape[1]):
            if minimap.sides[row, column] == Alliance.enemy:
                x, y = point_at(minimap, float(column), float(row))
                ahead = (x - own_x) * onward_x + (y - own_y) * onward_y
                urgency = _urgency(abs(x - _MIDDLE_X), abs(y - _MIDDLE_Y), loop)
                cost = math.hypot(x - own_x, y - own_y) + _AHEAD * ahead - urgency
                if cost < least:
                    best, least = (x + _LEAD * onward_x, y + _LEAD * onward_y), cost
    return best


@kernel
def _urgency(across: float, up: float, loop: int) -> float:
    """Of a target that is so far from the middle along each axis."""
    outer = max(across - _CORNER_X + _CORNER_Y, up)
    in_a_corner = across > _CORNER_X + _NEAR and up > _CORNER_Y + _NEAR
    in_the_middle = outer < _NEAR and loop > _SECOND_WAVE_AT  # The first wave leaves it empty.
    return _OUTER * outer + _OUT_OF_THE_WAY * (in_a_corner or in_the_middle)


@kernel
def _next_corner(x: float, y: float) -> tuple[int, int]:
    """Anticlockwise, as the signs of its offset from the middle."""
    if x > _TURN_X and y < _TURN_Y:
        return 1, 1
    if x < -_TURN_X and y > -_TURN_Y:
        return -1, -1
    return (-1, 1) if y > 0 else (1, -1)
