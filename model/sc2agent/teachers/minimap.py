"""Reads and clicks the minimap, in the map's own coordinates, with y up."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sc2agent.teachers.calls import press
from sc2agent.teachers.lattice import snapped
from sc2agent.teachers.scene import FAR, Scene
from sc2sim.actions import Action
from sc2sim.interface import Interface, Observation
from sc2sim.jit import kernel

LAYERS = ("visibility_map", "camera", "player_relative")
UNEXPLORED = 0

Layer = NDArray[np.int16]


class Minimap(NamedTuple):
    """A batch's layers [rows, y, x], or one seat's [y, x]."""

    visibility: Layer
    camera: Layer
    sides: Layer
    scale: float  # Pixels per world unit.
    top: float


def read_minimaps(interface: Interface, seen: Observation, map_size: tuple[int, int]) -> Minimap:
    visibility, camera, sides = (
        np.ascontiguousarray(seen.minimap[:, interface.minimap_layers.index(name)])
        for name in LAYERS
    )
    scale = min(pixels / side for pixels, side in zip(interface.minimap, map_size, strict=True))
    return Minimap(visibility, camera, sides, scale, float(map_size[1]))


@kernel
def minimap_of(batch: Minimap, row: int) -> Minimap:
    return Minimap(
        batch.visibility[row], batch.camera[row], batch.sides[row], batch.scale, batch.top
    )


@kernel
def _pixel_at(minimap: Minimap, x: float, y: float) -> tuple[int, int]:
    height, width = minimap.sides.shape
    column, row = int(x * minimap.scale), int((minimap.top - y) * minimap.scale)
    return min(max(column, 0), width - 1), min(max(row, 0), height - 1)


@kernel
def point_at(minimap: Minimap, column: float, row: float) -> tuple[float, float]:
    return (column + 0.5) / minimap.scale, minimap.top - (row + 0.5) / minimap.scale


@kernel
def visibility_at(minimap: Minimap, x: float, y: float) -> int:
    column, row = _pixel_at(minimap, x, y)
    return minimap.visibility[row, column]


@kernel
def centre_of(minimap: Minimap, layer: Layer, value: int) -> tuple[float, float]:
    """Of the pixels that have a value; with none, the top left corner."""
    count = columns = rows = 0
    for row in range(layer.shape[0]):
        for column in range(layer.shape[1]):
            hit = layer[row, column] == value
            count, columns, rows = count + hit, columns + hit * column, rows + hit * row
    return point_at(minimap, columns / max(count, 1), rows / max(count, 1))


@kernel
def count_around(minimap: Minimap, side: int, x: float, y: float, reach: float) -> int:
    """A side's pixels in a square."""
    left, top = _pixel_at(minimap, x - reach, y + reach)
    right, bottom = _pixel_at(minimap, x + reach, y - reach)
    count = 0
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            count += minimap.sides[row, column] == side
    return count


@kernel
def nearest_of(minimap: Minimap, side: int, x: float, y: float) -> tuple[float, float, float]:
    """How far a side's nearest pixel is, which is FAR with none, and where."""
    least, best_x, best_y = FAR, x, y
    for row in range(minimap.sides.shape[0]):
        for column in range(minimap.sides.shape[1]):
            if minimap.sides[row, column] == side:
                there_x, there_y = point_at(minimap, float(column), float(row))
                span = math.sqrt((there_x - x) ** 2 + (there_y - y) ** 2)
                if span < least:
                    least, best_x, best_y = span, there_x, there_y
    return least, best_x, best_y


@kernel
def click_minimap(scene: Scene, minimap: Minimap, function: int, x: float, y: float) -> bool:
    if not press(scene, function):
        return False
    height, width = minimap.sides.shape
    column, row = _pixel_at(minimap, x, y)
    scene.advice[Action.minimap_x] = snapped(column + 0.5, width)
    scene.advice[Action.minimap_y] = snapped(row + 0.5, height)
    return True
