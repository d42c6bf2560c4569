"""Feature layers of the screen and the minimap, at any size."""

import math
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from sc2sim.engine.orders import product_of
from sc2sim.engine.spells import MOST_ENERGY
from sc2sim.engine.state import MAX_PLAYABLE, Game, Ground, Unit
from sc2sim.engine.units import is_known, is_mobile, is_own, type_of
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.kinds import Kind
from sc2sim.rules.units import UNIT_TYPES
from sc2sim.view.camera import Frame, has_pixel, is_in_stamp, stamp_of, to_pixels
from sc2sim.view.sightings import (
    DEPTHS,
    Sighting,
    alliance_of,
    depth_of,
    is_selected,
    player_id_of,
    ratio,
)

Image = NDArray[np.int16]


class Layer(IntEnum):
    """What can be drawn. The ground's layers come first."""

    height_map = auto()
    pathable = auto()
    buildable = auto()
    creep = auto()
    visibility_map = auto()
    power = auto()
    camera = auto()
    player_id = auto()
    player_relative = auto()
    selected = auto()
    unit_type = auto()
    unit_hit_points = auto()
    unit_hit_points_ratio = auto()
    unit_shields = auto()
    unit_shields_ratio = auto()
    unit_energy = auto()
    unit_energy_ratio = auto()
    buff_duration = auto()
    active = auto()
    build_progress = auto()
    buffs = auto()
    placeholder = auto()
    unit_density = auto()
    unit_density_aa = auto()
    blank = auto()
    fixed = auto()  # Any that is the same in all games and steps, once it has been drawn.


def _by_name(drawn: str, blank: str) -> dict[str, Layer]:
    return {name: Layer[name] for name in drawn.split()} | dict.fromkeys(blank.split(), Layer.blank)


#: All of pysc2's layers by name. Those that show what these maps don't have are blank.
SCREEN_LAYERS = _by_name(
    drawn="height_map visibility_map player_id player_relative unit_type selected unit_hit_points "
    "unit_hit_points_ratio unit_density unit_density_aa active build_progress pathable buildable "
    "buffs placeholder creep power unit_energy unit_energy_ratio unit_shields unit_shields_ratio "
    "buff_duration",
    blank="effects hallucinations cloaked blip",
)
MINIMAP_LAYERS = _by_name(
    drawn="height_map visibility_map camera player_id player_relative selected pathable buildable "
    "creep",
    blank="unit_type alerts",
)

_SAMPLES = 4  # A side, in each pixel of unit_density_aa.
_NUDGE = 1e-9  # Keeps a pixel centre on a cell's border in the same cell despite rounding.


@kernel
def draw_screen(
    game: Game, player: int, screen: Frame, sightings: Array[Sighting], layer: int, image: Image
) -> None:
    if layer <= Layer.visibility_map:
        _draw_ground(game, player, screen, layer, image)
        return
    _clear(image)
    if layer == Layer.placeholder:
        _draw_placeholders(game, player, screen, image)
    elif layer == Layer.power:
        _draw_power(game, player, screen, image)
    if layer in (Layer.placeholder, Layer.power, Layer.blank):
        return
    is_marked = False
    for depth in range(DEPTHS):
        for unit in sightings:
            if not unit.is_on_screen or depth_of(unit.kind) != depth:
                continue
            if layer == Layer.unit_density_aa:
                _add_coverage(screen, unit, image)
            else:
                value, adding = _value_of(unit, layer), layer == Layer.unit_density
                if value or is_marked:  # Until then, 0 would cover only 0.
                    is_marked = True
                    _stamp(screen, unit.x, unit.y, unit.radius, value, adding, image)


@kernel
def draw_minimap(
    game: Game, player: int, minimap: Frame, screen: Frame, layer: int, image: Image
) -> None:
    if layer <= Layer.visibility_map:
        _draw_ground(game, player, minimap, layer, image)
        return
    _clear(image)
    if layer == Layer.camera:
        _draw_camera(minimap, screen, image)
    elif layer != Layer.blank:
        for depth in range(DEPTHS):
            for unit in game.units[1 : game.slots]:
                if depth_of(unit.kind) != depth or not is_known(unit, player):
                    continue
                value = _minimap_value(unit, player, layer)
                if value:
                    _stamp(minimap, unit.x, unit.y, type_of(unit).radius, value, False, image)


