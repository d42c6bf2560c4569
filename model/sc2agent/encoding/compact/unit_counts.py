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
_PRODUCERS = np.array([KINDS.index("CommandCenter"), KINDS.index("Barracks")])
_NEARLY_DONE = 85  # Percent. It leaves a few steps to select the structure and give the next order.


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


def count_producers(observation: Observation, everyone: Units) -> Floats:
    """[B, producers * (all, selected)]: those that are about to fall idle."""
    counts = np.zeros((len(everyone.counts), len(_PRODUCERS), 2), np.float32)
    _count_producers(observation.units, everyone.types, everyone.counts, counts)
    return np.sqrt(counts).reshape(len(counts), -1)


@kernel
def is_nearly_done(unit: Ints) -> bool:
    return unit[Unit.order_length] == 1 and unit[Unit.order_progress_0] >= _NEARLY_DONE


@kernel
def _count_producers(seen: Ints, types: Ints, counts: Ints, out: Floats) -> None:
    for row in range(len(seen)):
        for slot in range(counts[row]):
            if is_nearly_done(seen[row, slot]):
                for index, kind in enumerate(_PRODUCERS):
                    if KIND_BY_TYPE[types[row, slot]] == kind:
                        out[row, index, 0] += 1
                        out[row, index, 1] += seen[row, slot, Unit.is_selected]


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
