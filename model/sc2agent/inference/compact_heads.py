"""Draws `compact`'s choices, row by row. Choices that an action doesn't use stay 0."""

import math
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sc2agent.encoding.arguments import (
    BASE,
    DIGIT_ARGUMENTS,
    DIGIT_PLACES,
    TAKES,
    TAKES_DIGIT,
    digit_options,
)
from sc2agent.encoding.compact.encoding import CompactEncoding
from sc2agent.encoding.compact.grid import CELL_X, CELL_Y, CELLS, GRID, SIDE, SPOTS, SUBGRID
from sc2agent.encoding.compact.queries import DISTANCE_GAIN, FEATURE_GAIN, KEY_WIDTH, QUERY_PARTS
from sc2agent.encoding.compact.room import SIZES, Room
from sc2agent.encoding.compact.top_units import MOST_SLOTS
from sc2agent.encoding.compact.units import Floats, Ints
from sc2agent.encoding.encoding import MASKED, Inputs
from sc2sim.actions import POINT_ARGUMENTS, Action
from sc2sim.jit import kernel

# Where each point's query begins in a row of them all, and then where the digits' logits do.
_STARTS = np.cumsum([0, *(sum(QUERY_PARTS[point].values()) for point in POINT_ARGUMENTS)])
# In an action and in its choices alike: the function, two columns for each point, and the rest.
_REST = 1 + 2 * len(POINT_ARGUMENTS)
_SAMPLE = -1.0  # In place of an epsilon.


class _Point(IntEnum):
    """The POINT_ARGUMENTS."""

    screen = 0
    minimap = 1
    screen2 = 2


class _Scene(NamedTuple):
    """The units' keys, and then the inputs of these names."""

    keys: Floats
    key_ends: NDArray[np.int64]  # [B]: where each row's keys end.
    counts: Ints
    prior: Floats
    pixels: Ints
    room: Room
    screen_cells: Floats
    minimap_cells: Floats
    landmarks: Floats


class _Tables(NamedTuple):
    spots_by_cell: Floats  # [point, CELLS, SPOTS]
    pixels: Ints  # [point, (x, y), SIDE]: those of each column and line of spots.
    digit_options: NDArray[np.int64]


class _Draws(NamedTuple):
    """What choosing takes, and what it fills in."""

    uniforms: Floats
    epsilon: float
    choices: Ints
    log_mu: Floats


class Heads:
    def __init__(self, encoding: CompactEncoding, arrays: Mapping[str, Floats]) -> None:
        layers = [*(f"{point}/queries" for point in POINT_ARGUMENTS), "choices/logits"]
        self._kernel = np.hstack([arrays[f"{layer}/kernel"] for layer in layers])
        self._bias = np.hstack([arrays[f"{layer}/bias"] for layer in layers])
        last_pixels = np.array([encoding.size_of(point) for point in POINT_ARGUMENTS], "f4") - 1
        pixels = np.arange(SIDE, dtype="f4") / (SIDE - 1) * last_pixels[..., None]
        self._tables = _Tables(
            np.stack([arrays[f"{point}/spots_by_cell"] for point in POINT_ARGUMENTS]),
            np.round(pixels).astype(np.int32),
            digit_options(encoding.spec.queued),
        )

    def choose(
        self, context: Floats, inputs: Inputs, keys: Floats, functions: Ints, draws: _Draws
    ) -> Ints:
        """[B, Action], given the function of each row."""
        actions = np.zeros((len(context), len(Action)), np.int32)
        actions[:, Action.function] = functions
        queries, logits = context @ self._kernel + self._bias, np.empty(CELLS + MOST_SLOTS, "f4")
        _choose_arguments(queries, _scene(inputs, keys), self._tables, draws, logits, actions)
        return actions

    def point_probs(self, context: Floats, inputs: Inputs, keys: Floats) -> dict[str, Floats]:
        queries, scene, probs = context @ self._kernel + self._bias, _scene(inputs, keys), {}
        for point, name in enumerate(POINT_ARGUMENTS):
            logits = np.full((len(context), CELLS + scene.prior.shape[1]), MASKED, np.float32)
            for row, out in enumerate(logits):
                _score_targets(point, queries[row, _STARTS[point] :], scene, row, out)
            mass = np.exp(logits - logits.max(axis=1, keepdims=True))
            probs[name] = mass / mass.sum(axis=1, keepdims=True)
        return probs


def choose_slots(logits: Floats, uniforms: Floats, epsilon: float | None) -> _Draws:
    """Makes the first choice of each row: its function's slot in the repertoire."""
    draws = _Draws(
        uniforms,
        _SAMPLE if epsilon is None else float(epsilon),
        np.zeros((len(logits), _REST + len(DIGIT_PLACES)), np.int32),
        np.zeros(len(logits), np.float32),
    )
    _choose_slots(logits, draws)
    return draws


def _scene(inputs: Inputs, keys: Floats) -> _Scene:
    arrays: list[Any] = [inputs[name] for name in _Scene._fields[2:]]
    return _Scene(keys, inputs["counts"].cumsum(), *arrays)


