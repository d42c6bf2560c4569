"""Describes the minimap: what each cell holds, and where a few landmarks are."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sc2agent.encoding.aims import NOWHERE
from sc2agent.encoding.compact.grid import CELLS, GRID
from sc2agent.encoding.compact.units import Floats, Ints
from sc2sim.interface import Alliance
from sc2sim.jit import kernel

MINIMAP_LAYERS = ("visibility_map", "camera", "player_relative", "pathable")
_VISIBILITY, _CAMERA, _SIDE, _PATHABLE = range(len(MINIMAP_LAYERS))
_UNEXPLORED, _VISIBLE = 0, 2

Layers = NDArray[np.int16]


class MinimapCell(IntEnum):
    """The three sides are flags, and the rest are shares of the cell."""

    own = 0
    enemy = 1
    neutral = 2
    visible = 3
    unexplored = 4  # Only ground that can be walked on, since the rest may stay dark for ever.
    camera = 5


class _Band(IntEnum):
    """A band of lines, summed by column. The last is the sum of the camera's pixels' heights."""

    visible = 0
    unexplored = 1
    camera = 2
    camera_y = 3


class Landmark(IntEnum):
    own = 0  # The centre of our units.
    camera = 1
    aim = 2
    enemy = 3  # The nearest to `own`, as is the next.
    unexplored = 4


@dataclass(frozen=True)
class Minimap:
    cells: Floats  # [B, MinimapCell, CELLS]
    landmarks: Floats  # [B, Landmark, (x, y, 1)], from -1 to 1. All 0 where there is none.
    #: [B, 2 + 4 * Landmark]: where our units are, and where each landmark lies from there.
    bearings: Floats


class _Scale(NamedTuple):
    columns: Ints
    lines: Ints


def describe_minimap(minimaps: Layers, aims: Ints) -> Minimap:
    described = Minimap(
        np.zeros((len(minimaps), len(MinimapCell), CELLS), np.float32),
        np.zeros((len(minimaps), len(Landmark), 3), np.float32),
        np.zeros((len(minimaps), 2 + 4 * len(Landmark)), np.float32),
    )
    _, _, height, width = minimaps.shape
    band = np.zeros((len(_Band), width), np.int16)
    scale = _Scale(_spans(width), _spans(height))
    _describe(minimaps, aims, scale, band, described.cells, described.landmarks)
    _take_bearings(described.landmarks, described.bearings)
    return described


@cache
def _spans(pixels: int) -> Ints:
    """[GRID, (first, end)]: the pixels that each cell covers along one axis, at least one."""
    edges = np.arange(GRID + 1, dtype=np.int32) * pixels // GRID
    return np.stack([edges[:-1], np.maximum(edges[1:], edges[:-1] + 1)], axis=1)


@kernel
def _describe(
    minimaps: Layers, aims: Ints, scale: _Scale, band: Layers, cells: Floats, landmarks: Floats
) -> None:
    for row in range(len(minimaps)):  # Iterating would hide from numba that each is contiguous.
        minimap, found = minimaps[row], landmarks[row]
        if row and _has_same_ground(minimap, minimaps[row - 1]):  # As on any map without fog.
            for feature in range(MinimapCell.visible, MinimapCell.camera + 1):
                for cell in range(CELLS):
                    cells[row, feature, cell] = cells[row - 1, feature, cell]
            for i in range(3):
                found[Landmark.camera, i] = landmarks[row - 1, Landmark.camera, i]
        else:
            _describe_ground(minimap, scale, band, cells[row], found[Landmark.camera])
        _describe_sides(minimap[_SIDE], scale, cells[row], found[Landmark.own])
        own = _centre(found[Landmark.own])
        enemy = _nearest(minimap, scale, cells[row], MinimapCell.enemy, own)
        unexplored = _nearest(minimap, scale, cells[row], MinimapCell.unexplored, own)
        _mark(minimap, own, found[Landmark.own])
        _mark(minimap, (float(aims[row, 0]), float(aims[row, 1])), found[Landmark.aim])
        _mark(minimap, enemy, found[Landmark.enemy])
        _mark(minimap, unexplored, found[Landmark.unexplored])


@kernel
def _has_same_ground(minimap: Layers, other: Layers) -> bool:
    for layer in (_CAMERA, _VISIBILITY, _PATHABLE):
        ours, theirs, differences = minimap[layer].flat, other[layer].flat, np.int16(0)
        for i in range(minimap[layer].size):
            differences = np.int16(differences | ours[i] ^ theirs[i])  # Narrow, so 16 at once.
        if differences:
            return False
    return True


@kernel
def _describe_sides(sides: Layers, scale: _Scale, cells: Floats, own: Floats) -> None:
    """Flags the cells that each side is in, and adds our pixels to the sums `own`."""
    for band in range(GRID):
        for y in range(scale.lines[band, 0], scale.lines[band, 1]):
            line, anyone = sides[y], np.int16(0)
            for x in range(len(line)):
                anyone = np.int16(anyone | line[x])
            if not anyone:
                continue
            for column in range(GRID):
                for x in range(scale.columns[column, 0], scale.columns[column, 1]):
                    if line[x] == Alliance.self:
                        cells[MinimapCell.own, band * GRID + column] = 1
                        own[0], own[1], own[2] = own[0] + x, own[1] + y, own[2] + 1
                    elif line[x] == Alliance.enemy:
                        cells[MinimapCell.enemy, band * GRID + column] = 1
                    elif line[x] == Alliance.neutral:
                        cells[MinimapCell.neutral, band * GRID + column] = 1


@kernel
def _describe_ground(
    minimap: Layers, scale: _Scale, band: Layers, cells: Floats, camera: Floats
) -> None:
    for y in range(GRID):
        first, end = scale.lines[y, 0], scale.lines[y, 1]
        _sum_lines(minimap, first, end, band)
        _pool_band(band, scale.columns, end - first, y * GRID, cells)
        _add_pixels(band[_Band.camera], band[_Band.camera_y], camera)
    _mark(minimap, _centre(camera), camera)


@kernel
def _sum_lines(minimap: Layers, first: int, end: int, band: Layers) -> None:
    """Whole lines at a time vectorise, which single cells don't."""
    for i in range(band.size):
        band.flat[i] = 0
    for y in range(first, end):
        sight, camera, ground = minimap[_VISIBILITY, y], minimap[_CAMERA, y], minimap[_PATHABLE, y]
        for x in range(len(sight)):
            band[_Band.visible, x] += sight[x] == _VISIBLE
            band[_Band.unexplored, x] += (sight[x] == _UNEXPLORED) & (ground[x] > 0)
        for x in range(len(sight)):
            band[_Band.camera, x] += camera[x] > 0
            band[_Band.camera_y, x] += (camera[x] > 0) * y


