"""Zerg's unit types."""

from sc2sim.catalog import LOOPS_PER_GAME_SECOND as SECOND
from sc2sim.rules.kinds import Ability, Kind, card
from sc2sim.rules.unit_type import (
    AT_ONCE,
    FIGHTER,
    FIGHTER_CARD,
    GAS_MINE,
    HARVEST_CARD,
    LARGE,
    MEDIUM,
    MOVER_CARD,
    PRODUCER_CARD,
    SITE_CARD,
    SMALL,
    TOWER_CARD,
    TOWN_HALL_CARD,
    WORKER,
    Recipe,
    Trait,
    UnitType,
    Weapon,
)

REGENERATION = 0.2734 / SECOND  # Of every one of them.

_BUILDING = Trait.structure | Trait.armored | Trait.biological | Trait.morph
_ON_CREEP = _BUILDING | Trait.needs_creep
_SHELL_CARD = card(Ability.smart, Ability.rally_units, Ability.cancel_last)

ZERG = {
    Kind.larva: UnitType(
        type_id=151, traits=Trait.brood | Trait.light | Trait.biological, health=25, armor=10,
        radius=0.125, sight=5, shell=Kind.egg,
    ),
    Kind.egg: UnitType(
        type_id=103, traits=Trait.brood | Trait.biological, health=200, armor=10, radius=0.125,
        sight=5, card=_SHELL_CARD,
    ),
    Kind.drone: UnitType(
        type_id=104, **WORKER, health=40, card=FIGHTER_CARD | HARVEST_CARD,
        traits=Trait.walks | Trait.worker | Trait.light | Trait.biological | Trait.morph,
        recipe=Recipe(maker=Kind.larva, ability_id=1342, raw_function=503, time=272),
    ),
    Kind.overlord: UnitType(
        type_id=106, traits=Trait.flies | Trait.armored | Trait.biological | Trait.morph,
        health=200, radius=1, speed=0.64453125 / SECOND, acceleration=1.0625 / SECOND**2, sight=11,
        minerals=100, supply_provided=8, card=MOVER_CARD,
        recipe=Recipe(maker=Kind.larva, ability_id=1344, raw_function=515, time=400),
    ),
    Kind.zergling: UnitType(
        type_id=105, traits=FIGHTER | Trait.light | Trait.biological | Trait.morph, health=35,
        radius=0.375, speed=2.953125 / SECOND, speed_on_creep=1.3 * 2.953125 / SECOND,
        acceleration=AT_ONCE, sight=8, minerals=25, supply=0.5, shell=Kind.baneling_cocoon,
        card=FIGHTER_CARD,
        weapon=Weapon(
            damage=5, range=0.1, scan_range=5, period=0.696 * SECOND, damage_point=0.167 * SECOND,
            backswing=0.5 * SECOND,
        ),
        recipe=Recipe(
            maker=Kind.larva, ability_id=1343, raw_function=528, time=384, twins=True,
            requires=Kind.spawning_pool,
        ),
    ),
    Kind.baneling_cocoon: UnitType(
        type_id=8, traits=Trait.brood | Trait.biological, health=50, armor=2, radius=0.375, sight=5,
        minerals=25, supply=0.5, card=_SHELL_CARD,
    ),
    Kind.baneling: UnitType(
        type_id=9, traits=FIGHTER | Trait.biological | Trait.morph, health=30, radius=0.375,
        speed=2.5 / SECOND, speed_on_creep=1.3 * 2.5 / SECOND, acceleration=AT_ONCE, sight=8,
        minerals=50, gas=25, supply=0.5, card=FIGHTER_CARD,
        weapon=Weapon(
            damage=20, bonus=15, bonus_against=Trait.light, range=0.25, scan_range=5,
            period=0.833 * SECOND, blast_radius=2.2,
        ),
        recipe=Recipe(
            maker=Kind.zergling, ability_id=80, raw_function=498, time=320,
            requires=Kind.baneling_nest,
        ),
    ),
    Kind.roach: UnitType(
        type_id=110, traits=FIGHTER | Trait.armored | Trait.biological | Trait.morph, health=145,
        armor=1, radius=0.5, speed=2.25 / SECOND, speed_on_creep=1.3 * 2.25 / SECOND,
        acceleration=AT_ONCE, sight=9, minerals=75, gas=25, supply=2, card=FIGHTER_CARD,
        weapon=Weapon(
            damage=16, range=4, scan_range=5, period=2 * SECOND, damage_point=0.167 * SECOND,
            backswing=0.5 * SECOND, missile_speed=18.75 / SECOND,
        ),
        recipe=Recipe(
            maker=Kind.larva, ability_id=1351, raw_function=519, time=432,
            requires=Kind.roach_warren,
        ),
    ),
    Kind.queen: UnitType(
        type_id=126, traits=Trait.walks | Trait.biological | Trait.psionic, health=175, armor=1,
        first_energy=25, radius=0.875, speed=0.9375 / SECOND, speed_on_creep=2.5 / SECOND,
        acceleration=AT_ONCE, sight=9, minerals=150, supply=2,
        card=FIGHTER_CARD | card(Ability.inject_larva),
        weapon=Weapon(
            damage=4, extra_hits=1, range=5, scan_range=5.5, period=SECOND,
            damage_point=0.167 * SECOND, backswing=0.5 * SECOND, missile_speed=18.75 / SECOND,
        ),
        air_weapon=Weapon(
            damage=9, range=8, period=SECOND, damage_point=0.167 * SECOND, backswing=0.5 * SECOND,
            missile_speed=18.75 / SECOND,
        ),
        recipe=Recipe(
            maker=Kind.hatchery, ability_id=1632, raw_function=516, time=800,
            requires=Kind.spawning_pool,
        ),
    ),
    Kind.hatchery: UnitType(
        type_id=86, **LARGE, traits=_BUILDING | Trait.town_hall, health=1500, armor=1, sight=10,
        minerals=350, supply_provided=6, creep_radius=12.5, card=TOWN_HALL_CARD | PRODUCER_CARD,
        recipe=Recipe(maker=Kind.drone, ability_id=1152, raw_function=197, time=1600),
    ),
    Kind.extractor: UnitType(
        type_id=88, **GAS_MINE, traits=_BUILDING | Trait.gas_mine, health=500,
        recipe=Recipe(maker=Kind.drone, ability_id=1154, raw_function=193, time=480),
    ),
    Kind.spawning_pool: UnitType(
        type_id=89, **MEDIUM, traits=_ON_CREEP, health=1000, armor=1, sight=9, minerals=250,
        card=SITE_CARD,
        recipe=Recipe(
            maker=Kind.drone, ability_id=1155, raw_function=217, time=1040, requires=Kind.hatchery,
        ),
    ),
    Kind.roach_warren: UnitType(
        type_id=97, **MEDIUM, traits=_ON_CREEP, health=850, armor=1, sight=9, minerals=200,
        card=SITE_CARD,
        recipe=Recipe(
            maker=Kind.drone, ability_id=1165, raw_function=215, time=880,
            requires=Kind.spawning_pool,
        ),
    ),
    Kind.baneling_nest: UnitType(
        type_id=96, **MEDIUM, traits=_ON_CREEP, health=850, armor=1, sight=9, minerals=150, gas=50,
        card=SITE_CARD,
        recipe=Recipe(
            maker=Kind.drone, ability_id=1162, raw_function=184, time=960,
            requires=Kind.spawning_pool,
        ),
    ),
    Kind.spine_crawler: UnitType(
        type_id=98, **SMALL, traits=_ON_CREEP, health=300, armor=2, sight=11, minerals=150,
        card=TOWER_CARD,
        weapon=Weapon(
            damage=25, bonus=5, bonus_against=Trait.armored, range=7, period=1.85 * SECOND,
            damage_point=0.333 * SECOND,
        ),
        recipe=Recipe(
            maker=Kind.drone, ability_id=1166, raw_function=218, time=800,
            requires=Kind.spawning_pool,
        ),
    ),
}  # fmt: skip
