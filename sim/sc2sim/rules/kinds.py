"""The names of the units and abilities, which index their tables."""

from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray


class Race(IntEnum):
    """Numbered as in the protocol."""

    none = 0
    terran = 1
    zerg = 2
    protoss = 3
    random = 4


class Kind(IntEnum):
    """Unit types, in the order in which the selection panel lists them, and then upgrades."""

    none = 0
    marine = auto()
    marauder = auto()
    hellion = auto()
    stalker = auto()
    zealot = auto()
    queen = auto()
    zergling = auto()
    baneling = auto()
    roach = auto()
    overlord = auto()
    scv = auto()
    probe = auto()
    drone = auto()
    mule = auto()
    larva = auto()
    egg = auto()
    baneling_cocoon = auto()

    orbital_command = auto()
    command_center = auto()
    supply_depot = auto()
    barracks = auto()
    factory = auto()
    tech_lab = auto()
    barracks_reactor = auto()
    factory_reactor = auto()
    refinery = auto()

    nexus = auto()
    pylon = auto()
    gateway = auto()
    cybernetics_core = auto()
    forge = auto()
    photon_cannon = auto()
    assimilator = auto()

    hatchery = auto()
    spawning_pool = auto()
    roach_warren = auto()
    baneling_nest = auto()
    spine_crawler = auto()
    extractor = auto()

    mineral_field = auto()
    small_mineral_field = auto()
    geyser = auto()
    rocks = auto()
    beacon = auto()
    shard = auto()

    stimpack = auto()
    combat_shield = auto()

    @property
    def written(self) -> str:
        """As the game and a scenario write it."""
        is_acronym = self in (Kind.scv, Kind.mule)
        return self.name.upper() if is_acronym else self.name.title().replace("_", "")


class Ability(IntEnum):
    """What a unit can be told to do. After these comes one that makes each kind: `MAKE + kind`."""

    none = 0
    smart = auto()
    stop = auto()
    move = auto()
    patrol = auto()
    hold = auto()
    attack = auto()
    gather = auto()
    return_cargo = auto()
    repair = auto()
    halt = auto()
    rally_units = auto()
    rally_workers = auto()
    cancel_last = auto()
    cancel_construction = auto()
    stim = auto()
    stim_marauder = auto()
    call_down_mule = auto()
    chrono_boost = auto()
    inject_larva = auto()


class Buff(IntEnum):
    """Named and numbered as in the protocol."""

    none = 0
    QueenSpawnLarvaTimer = 11
    StimpackMarauder = 24
    Stimpack = 27
    CarryMineralFieldMinerals = 271
    CarryHarvestableVespeneGeyserGas = 273
    CarryHarvestableVespeneGeyserGasProtoss = 274
    CarryHarvestableVespeneGeyserGasZerg = 275
    ChronoBoostEnergyCost = 281


KIND_COUNT = len(Kind)
MAKE = len(Ability)
ABILITY_COUNT = MAKE + KIND_COUNT

#: For each ability, 1 if it is among them.
Card = NDArray[np.uint8]


def card(*abilities: int) -> Card:
    """A command card."""
    return np.isin(np.arange(ABILITY_COUNT), abilities).astype(np.uint8)
