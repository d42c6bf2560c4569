"""Counts our units on screen by role and state. A pooled mean can't tell that one of them idles."""

from enum import IntEnum

import numpy as np

from sc2agent.encoding.compact.units import Feature, Floats, Ints, Units
from sc2agent.unit_kinds import KINDS, ROLE_BY_TYPE
from sc2sim.interface import Observation, Unit
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Kind
from sc2sim.rules.units import KIND_BY_TYPE_ID, UNIT_TYPES

_STRUCTURES = ("CommandCenter", "SupplyDepot", "Barracks", "Refinery", "TechLab")
_COUNTED = np.array([KINDS.index(kind) for kind in (*_STRUCTURES, "SCV", "Marine", "Marauder")])
_BUILT = 4  # For the first so many, it also counts builders, which are there before any site.
_BUILT_BY_ORDER = np.full(1024, -1)
for _id, _kind in KIND_BY_TYPE_ID.items():
    if ROLE_BY_TYPE[_id] in _COUNTED[:_BUILT] and _kind != Kind.orbital_command:
        _BUILT_BY_ORDER[UNIT_TYPES[_kind].recipe.raw_function] = _STRUCTURES.index(
            KINDS[ROLE_BY_TYPE[_id]]
        )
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
    counts = np.zeros((len(everyone.counts), _BUILDERS + _BUILT + 1), np.float32)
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
                    if ROLE_BY_TYPE[types[row, slot]] == kind:
                        out[row, index, 0] += 1
                        out[row, index, 1] += seen[row, slot, Unit.is_selected]


@kernel
def _count(seen: Ints, types: Ints, counts: Ints, units: Floats, out: Floats) -> None:
    for row in range(len(units)):
        for slot in range(counts[row]):
            unit, first = units[row, slot], _FIRST_TALLY[ROLE_BY_TYPE[types[row, slot]]]
            if unit[Feature.own] and first >= 0:
                _tally(unit, out[row, first:])
            built = _BUILT_BY_ORDER[min(seen[row, slot, Unit.order_id_0], len(_BUILT_BY_ORDER) - 1)]
            if unit[Feature.working] and built >= 0:
                out[row, _BUILDERS + built] += 1
            out[row, -1] += unit[Feature.enemy]


@kernel
def _tally(unit: Floats, out: Floats) -> None:
    if unit[Feature.unbuilt]:
        out[Tally.unfinished] += 1
    else:
        out[Tally.finished] += 1
        out[Tally.idle] += unit[Feature.idle]
        out[Tally.idle_and_selected] += unit[Feature.idle] * unit[Feature.selected]
