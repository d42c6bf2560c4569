"""The geometry of picking things up: what a walk toward each would pass, and what it would leave.

Distances are in world units. `compact` reads these figures, and so does a teacher.
"""

import math
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from sc2sim.jit import kernel

STRIDE = 4.5  # How far a Marine walks in four steps. A walk is no longer.
MOST_THINGS = 32
_REACH = 1.8  # A thing this near to a walk is passed.
_NEIGHBOURLY = 2.0  # Things this near to each other take no extra walking.

Floats = NDArray[np.float32]
Point = tuple[float, float]


class Walk(IntEnum):
    """The figures of a walk toward one thing. Another unit is walking too."""

    apart = 0  # The thing's distance from where that one will be.
    claimed = auto()  # Whether that one passes it anyway. The figures below leave such things out.
    passed = auto()
    passed_apart = auto()  # The sum of their `apart`.
    passed_next = auto()  # The most that a second walk could pass.
    #: Over the things that are left, the sum of the distances to the nearer walker. This and the
    #: next are counted from their least over all walks.
    remoteness = auto()
    scatter = auto()  # The same for the distances to their two nearest neighbours.


@kernel
def survey(things: Floats, walker: Point, other: Point, their_goal: Point, out: Floats) -> None:
    """From `things` [n, (x, y)], fills in `out` [n, Walk]. A set of things is a number's bits."""
    there = _toward(other, their_goal, STRIDE / 2)
    free = (1 << len(things)) - 1
    free ^= _passed(things, free, other, there)
    for index in range(len(things)):
        out[index, Walk.apart] = _distance(_place(things, index), there)
        out[index, Walk.claimed] = not free >> index & 1
    for index in range(len(things)):
        end = _toward(walker, _place(things, index), STRIDE)
        passed = _passed(things, free, walker, end)
        out[index, Walk.passed :] = 0
        for each in range(len(things)):
            out[index, Walk.passed] += passed >> each & 1
            out[index, Walk.passed_apart] += (passed >> each & 1) * out[each, Walk.apart]
        _survey_rest(things, free ^ passed, end, there, out[index])
    for figure in (Walk.remoteness, Walk.scatter):
        least = math.inf
        for index in range(len(things)):
            least = min(least, out[index, figure])
        for index in range(len(things)):
            out[index, figure] -= least


@kernel
def _survey_rest(things: Floats, left: int, here: Point, there: Point, out: Floats) -> None:
    for index in range(len(things)):
        if left >> index & 1:
            place = _place(things, index)
            passed, count = _passed(things, left, here, _toward(here, place, STRIDE)), 0
            first = second = min(_distance(place, here), _distance(place, there))
            out[Walk.remoteness] += first
            for each in range(len(things)):
                count += passed >> each & 1
                if left >> each & 1 and each != index:
                    span = _distance(place, _place(things, each))
                    first, second = min(first, span), min(second, max(first, span))
            out[Walk.passed_next] = max(out[Walk.passed_next], count)
            out[Walk.scatter] += max(first - _NEIGHBOURLY, 0) + max(second - _NEIGHBOURLY, 0) / 1.5


@kernel
def _passed(things: Floats, among: int, start: Point, end: Point) -> int:
    dx, dy, passed = end[0] - start[0], end[1] - start[1], 0
    inverse = 1 / max(dx * dx + dy * dy, 1e-6)
    for index in range(len(things)):
        x, y = things[index, 0] - start[0], things[index, 1] - start[1]
        along = min(max((x * dx + y * dy) * inverse, 0.0), 1.0)
        passed |= int((x - along * dx) ** 2 + (y - along * dy) ** 2 < _REACH**2) << index
    return passed & among


@kernel
def _toward(start: Point, goal: Point, length: float) -> Point:
    share = length / max(_distance(start, goal), length)
    return start[0] + share * (goal[0] - start[0]), start[1] + share * (goal[1] - start[1])


@kernel
def _place(things: Floats, index: int) -> Point:
    return np.float64(things[index, 0]), np.float64(things[index, 1])


@kernel
def _distance(one: Point, other: Point) -> float:
    return math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2)
