"""Describes a walk from the focus to each neutral unit that is no structure."""

import numpy as np

from sc2agent.encoding.aims import NOWHERE
from sc2agent.encoding.compact.units import HALF_SCREEN, Feature, Floats, Ints, Units
from sc2agent.encoding.walks import MOST_THINGS, Point, Walk, survey
from sc2agent.unit_kinds import FOOTPRINTS
from sc2sim.jit import kernel

_SCALES = np.array([1 / 6, 1, 1 / 2, 1 / 16, 1 / 2, 1 / 16, 1 / 4], np.float32)  # By Walk.


def describe_pickups(units: Units, aims: Ints, screen: tuple[int, int]) -> None:
    """Fills in the features from `Feature.walk` on."""
    things, figures = (np.empty((MOST_THINGS, width), np.float32) for width in (2, len(Walk)))
    _describe(units.types, units.features, units.focus, aims, *screen, things, figures)


@kernel
def _describe(
    types: Ints,
    units: Floats,
    focus: Floats,
    aims: Ints,
    width: int,
    height: int,
    things: Floats,
    figures: Floats,
) -> None:
    for row in range(len(units)):
        walker = other = _in_world(focus[row, 0], focus[row, 1])
        count = 0
        for slot, unit in enumerate(units[row]):
            if _is_pickup(unit, types[row, slot]):
                things[count, 0], things[count, 1] = _in_world(unit[Feature.x], unit[Feature.y])
                count += 1
            elif unit[Feature.own] > unit[Feature.selected]:
                other = _in_world(unit[Feature.x], unit[Feature.y])
        if count < 2:  # There is nothing to choose.
            continue
        aim = _in_world((2 * aims[row, 0] + 1) / width - 1, (2 * aims[row, 1] + 1) / height - 1)
        survey(things[:count], walker, other, other if aims[row, 0] == NOWHERE else aim, figures)
        count = 0
        for slot, unit in enumerate(units[row]):
            if _is_pickup(unit, types[row, slot]):
                for figure, scale in enumerate(_SCALES):
                    unit[Feature.walk + figure] = scale * figures[count, figure]
                count += 1


@kernel
def _is_pickup(unit: Floats, type: int) -> bool:
    return unit[Feature.neutral] > 0 and FOOTPRINTS[type, 0] == 0


@kernel
def _in_world(x: float, y: float) -> Point:
    return HALF_SCREEN * x, HALF_SCREEN * y
