"""What networks know of unit types in advance: the kinds that they count, sizes, and flight."""

import numpy as np
from numpy.typing import NDArray

from sc2sim.rules.kinds import Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import KIND_BY_TYPE_ID, KIND_OF_TYPE, UNIT_TYPES

# A kind's position is its input column, so checkpoints depend on this order.
_TYPE_IDS = {
    "unknown": (),
    "none": (0,),
    "Marine": (48,),
    "SCV": (45,),
    "Marauder": (51,),
    "Zergling": (105,),
    "Baneling": (9,),
    "Roach": (110,),
    "other worker": (104, 84),
    "CommandCenter": (18,),
    "SupplyDepot": (19, 47),
    "Barracks": (21,),
    "TechLab": (5, 37),
    "Refinery": (20,),
    "MineralField": (341, 483),
    "VespeneGeyser": (342,),
    # pysc2's own list of unit types lacks these two, the targets of the first two minigames.
    "Beacon": (317,),
    "MineralShard": (1680,),
}
KINDS = tuple(_TYPE_IDS)
UNKNOWN = KINDS.index("unknown")

#: More than the game's highest id. The last stays unknown, and stands for any id out of range.
TYPES = len(KIND_OF_TYPE)

# pysc2's `feature_units` has no such column, but a unit changes its type when it takes off.
_FLYING = {
    "terran": (11, 35, 36, 43, 44, 46, 54, 55, 56, 57, 134, 689, 734, 1913),
    "protoss": (10, 78, 79, 80, 81, 82, 85, 136, 488, 495, 496, 1911),
    "zerg": (106, 108, 112, 113, 114, 128, 129, 499, 693, 892, 893, 1912),
}
FLIES = np.isin(np.arange(TYPES), np.concatenate(list(_FLYING.values())))

KIND_BY_TYPE = np.full(TYPES, UNKNOWN, np.int8)
for _kind, _ids in enumerate(_TYPE_IDS.values()):
    KIND_BY_TYPE[list(_ids)] = _kind

# What does the same job in another race, and is counted as that kind.
_PEERS = {
    "CommandCenter": (Kind.orbital_command, Kind.nexus, Kind.hatchery),
    "SupplyDepot": (Kind.pylon, Kind.overlord),
    "Barracks": (Kind.gateway, Kind.spawning_pool),
    "TechLab": (Kind.cybernetics_core, Kind.roach_warren),
    "Refinery": (Kind.assimilator, Kind.extractor),
    "SCV": (Kind.probe, Kind.drone),
    "Marine": (Kind.zealot,),  # Stored weights know the Roach as a kind that is not counted.
    "Marauder": (Kind.stalker, Kind.queen),
}
ROLE_BY_TYPE = KIND_BY_TYPE.copy()
for _role, _kinds in _PEERS.items():
    ROLE_BY_TYPE[[UNIT_TYPES[kind].type_id for kind in _kinds]] = KINDS.index(_role)

#: [type, (x, y)]: half the sides of the ground that it blocks. A unit that steps aside has none.
FOOTPRINTS = np.zeros((TYPES, 2), np.float32)
for _id, _row in ((id, UNIT_TYPES[kind]) for id, kind in KIND_BY_TYPE_ID.items()):
    if not _row.traits & Trait.walkable:
        _forms = _TYPE_IDS[KINDS[KIND_BY_TYPE[_id]]]
        FOOTPRINTS[[_id, *_forms]] = _row.width / 2, _row.height / 2


def kinds_of(unit_types: NDArray[np.integer]) -> NDArray[np.int8]:
    """Each type's index in `KINDS`. Any integer is safe."""
    return KIND_BY_TYPE[type_rows(unit_types)]


def type_rows(unit_types: NDArray[np.integer]) -> NDArray[np.int32]:
    """Each type's row in a table by id. Any integer is safe."""
    return np.minimum(unit_types.astype(np.uint32), TYPES - 1).view(np.int32)  # Negatives wrap.


def first_embedding() -> NDArray[np.float32]:
    """[TYPES, KINDS]: each type's vector before any training, which is its kind as one-hot."""
    return np.eye(len(KINDS), dtype=np.float32)[KIND_BY_TYPE]
