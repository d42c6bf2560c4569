"""Where a structure goes: the free spot nearest to a given corner of a plot."""

from typing import NamedTuple

from sc2agent.teachers.lattice import SPOTS, pixel_of_spot
from sc2agent.teachers.scene import FAR, SCREEN_SPAN, Piece, Scene
from sc2agent.unit_kinds import FOOTPRINTS
from sc2sim.jit import kernel
from sc2sim.rules.units import UNIT_TYPES

_ERROR = 0.5  # In where a structure seems to stand.


class Plot(NamedTuple):
    """Level ground, from the corner that is filled first to the opposite one."""

    first_x: float
    first_y: float
    last_x: float
    last_y: float
    lane: float  # Kept free around each structure.


@kernel
def _half_size(kind: int) -> tuple[float, float]:
    footprint = FOOTPRINTS[UNIT_TYPES[kind].type_id]
    return footprint[0], footprint[1]


@kernel
def placed(plot: Plot, origin: Piece, turn: float) -> Plot:
    """A plot that was given relative to a unit. A `turn` of -1 is a half turn about it."""
    return Plot(
        origin.x + turn * plot.first_x,
        origin.y + turn * plot.first_y,
        origin.x + turn * plot.last_x,
        origin.y + turn * plot.last_y,
        plot.lane,
    )


@kernel
def from_far_end(plot: Plot) -> Plot:
    """The same ground, filled from the opposite corner and with room for any error."""
    return Plot(plot.last_x, plot.last_y, plot.first_x, plot.first_y, plot.lane + _ERROR)


@kernel
def _spot(index: int, pixels: int, shorter: int) -> float:
    return (pixel_of_spot(index, pixels) + 0.5 - pixels / 2) * SCREEN_SPAN / shorter


@kernel
def _leeway(scene: Scene) -> float:
    """A structure snaps to whole cells, which forgives half of one, less half a pixel."""
    return 0.48 - SCREEN_SPAN / min(scene.width, scene.height) / 2


@kernel
def is_free(scene: Scene, kind: int, x: float, y: float, lane: float) -> bool:
    reach = _half_size(kind)[0] + lane - _leeway(scene)
    for piece in scene.pieces[: scene.count]:
        across, down = abs(piece.x - x) - reach, abs(piece.y - y) - reach
        if max(across, down) < 2.5:
            half_width, half_height = _half_size(piece.kind)
            if half_width and across < half_width and down < half_height:
                return False
    return True


@kernel
def find_spot(scene: Scene, kind: int, plot: Plot) -> tuple[bool, float, float]:
    half, shorter = _half_size(kind)[0] - _leeway(scene), min(scene.width, scene.height)
    left, right = min(plot.first_x, plot.last_x) + half, max(plot.first_x, plot.last_x) - half
    top, bottom = min(plot.first_y, plot.last_y) + half, max(plot.first_y, plot.last_y) - half
    least, best_x, best_y = FAR, 0.0, 0.0
    for row in range(SPOTS):
        y = _spot(row, scene.height, shorter)
        if not top <= y <= bottom:
            continue
        for column in range(SPOTS):
            x = _spot(column, scene.width, shorter)
            span = (x - plot.first_x) ** 2 + (y - plot.first_y) ** 2
            if left <= x <= right and span < least and is_free(scene, kind, x, y, plot.lane):
                least, best_x, best_y = span, x, y
    return least < FAR, best_x, best_y
