"""Unit types and their weapons. Distances are world units, times game loops."""

from enum import IntFlag, auto

from sc2sim.catalog import LOOPS_PER_GAME_SECOND as SECOND
from sc2sim.records import Record
from sc2sim.rules.kinds import Ability, Kind, card


class Trait(IntFlag):
    light = auto()
    armored = auto()
    biological = auto()
    mechanical = auto()
    structure = auto()
    worker = auto()
    army = auto()
    minerals = auto()
    invulnerable = auto()
    untargetable = auto()
    walkable = auto()  # A structure that is in the way of building only.


class Weapon(Record):
    damage: float
    bonus: float
    bonus_against: int  # A Trait.
    range: float  # Edge to edge, as is the next.
    scan_range: float
    period: float
    damage_point: float  # From the start of an attack to the shot.
    backswing: float  # After the shot, until the unit will move of its own accord.
    missile_speed: float  # 0 hits at once.
    blast_radius: float  # Above 0, the unit attacks by exploding, which it also does when killed.
    hits_air: bool


class UnitType(Record):
    type_id: int
    traits: int
    health: float
    armor: float
    regeneration: float
    radius: float  # As the game reports and draws it.
    width: int  # A structure's footprint, in cells.
    height: int
    speed: float
    acceleration: float
    sight: int
    weapon: Weapon
    minerals: int
    gas: int
    supply: int
    supply_provided: int
    build_time: int
    made_by: int  # An Ability.
    requires: int  # A Kind that the player must own; for an add-on, attached to the producer.
    contents: int
    harvest_amount: int
    harvest_time: float
    ideal_harvesters: int
    card: int


FIGHTER_CARD = card(
    Ability.smart, Ability.stop, Ability.move, Ability.patrol, Ability.hold, Ability.attack
)
_SCV_CARD = FIGHTER_CARD | card(
    Ability.gather, Ability.return_cargo, Ability.repair, Ability.halt,
    Ability.build_command_center, Ability.build_supply_depot, Ability.build_refinery,
    Ability.build_barracks,
)  # fmt: skip
_SITE_CARD = card(Ability.cancel_construction)
_PRODUCER_CARD = _SITE_CARD | card(Ability.smart, Ability.cancel_last)

_AT_ONCE = 1000 / SECOND**2
_ZERG_REGENERATION = 0.2734 / SECOND
_BUILDING = Trait.structure | Trait.armored | Trait.mechanical
_RESOURCE = Trait.structure | Trait.invulnerable


def _mineral_field(type_id: int, contents: int) -> UnitType:
    return UnitType(
        type_id=type_id, traits=_RESOURCE | Trait.minerals, health=10_000, radius=1.125,
        width=2, height=1, contents=contents,
        harvest_amount=5, harvest_time=2.786 * SECOND, ideal_harvesters=2,
    )  # fmt: skip


