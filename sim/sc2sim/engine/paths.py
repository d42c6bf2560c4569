"""Ways round obstacles. Units with the same goal share one flow field."""

from sc2sim.engine.ground import OBSTACLES, TERRAIN, Cells, footprint, is_clear
from sc2sim.engine.state import FlowField, Game, Unit
from sc2sim.engine.units import has, length
from sc2sim.jit import kernel
from sc2sim.rules.unit_type import Trait

_LOOKAHEAD = 13  # Cells, of which every so many is tried as a waypoint.
_STRIDE = 2
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_NEIGHBOURS = (*_SIDES, (1, 1), (-1, -1), (1, -1), (-1, 1))


@kernel
def plan(game: Game, unit: Unit, x: float, y: float, target: Unit) -> None:
    """Sets the next waypoint on the way to a point, or to any side of a target structure."""
    unit.detouring = False
    if is_clear(game, unit.x, unit.y, x, y, OBSTACLES):
        return
    if has(target, Trait.structure):
        goal = footprint(target.kind, target.x, target.y)
    else:
        goal = (int(x), int(y), int(x) + 1, int(y) + 1)
    # Where structures wall the goal off, walk up to the wall.
    for obstacles in (OBSTACLES, TERRAIN):
        field = _field_for(game, goal, obstacles)
        if _extend(game, field, int(unit.x), int(unit.y), obstacles):
            _pick_waypoint(game, field, unit, obstacles)
            return


@kernel
def path_length(game: Game, x: float, y: float, to_x: float, to_y: float) -> float:
    """Of the way between two open points, pulled taut. 0 if there is none."""
    field = _field_for(game, (int(to_x), int(to_y), int(to_x) + 1, int(to_y) + 1), OBSTACLES)
    column, row, total = int(x), int(y), 0.0
    if not _extend(game, field, column, row, OBSTACLES):
        return 0.0
    while not is_clear(game, x, y, to_x, to_y, OBSTACLES) and field.steps[row, column] > 1:
        next_column, next_row = _downhill(game, field, column, row, OBSTACLES)
        if not is_clear(game, x, y, next_column + 0.5, next_row + 0.5, OBSTACLES):
            total += length(column + 0.5 - x, row + 0.5 - y)
            x, y = column + 0.5, row + 0.5
        column, row = next_column, next_row
    return total + length(to_x - x, to_y - y)


@kernel
def _field_for(game: Game, goal: Cells, obstacles: int) -> FlowField:
    """The search from this goal: one under way, or a new one in place of the stalest."""
    left, bottom, right, top = goal
    key = game.ground_version
    for part in (left, bottom, right, top, obstacles):
        key = key << 8 | part & 0xFF
    field = game.flow_fields[0]
    for candidate in game.flow_fields:
        if candidate.key == key:
            candidate.used_at = game.loop
            return candidate
        if candidate.used_at < field.used_at:
            field = candidate
    for index in range(field.tail):
        field.steps[field.queue[index, 1], field.queue[index, 0]] = 0
    field.key, field.used_at, field.head, field.tail = key, game.loop, 0, 0
    area = game.setup.playable
    for y in range(max(bottom, area.bottom), min(top, area.top)):
        for x in range(max(left, area.left), min(right, area.right)):
            _reach(field, x, y, 1)
    return field


@kernel
def _reach(field: FlowField, x: int, y: int, steps: int) -> None:
    field.steps[y, x] = steps
    field.queue[field.tail, 0], field.queue[field.tail, 1] = x, y
    field.tail += 1


@kernel
def _extend(game: Game, field: FlowField, to_x: int, to_y: int, obstacles: int) -> bool:
    """Goes on searching until a cell is reached. False if it never will be."""
    while field.steps[to_y, to_x] == 0 and field.head < field.tail:
        x, y = field.queue[field.head, 0], field.queue[field.head, 1]
        field.head += 1
        for dx, dy in _SIDES:
            if field.steps[y + dy, x + dx] == 0 and not game.ground[y + dy, x + dx] & obstacles:
                _reach(field, x + dx, y + dy, field.steps[y, x] + 1)
    return field.steps[to_y, to_x] != 0


@kernel
def _downhill(game: Game, field: FlowField, x: int, y: int, obstacles: int) -> tuple[int, int]:
    """The open neighbour that is nearest to the goal, or the cell itself if none is nearer."""
    best_x, best_y = x, y
    for dx, dy in _NEIGHBOURS:
        passed = game.ground[y + dy, x + dx] | game.ground[y, x + dx] | game.ground[y + dy, x]
        if not passed & obstacles and 0 < field.steps[y + dy, x + dx] < field.steps[best_y, best_x]:
            best_x, best_y = x + dx, y + dy
    return best_x, best_y


@kernel
def _pick_waypoint(game: Game, field: FlowField, unit: Unit, obstacles: int) -> None:
    """The farthest cell down the field to which the unit can walk in a straight line."""
    x, y = int(unit.x), int(unit.y)
    for cell in range(_LOOKAHEAD):
        next_x, next_y = _downhill(game, field, x, y, obstacles)
        if (next_x, next_y) == (x, y):
            return
        x, y = next_x, next_y
        if unit.detouring and cell % _STRIDE:
            continue
        if unit.detouring and not is_clear(game, unit.x, unit.y, x + 0.5, y + 0.5, obstacles):
            return
        unit.detouring, unit.waypoint_x, unit.waypoint_y = True, x + 0.5, y + 0.5
