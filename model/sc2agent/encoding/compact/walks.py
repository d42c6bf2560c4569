"""What the selected units would pass on their way to each neutral one, and what others will."""

import math

from sc2agent.encoding.aims import NOWHERE
from sc2agent.encoding.compact.units import HALF_SCREEN, Feature, Floats, Ints, Units
from sc2agent.unit_kinds import FOOTPRINTS, KIND_BY_TYPE
from sc2sim.jit import kernel

STRIDE = 4.5  # In world units: how far a Marine walks in four steps.
REACH = 1.8  # A unit this near to a walk is on the way.

Vector = tuple[float, float]


def describe_walks(units: Units, aims: Ints, screen: tuple[int, int]) -> None:
    """Fills in the features from `passed` to `claimed`. A structure is on nobody's way."""
    _describe(units.types, units.features, units.counts, aims, *screen)


@kernel
def distance_to_walk(point: Vector, goal: Vector) -> float:
    """From a point to the first stride toward a goal. Both are measured from the walker."""
    length = max(math.sqrt(goal[0] ** 2 + goal[1] ** 2), 0.1)
    x, y = goal[0] / length, goal[1] / length
    along = min(max(point[0] * x + point[1] * y, 0.0), length, STRIDE)
    return math.sqrt((point[0] - along * x) ** 2 + (point[1] - along * y) ** 2)


@kernel
def _describe(
    types: Ints, units: Floats, counts: Ints, aims: Ints, width: int, height: int
) -> None:
    for row in range(len(units)):
        present, other = units[row, : counts[row]], -1
        for slot, unit in enumerate(present):
            if unit[Feature.own] > unit[Feature.selected]:
                other = slot
        aim = (2 * aims[row, 0] + 1) / width - 1, (2 * aims[row, 1] + 1) / height - 1
        for slot, unit in enumerate(present):
            if _lies_about(unit, types[row, slot]) and other >= 0:
                offset = _offset(unit[Feature.x], unit[Feature.y], present[other])
                unit[Feature.from_others] = math.sqrt(offset[0] ** 2 + offset[1] ** 2) / 6
                if aims[row, 0] != NOWHERE:
                    goal = _offset(aim[0], aim[1], present[other])
                    unit[Feature.claimed] = distance_to_walk(offset, goal) < REACH
        for slot, unit in enumerate(present):
            if _lies_about(unit, types[row, slot]):
                _count_passed(unit, present, types[row])


@kernel
def _count_passed(goal: Floats, units: Floats, types: Ints) -> None:
    for slot, unit in enumerate(units):
        if _lies_about(unit, types[slot]) and (
            distance_to_walk(_from_focus(unit), _from_focus(goal)) < REACH
        ):
            goal[Feature.passed] += 0.5
            goal[Feature.passed_unclaimed] += 0.5 * (1 - unit[Feature.claimed])
            goal[Feature.passed_from_others] += unit[Feature.from_others] / 3


@kernel
def _lies_about(unit: Floats, type: int) -> bool:
    return unit[Feature.neutral] > 0 and FOOTPRINTS[KIND_BY_TYPE[type], 0] == 0


@kernel
def _offset(x: float, y: float, origin: Floats) -> Vector:
    return HALF_SCREEN * (x - origin[Feature.x]), HALF_SCREEN * (y - origin[Feature.y])


@kernel
def _from_focus(unit: Floats) -> Vector:
    return unit[Feature.offset_x] * HALF_SCREEN / 2, unit[Feature.offset_y] * HALF_SCREEN / 2
