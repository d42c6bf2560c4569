"""Counts our units on screen by kind and state. A pooled mean can't tell that one of them idles."""

from enum import IntEnum

import numpy as np

from sc2agent.networks.compact.units import Feature, Floats, Ints, Units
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


def count_units(observation: Observation, everyone: Units) -> Floats:
    """[B, counts], with the number of enemies last."""
    units = everyone.features
    tallies = np.zeros((len(units), len(_COUNTED), len(Tally)), np.float32)
    builders = np.zeros((len(units), len(_BUILD_ORDERS)), np.float32)
    _count(observation.units, everyone.types, everyone.counts, units, tallies, builders)
    enemies = units[..., Feature.enemy].sum(axis=1, keepdims=True)
    return np.sqrt(np.hstack([tallies.reshape(len(units), -1), builders, enemies], dtype="f4") / 4)


@kernel
def _count(
    seen: Ints, types: Ints, counts: Ints, units: Floats, tallies: Floats, builders: Floats
) -> None:
    for row in range(len(units)):
        for slot in range(counts[row]):
            unit = units[row, slot]
            for index, kind in enumerate(_COUNTED):
                if unit[Feature.own] and KIND_BY_TYPE[types[row, slot]] == kind:
                    _tally(unit, tallies[row, index])
            if unit[Feature.working]:
                for index, order in enumerate(_BUILD_ORDERS):
                    builders[row, index] += seen[row, slot, Unit.order_id_0] == order


@kernel
def _tally(unit: Floats, out: Floats) -> None:
    if unit[Feature.unbuilt]:
        out[Tally.unfinished] += 1
    else:
        out[Tally.finished] += 1
        out[Tally.idle] += unit[Feature.idle]
        out[Tally.idle_and_selected] += unit[Feature.idle] * unit[Feature.selected]