@kernel
def _minimap_value(unit: Unit, player: int, layer: int) -> int:
    if layer == Layer.selected:
        return int(is_selected(unit, player))
    if layer == Layer.unit_type:
        return type_of(unit).type_id
    return player_id_of(unit) if layer == Layer.player_id else alliance_of(unit, player)


@kernel
def _draw_placeholders(game: Game, player: int, screen: Frame, image: Image) -> None:
    """The structures that the player's workers are on their way to begin."""
    for unit in game.units[1 : game.slots]:
        if is_own(unit, player) and is_mobile(unit):
            for order in unit.orders[: unit.order_count]:
                if order.paid:
                    radius = UNIT_TYPES[product_of(order)].radius
                    _stamp(screen, order.x, order.y, radius, 1, False, image)


@kernel
def _draw_power(game: Game, player: int, screen: Frame, image: Image) -> None:
    if game.players[player].owned[Kind.pylon]:
        for unit in game.units[1 : game.slots]:
            if is_own(unit, player) and unit.kind == Kind.pylon and unit.progress == 1:
                _stamp(screen, unit.x, unit.y, type_of(unit).power_radius, 1, False, image)


@kernel
def _clear(image: Image) -> None:
    for index in range(image.size):
        image.flat[index] = 0


@kernel
def _value_of(unit: Sighting, layer: int) -> int:
    if layer == Layer.player_id:
        return unit.player_id
    if layer == Layer.player_relative:
        return unit.alliance
    if layer == Layer.unit_type:
        return UNIT_TYPES[unit.kind].type_id
    if layer == Layer.selected:
        return int(unit.is_selected)
    if layer == Layer.unit_hit_points:
        return int(unit.health)
    if layer == Layer.unit_hit_points_ratio:
        return ratio(unit.health, unit.health_max)
    if layer == Layer.unit_shields:
        return int(unit.shield)
    if layer == Layer.unit_shields_ratio:
        return ratio(unit.shield, UNIT_TYPES[unit.kind].shield)
    if layer == Layer.unit_energy:
        return int(unit.energy)
    if layer == Layer.unit_energy_ratio:
        return ratio(unit.energy, MOST_ENERGY)
    if layer == Layer.buff_duration:
        return ratio(unit.time_left, unit.time_in_all)
    if layer == Layer.buffs:
        return unit.buff
    if layer == Layer.active:
        return int(unit.is_active)
    if layer == Layer.build_progress:
        return int(unit.build_progress * 255) if unit.build_progress < 1 else 0
    return 1


@kernel
def _stamp(
    frame: Frame, x: float, y: float, radius: float, value: int, adding: bool, image: Image
) -> None:
    left, top, size = stamp_of(frame, x, y, radius)
    if size == 1 and has_pixel(frame, left, top):  # As nearly all are on the minimap.
        image[top, left] = image[top, left] + value if adding else value
        return
    for row in range(max(top, 0), min(top + size, frame.height)):
        for column in range(max(left, 0), min(left + size, frame.width)):
            if is_in_stamp(size, column - left, row - top):
                image[row, column] = image[row, column] + value if adding else value


