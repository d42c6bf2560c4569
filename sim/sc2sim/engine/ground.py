"""The grid of cells: where units can walk and stand, and what structures cover."""

import math

from sc2sim.engine.state import GRID, Game, Ground, Unit
from sc2sim.engine.units import FAR, clamp, distance, has, is_present, length, type_of
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

TERRAIN = int(Ground.unwalkable | Ground.outside)
OBSTACLES = TERRAIN | int(Ground.occupied)

Cells = tuple[int, int, int, int]  # Left, bottom, right and top (exclusive).

_EDGE = 1 / 256  # Keeps a point on the near side of a cell's border.
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_SPIRAL_PITCH = 0.2
_SPIRAL_POINTS = 2000


@kernel
def is_open(game: Game, x: float, y: float) -> bool:
    """Whether a unit's centre may be here, at a point on the grid."""
    return game.ground[int(y), int(x)] & OBSTACLES == 0


@kernel
def is_set(game: Game, rows: Array[int], x: float, y: float) -> bool:
    """Looks a point up in rows of bits, such as a player's `visible`."""
    area = game.setup.playable
    inside = area.left <= x < area.right and area.bottom <= y < area.top
    return inside and rows[int(y)] >> (int(x) - area.left) & 1 != 0


@kernel
def clamp_to_playable(game: Game, x: float, y: float) -> tuple[float, float]:
    area = game.setup.playable
    return (
        clamp(x, float(area.left), area.right - _EDGE),
        clamp(y, float(area.bottom), area.top - _EDGE),
    )


@kernel
def footprint(kind: int, x: float, y: float) -> Cells:
    """The cells under a structure centred here."""
    width, height = UNIT_TYPES[kind].width, UNIT_TYPES[kind].height
    left, bottom = math.floor(x - width / 2 + 0.5), math.floor(y - height / 2 + 0.5)
    return left, bottom, left + width, bottom + height


@kernel
def flags_within(game: Game, cells: Cells) -> int:
    """All that is true of any of these cells."""
    left, bottom, right, top = cells
    if min(left, bottom) < 0 or max(right, top) > GRID:
        return Ground.outside
    flags = 0
    for y in range(bottom, top):
        for x in range(left, right):
            flags |= game.ground[y, x]
    return flags


@kernel
def snap(kind: int, x: float, y: float) -> tuple[float, float]:
    """The nearest centre at which a structure covers whole cells."""
    left, bottom, right, top = footprint(kind, x, y)
    return (left + right) / 2, (bottom + top) / 2


@kernel
def mark_footprint(game: Game, structure: Unit, covered: bool) -> None:
    flag = Ground.littered if has(structure, Trait.walkable) else Ground.occupied
    left, bottom, right, top = footprint(structure.kind, structure.x, structure.y)
    for y in range(max(bottom, 0), min(top, GRID)):
        for x in range(max(left, 0), min(right, GRID)):
            game.ground[y, x] = game.ground[y, x] | flag if covered else game.ground[y, x] & ~flag
    game.ground_version += 1


@kernel
def is_clear(game: Game, x: float, y: float, to_x: float, to_y: float, obstacles: int) -> bool:
    """Whether the straight line between two points on the grid enters no obstacle."""
    column, row = int(x), int(y)
    step_x, step_y = 1 if to_x > x else -1, 1 if to_y > y else -1
    columns_left, rows_left = abs(int(to_x) - column), abs(int(to_y) - row)
    span_x, span_y = abs(to_x - x), abs(to_y - y)
    # Which border the line meets next, as the sign of a cross product.
    lead = abs(column + (step_x > 0) - x) * span_y - abs(row + (step_y > 0) - y) * span_x
    while columns_left or rows_left:
        if rows_left == 0 or (columns_left and lead < 0):
            column, columns_left, lead = column + step_x, columns_left - 1, lead + span_y
        else:
            row, rows_left, lead = row + step_y, rows_left - 1, lead - span_x
        if game.ground[row, column] & obstacles:
            return False
    return True


@kernel
def nearest_open(game: Game, x: float, y: float) -> tuple[float, float]:
    """The point itself if a unit can stand there, or else the middle of an open cell near it."""
    x, y = clamp_to_playable(game, x, y)
    if is_open(game, x, y):
        return x, y
    best, best_x, best_y = FAR, x, y
    for ring in range(1, GRID):
        for dy in range(-ring, ring + 1):
            for dx in range(-ring, ring + 1, 1 if abs(dy) == ring else 2 * ring):
                near_x, near_y = clamp_to_playable(game, int(x) + dx + 0.5, int(y) + dy + 0.5)
                if is_open(game, near_x, near_y) and length(near_x - x, near_y - y) < best:
                    best, best_x, best_y = length(near_x - x, near_y - y), near_x, near_y
        if best < FAR:
            break
    return best_x, best_y


@kernel
def has_room(game: Game, tag: int, radius: float, x: float, y: float) -> bool:
    """Whether a disc here would overlap no walking unit, but for the one with this tag."""
    for other in game.units[1 : game.slots]:
        if is_present(other) and has(other, Trait.walks) and other.tag != tag:
            room = radius + type_of(other).radius
            if abs(other.x - x) < room and distance(other, x, y) < room:
                return False
    return True


@kernel
def put_down(game: Game, unit: Unit, x: float, y: float) -> None:
    """Sets a walking unit on open ground, as near to a point as the other units leave room."""
    x, y = nearest_open(game, x, y)
    unit.x, unit.y = x, y
    for turn in range(_SPIRAL_POINTS):
        reach, angle = _SPIRAL_PITCH * math.sqrt(turn), turn * _GOLDEN_ANGLE
        near_x, near_y = clamp_to_playable(
            game, x + reach * math.cos(angle), y + reach * math.sin(angle)
        )
        is_reached = is_clear(game, x, y, near_x, near_y, OBSTACLES)
        if is_reached and has_room(game, unit.tag, type_of(unit).radius, near_x, near_y):
            unit.x, unit.y = near_x, near_y
            break
    unit.post_x, unit.post_y = unit.x, unit.y
    unit.unsettled = True


@kernel
def slide(game: Game, unit: Unit, dx: float, dy: float) -> None:
    """Moves a unit by less than a cell, along any wall that is in the way."""
    x, y = unit.x + dx, unit.y + dy
    along_x, along_y = is_open(game, x, unit.y), is_open(game, unit.x, y)
    if (along_x or along_y) and is_open(game, x, y):
        unit.x, unit.y = x, y
    elif along_x and (abs(dx) >= abs(dy) or not along_y):
        unit.x = x
    elif along_y:
        unit.y = y
