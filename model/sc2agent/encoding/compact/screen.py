"""Describes the ground on the screen, cell by cell."""

import math
from enum import IntEnum

import numpy as np

from sc2agent.encoding.compact.grid import CELL_X, CELL_Y, CELLS, GRID, SPOTS
from sc2agent.encoding.compact.room import SIZES, Room
from sc2agent.encoding.compact.units import Feature, Floats, Ints, Units
from sc2sim.jit import kernel


class ScreenCell(IntEnum):
    own = 0
    enemy = 1
    neutral = 2
    from_focus = 3
    from_enemy = 4
    too_tight_for_small = 5  # At every spot, for the first of `room.SIZES`.
    too_tight_for_medium = 6
    too_tight_for_large = 7


def describe_screen(units: Units, room: Room) -> Floats:
    """[B, ScreenCell, CELLS]"""
    cells = np.zeros((len(room), len(ScreenCell), CELLS), np.float32)
    _describe_screen(units.features, units.counts, units.focus, room, cells)
    return cells


@kernel
def _describe_screen(units: Floats, counts: Ints, focus: Floats, room: Room, out: Floats) -> None:
    for row in range(len(units)):
        cells = out[row]
        from_enemy = cells[ScreenCell.from_enemy]
        from_enemy[:] = 2
        for cell in range(CELLS):
            cells[ScreenCell.from_focus, cell] = _distance(cell, focus[row, 0], focus[row, 1])
            for size in range(_most(room[row, cell]), len(SIZES)):
                cells[ScreenCell.too_tight_for_small + size, cell] = 1
        for unit in units[row, : counts[row]]:
            x, y = unit[Feature.x], unit[Feature.y]
            here = _index(y) * GRID + _index(x)
            for side in range(3):  # Both enums list own, enemy and neutral in that order.
                cells[side, here] = max(cells[side, here], unit[Feature.own + side])
            if unit[Feature.enemy]:
                for cell in range(CELLS):
                    from_enemy[cell] = min(from_enemy[cell], _distance(cell, x, y))


@kernel
def _most(spots: Room) -> int:
    most = spots[0]
    for spot in range(SPOTS):
        most = max(most, spots[spot])
    return int(most)


@kernel
def _distance(cell: int, x: float, y: float) -> float:
    dx, dy = CELL_X[cell] - x, CELL_Y[cell] - y
    return 2 * math.sqrt(dx * dx + dy * dy)


@kernel
def _index(position: float) -> int:
    return min(max(int((position + 1) * GRID / 2), 0), GRID - 1)
