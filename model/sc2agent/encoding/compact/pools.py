"""Groups the units that have a slot: for pooling their keys, and for the prior of a click."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sc2agent.encoding.compact.units import Feature, Floats, Ints, Units
from sc2sim.jit import kernel


class Pool(IntEnum):
    selected = 0
    own = 1
    other = 2
    nearest = 3


class Pools(NamedTuple):
    members: NDArray[np.bool_]  # [B, slots, Pool]
    sizes: Floats  # [B, Pool], on a log scale.
    #: [B, Pool]. They make a sum of keys something between a sum and a mean.
    gains: Floats
    #: [B, slots]: each unit's share of its side, ours or the others'. The ground's mass is 1 too.
    prior: Floats


def find_pools(units: Units) -> Pools:
    rows, slots = units.types.shape
    members = np.zeros((rows, slots, len(Pool)), np.bool_)
    sizes, prior = np.zeros((rows, len(Pool)), np.float32), np.zeros((rows, slots), np.float32)
    _find(units.features, units.counts, members, sizes, prior)
    gains = np.divide(0.5, np.sqrt(np.maximum(sizes, 1)))
    return Pools(members, np.divide(np.log1p(sizes), 2), gains, prior)


@kernel
def _find(
    units: Floats, counts: Ints, members: NDArray[np.bool_], sizes: Floats, prior: Floats
) -> None:
    for row in range(len(units)):
        for slot in range(counts[row]):
            unit, is_in = units[row, slot], members[row, slot]
            is_in[Pool.selected] = unit[Feature.selected] > 0
            is_in[Pool.own], is_in[Pool.other] = unit[Feature.own] > 0, unit[Feature.own] == 0
            is_in[Pool.nearest] = unit[Feature.nearest] > 0
            for pool in range(len(is_in)):
                sizes[row, pool] += is_in[pool]
        for slot in range(counts[row]):
            side = Pool.own if members[row, slot, Pool.own] else Pool.other
            prior[row, slot] = 1 / sizes[row, side]