@kernel
def _pool_band(band: Layers, columns: Ints, lines: int, first_cell: int, out: Floats) -> None:
    for cell in range(GRID):
        first, end = np.uint64(columns[cell, 0]), np.uint64(columns[cell, 1])
        share = 1 / (lines * (columns[cell, 1] - columns[cell, 0]))
        visible = unexplored = camera = 0
        for x in range(first, end):
            visible += band[_Band.visible, x]
            unexplored += band[_Band.unexplored, x]
            camera += band[_Band.camera, x]
        out[MinimapCell.visible, first_cell + cell] = visible * share
        out[MinimapCell.unexplored, first_cell + cell] = unexplored * share
        out[MinimapCell.camera, first_cell + cell] = camera * share


@kernel
def _add_pixels(counts: Layers, heights: Layers, sums: Floats) -> None:
    """To the sums of x and y, and the count, of some pixels."""
    sum_x = sum_y = count = 0
    for x in range(len(counts)):
        sum_x, sum_y, count = sum_x + x * counts[x], sum_y + heights[x], count + counts[x]
    sums[0] += sum_x
    sums[1] += sum_y
    sums[2] += count


@kernel
def _take_bearings(landmarks: Floats, out: Floats) -> None:
    for row in range(len(landmarks)):
        own = landmarks[row, Landmark.own]
        out[row, 0], out[row, 1] = 2 * own[0], 2 * own[1]
        for index, landmark in enumerate(landmarks[row]):
            if landmark[2]:
                dx, dy = 3 * (landmark[0] - own[0]), 3 * (landmark[1] - own[1])
                bearing = out[row, 2 + 4 * index :]
                bearing[0], bearing[1], bearing[2], bearing[3] = dx, dy, math.hypot(dx, dy), 1


@kernel
def _mark(minimap: Layers, pixel: tuple[float, float], out: Floats) -> None:
    _, height, width = minimap.shape
    if pixel[0] != NOWHERE:
        out[0], out[1], out[2] = (2 * pixel[0] + 1) / width - 1, (2 * pixel[1] + 1) / height - 1, 1


@kernel
def _centre(sums: Floats) -> tuple[float, float]:
    count = np.float64(sums[2])
    return (sums[0] / count, sums[1] / count) if count else (float(NOWHERE), float(NOWHERE))


@kernel
def _shows(minimap: Layers, feature: int, x: int, y: int) -> bool:
    if feature == MinimapCell.enemy:
        return minimap[_SIDE, y, x] == Alliance.enemy
    return (minimap[_VISIBILITY, y, x] == _UNEXPLORED) & (minimap[_PATHABLE, y, x] > 0)


@kernel
def _nearest(
    minimap: Layers, scale: _Scale, cells: Floats, feature: int, to: tuple[float, float]
) -> tuple[float, float]:
    """Of the enemy's pixels, or of the unexplored ones."""
    least, nearest = math.inf, (float(NOWHERE), float(NOWHERE))
    for cell in range(CELLS):  # A first bound, so that few cells need be searched.
        if cells[feature, cell]:
            across = _reach(to[0], scale.columns[cell % GRID])
            down = _reach(to[1], scale.lines[cell // GRID])
            least = min(least, across * across + down * down + 1)
    for cell in range(CELLS):
        if not cells[feature, cell]:
            continue
        columns, lines = scale.columns[cell % GRID], scale.lines[cell // GRID]
        if _gap(to[0], columns) ** 2 + _gap(to[1], lines) ** 2 >= least:
            continue
        for y in range(lines[0], lines[1]):
            for x in range(columns[0], columns[1]):
                apart = (x - to[0]) ** 2 + (y - to[1]) ** 2
                if apart < least and _shows(minimap, feature, x, y):
                    least, nearest = apart, (float(x), float(y))
    return nearest


@kernel
def _reach(position: float, span: Ints) -> float:
    """To the farthest of the span's pixels."""
    return max(position - span[0], span[1] - 1 - position)


@kernel
def _gap(position: float, span: Ints) -> float:
    """To the nearest of the span's pixels."""
    return max(span[0] - position, position - (span[1] - 1), 0.0)