@kernel
def _add_coverage(screen: Frame, unit: Sighting, image: Image) -> None:
    """Counts the samples of each pixel that fall inside the unit's true disc."""
    x, y = to_pixels(screen, unit.x, unit.y)
    x, y, radius = x * _SAMPLES - 0.5, y * _SAMPLES - 0.5, unit.radius * screen.scale * _SAMPLES
    last_row, last_column = screen.height * _SAMPLES - 1, screen.width * _SAMPLES - 1
    for row in range(max(math.ceil(y - radius), 0), min(math.floor(y + radius), last_row) + 1):
        half = math.sqrt(max(radius**2 - (row - y) ** 2, 0.0))
        first, end = max(math.ceil(x - half), 0), min(math.floor(x + half), last_column) + 1
        for pixel in range(first // _SAMPLES, -(-end // _SAMPLES)):
            inside = min(end, (pixel + 1) * _SAMPLES) - max(first, pixel * _SAMPLES)
            image[row // _SAMPLES, pixel] = min(image[row // _SAMPLES, pixel] + max(inside, 0), 255)


@kernel
def _pixels_between(start: float, end: float, count: int) -> range:
    """Those whose centres lie between two positions along an axis."""
    return range(max(math.ceil(start - 0.5), 0), min(math.ceil(end - 0.5), count))


@kernel
def _draw_camera(minimap: Frame, screen: Frame, image: Image) -> None:
    """The real game rounds the rectangle's left edge down, and its top to the nearest pixel."""
    left, top = to_pixels(minimap, screen.left, screen.top)
    left, top = math.floor(left + _NUDGE), math.floor(top + 0.5 + _NUDGE)
    shrink = minimap.scale / screen.scale
    for row in _pixels_between(top, top + screen.height * shrink, minimap.height):
        for column in _pixels_between(left, left + screen.width * shrink, minimap.width):
            image[row, column] = 1


@kernel
def _draw_ground(game: Game, player: int, frame: Frame, layer: int, image: Image) -> None:
    """Shows at each pixel the cell under its centre. Beyond the map, or its fog, there is 0."""
    left, bottom, right, top = 0, 0, game.setup.width, game.setup.height
    if layer >= Layer.creep:
        area = game.setup.playable if layer == Layer.creep else game.setup.revealed
        left, bottom, right, top = area.left, area.bottom, area.right, area.top
    first_x, first_y = to_pixels(frame, float(left), float(top))
    end_x, end_y = to_pixels(frame, float(right), float(bottom))
    columns = _pixels_between(first_x, end_x, frame.width)
    _clear(image)
    previous_y, pitch = -1, 1 / frame.scale
    first_x = frame.left + (columns.start + 0.5) * pitch + _NUDGE
    for row in _pixels_between(first_y, end_y, frame.height):
        y = min(max(int(frame.top - (row + 0.5) * pitch), bottom), top - 1)
        line = image[row][columns.start : max(columns.stop, 0)]
        if layer == Layer.creep:
            _draw_creep(game.players[player].creep[y], first_x - left, pitch, line)
        elif y == previous_y:
            above = image[row - 1][columns.start :]
            for column in range(len(line)):
                line[column] = above[column]
        elif layer == Layer.visibility_map:
            _draw_fog(game, player, y, first_x - left, pitch, line)
        else:
            for column in range(len(line)):
                x = min(int(first_x + column * pitch), right - 1)
                line[column] = _terrain_value(game, layer, x, y)
        previous_y = y


@kernel
def _draw_creep(cells: int, first_bit: float, pitch: float, line: Image) -> None:
    if cells:
        for column in range(len(line)):
            line[column] = cells >> min(int(first_bit + column * pitch), MAX_PLAYABLE - 1) & 1


@kernel
def _draw_fog(game: Game, player: int, y: int, first_bit: float, pitch: float, line: Image) -> None:
    """One row: 0 where hidden, 1 where explored, 2 where in sight."""
    explored, visible = game.players[player].explored[y], game.players[player].visible[y]
    if not game.setup.fog:
        line[:] = 2
    elif explored:
        for column in range(len(line)):
            bit = min(int(first_bit + column * pitch), MAX_PLAYABLE - 1)
            line[column] = (explored >> bit & 1) + (visible >> bit & 1)


@kernel
def _terrain_value(game: Game, layer: int, x: int, y: int) -> int:
    if layer == Layer.height_map:
        return game.elevation[y, x]
    barred = Ground.unwalkable if layer == Layer.pathable else Ground.unbuildable
    return int(game.ground[y, x] & barred == 0)
