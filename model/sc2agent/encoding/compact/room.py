"""How large a structure has room at each spot of the screen, going by the units on it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from sc2agent.encoding.compact.grid import CELLS, GRID, SIDE, SPOTS, SUBGRID
from sc2agent.encoding.compact.units import HALF_SCREEN, Feature, Floats, Ints, Units
from sc2agent.unit_kinds import FOOTPRINTS
from sc2sim.jit import kernel

#: Half the sides of a Supply Depot, a Barracks and a Command Center, in world units.
SIZES = (1.0, 1.5, 2.5)
# A structure snaps to whole cells, which forgives half of one, less half a pixel.
_GAPS = np.array(SIZES, np.float32) - 0.29

Room = NDArray[np.uint8]


def find_room(units: Units, screen: tuple[int, int]) -> Room:
    """[B, CELLS, SPOTS]: how many of the SIZES fit."""
    rows = len(units.counts)
    room = np.full((rows, SIDE, SIDE), len(SIZES), np.uint8)
    _find(units.types, units.features, units.counts, *_geometry(screen), room)
    # The SUBGRID spots across one cell move as one number.
    by_cell = room.view(f"u{SUBGRID}").reshape(rows, GRID, SUBGRID, GRID).swapaxes(2, 3).copy()
    return by_cell.view(np.uint8).reshape(rows, CELLS, SPOTS)


@cache
def _geometry(screen: tuple[int, int]) -> tuple[Floats, Floats]:
    """In world units from the middle: the screen's edges [(x, y)], and its spots [(x, y), SIDE]."""
    pixels = np.array(screen)[:, None]
    edges = HALF_SCREEN * pixels / min(screen)
    spots = (2 * np.round(np.linspace(0, 1, SIDE) * (pixels - 1)) + 1) / pixels - 1
    return edges[:, 0].astype(np.float32), (edges * spots).astype(np.float32)


@kernel
def _find(
    types: Ints, units: Floats, counts: Ints, edges: Floats, spots: Floats, room: Room
) -> None:
    for row in range(len(units)):
        for slot in range(counts[row]):
            unit, footprint = units[row, slot], FOOTPRINTS[types[row, slot]]
            if footprint[0]:
                x, y = unit[Feature.x] * edges[0], unit[Feature.y] * edges[1]
                _stamp(x, y, footprint, spots, room[row])


@kernel
def _stamp(x: float, y: float, footprint: Floats, spots: Floats, room: Room) -> None:
    half_width, half_height = footprint[0], footprint[1]
    for line in range(SIDE):
        down = abs(spots[1, line] - y) - half_height
        if down < _GAPS[2]:
            for column in range(SIDE):
                gap = max(abs(spots[0, column] - x) - half_width, down)
                fit = np.uint8(gap >= _GAPS[0]) + (gap >= _GAPS[1]) + (gap >= _GAPS[2])
                room[line, column] = min(room[line, column], np.uint8(fit))