UNIT_TYPES = UnitType.table({
    Kind.marine: UnitType(
        type_id=48, traits=Trait.army | Trait.light | Trait.biological, health=45, radius=0.375,
        speed=2.25 / SECOND, acceleration=_AT_ONCE, sight=9, card=FIGHTER_CARD,
        minerals=50, supply=1, build_time=400, made_by=Ability.train_marine,
        weapon=Weapon(
            damage=6, range=5, scan_range=5.5, period=0.8608 * SECOND, damage_point=0.05 * SECOND,
            backswing=0.75 * SECOND, hits_air=True,
        ),
    ),
    Kind.marauder: UnitType(
        type_id=51, traits=Trait.army | Trait.armored | Trait.biological, health=125, armor=1,
        radius=0.5625, speed=2.25 / SECOND, acceleration=_AT_ONCE, sight=10, card=FIGHTER_CARD,
        minerals=100, gas=25, supply=2, build_time=480, made_by=Ability.train_marauder,
        requires=Kind.tech_lab,
        weapon=Weapon(
            damage=10, bonus=10, bonus_against=Trait.armored, range=6, scan_range=6.5,
            period=1.5 * SECOND, missile_speed=20 / SECOND,
        ),
    ),
    Kind.zergling: UnitType(
        type_id=105, traits=Trait.army | Trait.light | Trait.biological, health=35,
        regeneration=_ZERG_REGENERATION, radius=0.375, speed=2.953125 / SECOND,
        acceleration=_AT_ONCE, sight=8, card=FIGHTER_CARD, minerals=25,
        weapon=Weapon(
            damage=5, range=0.1, scan_range=5, period=0.696 * SECOND, damage_point=0.167 * SECOND,
            backswing=0.5 * SECOND,
        ),
    ),
    Kind.baneling: UnitType(
        type_id=9, traits=Trait.army | Trait.biological, health=30,
        regeneration=_ZERG_REGENERATION, radius=0.375, speed=2.5 / SECOND,
        acceleration=_AT_ONCE, sight=8, card=FIGHTER_CARD, minerals=50, gas=25,
        weapon=Weapon(
            damage=20, bonus=15, bonus_against=Trait.light, range=0.25, scan_range=5,
            period=0.833 * SECOND, blast_radius=2.2,
        ),
    ),
    Kind.roach: UnitType(
        type_id=110, traits=Trait.army | Trait.armored | Trait.biological, health=145, armor=1,
        regeneration=_ZERG_REGENERATION, radius=0.5, speed=2.25 / SECOND, acceleration=_AT_ONCE,
        sight=9, card=FIGHTER_CARD, minerals=75, gas=25, supply=2,
        weapon=Weapon(
            damage=16, range=4, scan_range=5, period=2 * SECOND, damage_point=0.167 * SECOND,
            backswing=0.5 * SECOND, missile_speed=18.75 / SECOND,
        ),
    ),
    Kind.scv: UnitType(
        type_id=45, traits=Trait.worker | Trait.light | Trait.biological | Trait.mechanical,
        health=45, radius=0.375, speed=2.8125 / SECOND, acceleration=2.5 / SECOND**2, sight=8,
        card=_SCV_CARD, minerals=50, supply=1, build_time=272, made_by=Ability.train_scv,
        weapon=Weapon(
            damage=5, range=0.1, scan_range=5, period=1.5 * SECOND, damage_point=0.167 * SECOND,
            backswing=0.5 * SECOND,
        ),
    ),
    Kind.command_center: UnitType(
        type_id=18, traits=_BUILDING, health=1500, armor=1, radius=2.75, width=5, height=5,
        sight=11, minerals=400, supply_provided=15, build_time=1600,
        made_by=Ability.build_command_center,
        card=_PRODUCER_CARD | card(Ability.train_scv, Ability.rally_workers),
    ),
    Kind.supply_depot: UnitType(
        type_id=19, traits=_BUILDING, health=400, armor=1, radius=1.25, width=2, height=2,
        sight=9, minerals=100, supply_provided=8, build_time=480,
        made_by=Ability.build_supply_depot, card=_SITE_CARD,
    ),
    Kind.barracks: UnitType(
        type_id=21, traits=_BUILDING, health=1000, armor=1, radius=1.8125, width=3, height=3,
        sight=9, minerals=150, build_time=1040, made_by=Ability.build_barracks,
        requires=Kind.supply_depot,
        card=_PRODUCER_CARD | card(
            Ability.train_marine, Ability.train_marauder, Ability.build_tech_lab,
            Ability.rally_units,
        ),
    ),
    Kind.tech_lab: UnitType(
        type_id=37, traits=_BUILDING, health=400, armor=1, radius=1.125, width=2, height=2,
        sight=9, minerals=50, gas=25, build_time=400, made_by=Ability.build_tech_lab,
        card=_SITE_CARD,
    ),
    Kind.refinery: UnitType(
        type_id=20, traits=_BUILDING, health=500, armor=1, radius=1.6875, width=3, height=3,
        sight=9, minerals=75, build_time=480, made_by=Ability.build_refinery, card=_SITE_CARD,
        harvest_amount=4, harvest_time=1.981 * SECOND, ideal_harvesters=3,
    ),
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
})  # fmt: skip

#: The kind that a protocol type id means.
KIND_BY_TYPE_ID = {int(row.type_id): Kind(index) for index, row in enumerate(UNIT_TYPES) if index}