@kernel
def _choose_slots(logits: Floats, draws: _Draws) -> None:
    for row in range(len(logits)):
        _draw(logits[row], draws, row, 0)


@kernel
def _choose_arguments(
    queries: Floats, scene: _Scene, tables: _Tables, draws: _Draws, logits: Floats, actions: Ints
) -> None:
    for row, action in enumerate(actions):
        for point in range(len(tables.pixels)):
            if TAKES[action[Action.function], point]:
                query, column = queries[row, _STARTS[point] :], 1 + 2 * point
                options = _score_targets(point, query, scene, row, logits)
                target = _draw(logits[:options], draws, row, column)
                if target >= CELLS:
                    action[column] = scene.pixels[row, target - CELLS, 0]
                    action[column + 1] = scene.pixels[row, target - CELLS, 1]
                else:
                    _score_spots(point, query, scene, row, target, tables.spots_by_cell, logits)
                    x, y = _lattice(target, _draw(logits[:SPOTS], draws, row, column + 1))
                    action[column] = tables.pixels[point, 0, x]
                    action[column + 1] = tables.pixels[point, 1, y]
        for digit, options in enumerate(tables.digit_options):
            if TAKES_DIGIT[action[Action.function], digit]:
                first = _STARTS[-1] + digit * BASE
                value = _draw(queries[row, first : first + options], draws, row, _REST + digit)
                action[_REST + DIGIT_ARGUMENTS[digit]] += value * DIGIT_PLACES[digit]


@kernel
def _score_targets(point: int, query: Floats, scene: _Scene, row: int, logits: Floats) -> int:
    """Fills in the logits of the cells, and then of any units. Returns how many there are."""
    cells = scene.minimap_cells[row] if point == _Point.minimap else scene.screen_cells[row]
    for cell in range(CELLS):
        logits[cell] = query[cell]
    for feature in range(len(cells)):
        weight = np.float32(FEATURE_GAIN * query[CELLS + feature])
        for cell in range(CELLS):
            logits[cell] += weight * cells[feature, cell]
    rest = query[CELLS + len(cells) + SPOTS :]
    if point == _Point.minimap:
        for cell in range(CELLS):
            logits[cell] += _pull(rest, scene.landmarks[row], CELL_X[cell], CELL_Y[cell])
    if point != _Point.screen:
        return CELLS
    for slot in range(scene.counts[row]):
        key, match = scene.keys[scene.key_ends[row] - scene.counts[row] + slot], np.float32(0)
        for i in range(KEY_WIDTH):
            match += key[i] * rest[i]
        logits[CELLS + slot] = match + math.log(CELLS * scene.prior[row, slot])
    return CELLS + scene.counts[row]


@kernel
def _score_spots(
    point: int, query: Floats, scene: _Scene, row: int, cell: int, by_cell: Floats, logits: Floats
) -> None:
    cells = scene.minimap_cells if point == _Point.minimap else scene.screen_cells
    spots = query[CELLS + cells.shape[1] :]
    rest = spots[SPOTS:]
    for spot in range(SPOTS):
        logits[spot] = spots[spot] + by_cell[point, cell, spot]
        if point == _Point.minimap:
            x, y = _lattice(cell, spot)
            across = 2 / (SIDE - 1)
            logits[spot] += _pull(rest, scene.landmarks[row], x * across - 1, y * across - 1)
        elif point == _Point.screen:
            for too_large in range(scene.room[row, cell, spot], len(SIZES)):
                logits[spot] += FEATURE_GAIN * rest[KEY_WIDTH + too_large]


@kernel
def _pull(query: Floats, landmarks: Floats, x: float, y: float) -> float:
    total = 0.0
    for i in range(len(landmarks)):
        if landmarks[i, 2]:
            dx, dy = x - landmarks[i, 0], y - landmarks[i, 1]
            total += query[i] * math.sqrt(dx * dx + dy * dy)
    return -DISTANCE_GAIN * total


@kernel
def _lattice(cell: int, spot: int) -> tuple[int, int]:
    return cell % GRID * SUBGRID + spot % SUBGRID, cell // GRID * SUBGRID + spot // SUBGRID


@kernel
def _draw(logits: Floats, draws: _Draws, row: int, column: int) -> int:
    """Makes one choice and records it. It turns `logits` into the options' masses."""
    likeliest = allowed = 0
    for option, logit in enumerate(logits):
        allowed += logit > MASKED / 2
        if logit > logits[likeliest]:
            likeliest = option
    highest, total = logits[likeliest], 0.0
    for option, logit in enumerate(logits):
        if logit - highest < MASKED / 2:
            logits[option] = 0
        elif draws.epsilon == _SAMPLE:
            logits[option] = math.exp(logit - highest)
        else:
            greedy = (1 - draws.epsilon) * (option == likeliest)
            logits[option] = greedy + draws.epsilon / max(allowed, 1)
        total += logits[option]
    chosen, left = likeliest, draws.uniforms[row, column] * total
    for option, mass in enumerate(logits):
        if mass > 0 and left >= 0:
            chosen, left = option, left - mass
    draws.choices[row, column] = chosen
    draws.log_mu[row] += math.log(logits[chosen] / total)
    return chosen
