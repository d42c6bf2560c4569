"""Between the world and the pixels of the screen and the minimap. Pixels are square."""

import math
from typing import NamedTuple

from sc2sim.engine.state import Game
from sc2sim.engine.units import clamp
from sc2sim.jit import kernel

LARGEST_SIDE = 2048
CAMERA_WIDTHS = (1, 256)

_SIDE_MARGIN, _END_MARGIN = 12.0, 4.0  # The camera's centre keeps so far inside the playable area.


class Viewport(NamedTuple):
    """A player's resolutions."""

    screen_width: int
    screen_height: int
    minimap_width: int
    minimap_height: int
    camera_width: float = 24.0  # World units along the screen's shorter side.

    @property
    def is_possible(self) -> bool:
        *sides, width = self
        narrowest, widest = CAMERA_WIDTHS
        return min(sides) >= 1 and max(sides) <= LARGEST_SIDE and narrowest <= width <= widest


class Frame(NamedTuple):
    """An image's place in the world."""

    left: float
    top: float
    scale: float  # Pixels per world unit.
    width: int
    height: int


@kernel
def screen_frame(game: Game, player: int, viewport: Viewport) -> Frame:
    width, height = viewport.screen_width, viewport.screen_height
    scale, viewer = min(width, height) / viewport.camera_width, game.players[player]
    left, top = viewer.camera_x - width / 2 / scale, viewer.camera_y + height / 2 / scale
    return Frame(left, top, scale, width, height)


@kernel
def minimap_frame(game: Game, viewport: Viewport) -> Frame:
    """The whole map fits, from the top left corner."""
    width, height = viewport.minimap_width, viewport.minimap_height
    scale = min(width / game.setup.width, height / game.setup.height)
    return Frame(0.0, float(game.setup.height), scale, width, height)


@kernel
def to_pixels(frame: Frame, x: float, y: float) -> tuple[float, float]:
    return (x - frame.left) * frame.scale, (frame.top - y) * frame.scale


@kernel
def to_world(frame: Frame, column: int, row: int) -> tuple[float, float]:
    """A pixel's centre."""
    return frame.left + (column + 0.5) / frame.scale, frame.top - (row + 0.5) / frame.scale


@kernel
def has_pixel(frame: Frame, column: int, row: int) -> bool:
    return 0 <= column < frame.width and 0 <= row < frame.height


@kernel
def shows(frame: Frame, x: float, y: float, radius: float) -> bool:
    """Whether any of a unit reaches into the image."""
    column, row = to_pixels(frame, x, y)
    reach = radius * frame.scale
    return -reach < column < frame.width + reach and -reach < row < frame.height + reach


@kernel
def stamp_of(frame: Frame, x: float, y: float, radius: float) -> tuple[int, int, int]:
    """The left, top and size of the block of pixels in which the game draws a unit's disc."""
    size = max(math.floor(2 * radius * frame.scale + 0.5), 1)
    column, row = to_pixels(frame, x, y)
    return int(column - size / 2 + 0.5), int(row - size / 2 + 0.5), size


@kernel
def is_in_stamp(size: int, column: int, row: int) -> bool:
    """Whether the disc covers a pixel, counted from the block's corner."""
    return (2 * column + 1 - size) ** 2 + (2 * row + 1 - size) ** 2 <= size**2


@kernel
def move_camera(game: Game, player: int, x: float, y: float) -> None:
    """Centres the camera as near to a world point as the map allows."""
    area, viewer = game.setup.playable, game.players[player]
    if not game.setup.camera_locked and math.isfinite(x + y):
        # On a grid of 1/256, which the protocol's float32 holds exactly.
        x = clamp(x, area.left + _SIDE_MARGIN, area.right - _SIDE_MARGIN)
        y = clamp(y, area.bottom + _END_MARGIN, area.top - _END_MARGIN)
        viewer.camera_x, viewer.camera_y = round(x * 256) / 256, round(y * 256) / 256
