"""Counts our units on screen by kind and state. A pooled mean can't tell that one of them idles."""

from enum import IntEnum

import numpy as np

from sc2agent.encoding.compact.units import Feature, Floats, Ints, Units
from sc2agent.unit_kinds import KIND_BY_TYPE, KINDS
from sc2sim.interface import Observation, Unit
from sc2sim.jit import kernel

_STRUCTURES = ("CommandCenter", "SupplyDepot", "Barracks", "Refinery", "TechLab")
_COUNTED = np.array([KINDS.index(kind) for kind in (*_STRUCTURES, "SCV", "Marine", "Marauder")])
# pysc2's raw functions that build the first four. A builder shows one before there is a site.
_BUILD_ORDERS = np.array([187, 222, 185, 214])


class Tally(IntEnum):
    finished = 0
    unfinished = 1
    idle = 2
    idle_and_selected = 3


# Columns: where each kind's tallies begin, or -1, and where the builders' counts do.
_FIRST_TALLY = np.full(len(KINDS), -1)
_FIRST_TALLY[_COUNTED] = len(Tally) * np.arange(len(_COUNTED))
_BUILDERS = len(Tally) * len(_COUNTED)


def count_units(observation: Observation, everyone: Units) -> Floats:
    """[B, counts], with the number of enemies last."""
    counts = np.zeros((len(everyone.counts), _BUILDERS + len(_BUILD_ORDERS) + 1), np.float32)
    _count(observation.units, everyone.types, everyone.counts, everyone.features, counts)
    return np.sqrt(counts / 4)


@kernel
def _count(seen: Ints, types: Ints, counts: Ints, units: Floats, out: Floats) -> None:
    for row in range(len(units)):
        for slot in range(counts[row]):
            unit, first = units[row, slot], _FIRST_TALLY[KIND_BY_TYPE[types[row, slot]]]
            if unit[Feature.own] and first >= 0:
                _tally(unit, out[row, first:])
            if unit[Feature.working]:
                for index, order in enumerate(_BUILD_ORDERS):
                    out[row, _BUILDERS + index] += seen[row, slot, Unit.order_id_0] == order
            out[row, -1] += unit[Feature.enemy]


@kernel
def _tally(unit: Floats, out: Floats) -> None:
    if unit[Feature.unbuilt]:
        out[Tally.unfinished] += 1
    else:
        out[Tally.finished] += 1
        out[Tally.idle] += unit[Feature.idle]
        out[Tally.idle_and_selected] += unit[Feature.idle] * unit[Feature.selected]
