"""Picks the units that get a slot, when the screen holds more than there are slots.

The network's work grows with the slots, and a twentieth SCV on its way to the minerals says little.
"""

import numpy as np

from sc2agent.encoding.compact.units import FEATURES, Feature, Units
from sc2agent.unit_kinds import KIND_BY_TYPE, KINDS, UNKNOWN
from sc2sim.rules.units import KIND_OF_TYPE, UNIT_TYPES

MOST_SLOTS = 32

_NOTABLE = np.zeros(FEATURES, np.float32)
_NOTABLE[[Feature.idle, Feature.selected, Feature.nearest, Feature.weakest]] = 2
_NOTABLE[[Feature.unbuilt, Feature.damage]] = 4
_APART = 64  # More than any two units' urgencies differ by.
# By type, from 1: its kind, or one of its own if only the simulator knows it.
_HAS_NO_KIND = (KIND_BY_TYPE == UNKNOWN) & (np.asarray(UNIT_TYPES)["race"][KIND_OF_TYPE] > 0)
_GROUPS = 1 + np.where(_HAS_NO_KIND, len(KINDS) + KIND_OF_TYPE.astype(np.int16), KIND_BY_TYPE)


def top_units(units: Units) -> Units:
    """Each side's kinds take turns to add a unit: the notable first, then the most central."""
    features = units.features
    rows, slots, _ = features.shape
    if slots <= MOST_SLOTS:
        return units
    urgency = features @ _NOTABLE - np.hypot(features[..., Feature.x], features[..., Feature.y])
    group = 2 * _GROUPS[units.types] + features[..., Feature.enemy]
    group *= np.arange(slots) < units.counts[:, None]
    row = np.arange(rows)[:, None]
    order = np.argsort(_APART * group - urgency)
    group, place = group[row, order], np.arange(slots)
    begins = np.diff(group, prepend=-1) != 0
    turn = place - np.maximum.accumulate(place * begins, axis=1)
    turn[group == 0] = slots  # The empty slots.
    kept = order[row, np.argsort(turn * slots + place)[:, :MOST_SLOTS]]
    counts = np.minimum(units.counts, MOST_SLOTS)
    return Units(
        units.types[row, kept], features[row, kept], units.pixels[row, kept], units.focus, counts
    )
