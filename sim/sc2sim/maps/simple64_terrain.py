"""Simple64's ground as polygons: the northern half, which a half turn makes the southern."""

import functools

import numpy as np
from numpy.typing import NDArray

from sc2sim.engine.state import GRID, Ground
from sc2sim.maps.layout import Grid

SPAN = 88  # A point and its opposite add up to this on both axes.

Polygon = tuple[tuple[float, float], ...]

_PLATEAU: Polygon = (
    (18, 54), (20, 52), (22, 52), (24, 50), (32, 50), (34, 52), (36, 52), (38, 54), (44, 54),
    (48, 58), (48, 60), (46, 62), (46, 64), (44, 64), (42, 66), (42, 70), (34, 70), (32, 72),
    (24, 72), (22, 70), (20, 70), (18, 68),
)  # fmt: skip
_LOWLAND: Polygon = (
    (28, 44), (40, 44), (42, 46), (44, 46), (46, 48), (51, 48), (51, 44), (60, 44), (62, 46),
    (64, 46), (67, 49), (70, 50), (72, 52), (72, 54), (74, 56), (74, 72), (72, 74), (68, 74),
    (66, 76), (62, 76), (60, 74), (57, 75), (51, 75), (48, 72), (46, 72), (44, 70), (44, 67),
    (46, 66), (49, 63), (50, 62), (50, 56), (46, 52), (40, 52), (38, 50), (36, 50), (34, 48),
    (30, 48), (30, 45),
)  # fmt: skip
_RAMP: Polygon = ((44.2, 64.4), (46.9, 61.7), (50.3, 65.1), (47.6, 67.8))
_RAMP_TOP, _RAMP_FOOT = 109, 116  # As x + y.

_LOW, _HIGH = 10, 12
LOWLAND_ELEVATION = 127 + 8 * _LOW


def _cells_in(polygon: Polygon) -> NDArray[np.bool_]:
    """By the even-odd rule, at the cells' centres."""
    y, x = np.mgrid[:SPAN, :SPAN] + 0.5
    inside = np.zeros((SPAN, SPAN), np.bool_)
    for (x0, y0), (x1, y1) in zip(polygon, (*polygon[1:], polygon[0]), strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


def _with_rim(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The cells and their neighbours, since a cliff's edge is level with the ground behind it."""
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
    return np.any([np.roll(cells, shift, axis=(0, 1)) for shift in shifts], axis=0)


@functools.cache
def terrain() -> tuple[Grid, Grid]:
    """The ground flags, and the heights as the game stores them."""
    plateau, lowland, ramp = map(_cells_in, (_PLATEAU, _LOWLAND, _RAMP))
    slope = np.interp(
        np.indices(ramp.shape).sum(axis=0) + 1, (_RAMP_TOP, _RAMP_FOOT), (_HIGH, _LOW)
    )
    height = np.select([ramp, _with_rim(plateau), _with_rim(lowland)], [slope, _HIGH, _LOW], 0)
    height = np.maximum(height, height[::-1, ::-1])
    level, ramp = (cells | cells[::-1, ::-1] for cells in ((plateau | lowland) & ~ramp, ramp))

    ground = np.full((GRID, GRID), Ground.unwalkable | Ground.unbuildable, np.uint8)
    ground[:SPAN, :SPAN] = (
        Ground.unwalkable * ~(level | ramp)
        + Ground.unbuildable * ~level
        + Ground.high * (height > (_LOW + _HIGH) / 2)
    )
    elevation = np.full_like(ground, 127)
    elevation[:SPAN, :SPAN] = 127 + 8 * height
    return ground, elevation
