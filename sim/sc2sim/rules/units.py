"""The table of all unit types: each race's, and those that belong to nobody."""

import numpy as np

from sc2sim.catalog import LOOPS_PER_GAME_SECOND as SECOND
from sc2sim.records import Array, Record
from sc2sim.rules.kinds import Kind, Race
from sc2sim.rules.protoss import PROTOSS
from sc2sim.rules.terran import TERRAN
from sc2sim.rules.unit_type import Trait, UnitType
from sc2sim.rules.zerg import REGENERATION, ZERG

_RESOURCE = Trait.structure | Trait.invulnerable


def _mineral_field(type_id: int, contents: int) -> UnitType:
    return UnitType(
        type_id=type_id, traits=_RESOURCE | Trait.minerals, health=10_000, radius=1.125,
        width=2, height=1, contents=contents,
        harvest_amount=5, harvest_time=2.786 * SECOND, ideal_harvesters=2,
    )  # fmt: skip


_NEUTRAL = {
    Kind.mineral_field: _mineral_field(341, contents=1800),
    Kind.small_mineral_field: _mineral_field(483, contents=900),
    Kind.geyser: UnitType(
        type_id=342, traits=_RESOURCE, health=10_000, radius=1.5, width=3, height=3, contents=2250,
    ),
    Kind.rocks: UnitType(
        type_id=472, traits=Trait.structure | Trait.armored | Trait.walkable, health=400, armor=1,
        radius=1.125, width=2, height=2,
    ),
    Kind.beacon: UnitType(
        type_id=317, traits=Trait.invulnerable | Trait.untargetable, health=25, radius=1.875,
    ),
    Kind.shard: UnitType(type_id=1680, traits=Trait.invulnerable, health=10, radius=0.5),
}  # fmt: skip


def _table() -> Array[UnitType]:
    table = UnitType.table(TERRAN | ZERG | PROTOSS | _NEUTRAL)
    for race, kinds in ((Race.terran, TERRAN), (Race.zerg, ZERG), (Race.protoss, PROTOSS)):
        for row in (table[kind] for kind in kinds):
            row.race, row.regeneration = race, REGENERATION * (race == Race.zerg)
            source = table[row.recipe.maker if row.traits & Trait.morph else Kind.none]
            for part in ("minerals", "gas", "supply"):
                price = getattr(row, part) * (1 + row.recipe.twins) - getattr(source, part)
                setattr(row.price, part, max(price, 0))
    return table


UNIT_TYPES = _table()


def kinds_with(traits: int) -> list[Kind]:
    """Those that have any of these traits."""
    return [kind for kind in Kind if UNIT_TYPES[kind].traits & traits]


UPGRADES = kinds_with(Trait.upgrade)

#: The kind that a protocol type id means.
KIND_BY_TYPE_ID = {
    int(UNIT_TYPES[kind].type_id): kind for kind in Kind if kind and kind not in UPGRADES
}
#: The same for kernels, with `Kind.none` for the others. It has room for all of the game's ids.
KIND_OF_TYPE = np.zeros(2048, np.int8)
KIND_OF_TYPE[list(KIND_BY_TYPE_ID)] = list(KIND_BY_TYPE_ID.values())


class Basics(Record):
    """The kinds that every race has one of."""

    worker: int
    town_hall: int
    supply: int
    gas_mine: int
    first_tech: int  # The structure that its first fighters need.


BASICS = Basics.table({
    Race.terran: Basics(
        worker=Kind.scv, town_hall=Kind.command_center, supply=Kind.supply_depot,
        gas_mine=Kind.refinery, first_tech=Kind.barracks,
    ),
    Race.zerg: Basics(
        worker=Kind.drone, town_hall=Kind.hatchery, supply=Kind.overlord,
        gas_mine=Kind.extractor, first_tech=Kind.spawning_pool,
    ),
    Race.protoss: Basics(
        worker=Kind.probe, town_hall=Kind.nexus, supply=Kind.pylon,
        gas_mine=Kind.assimilator, first_tech=Kind.gateway,
    ),
})  # fmt: skip
