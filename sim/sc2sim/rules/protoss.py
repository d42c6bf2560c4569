"""Protoss' unit types."""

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

_BUILDING = Trait.structure | Trait.armored
_POWERED = _BUILDING | Trait.needs_power
_DISRUPTORS = Weapon(
    damage=13, bonus=5, bonus_against=Trait.armored, range=6, scan_range=6.5, period=1.87 * SECOND,
    damage_point=0.167 * SECOND, backswing=0.5 * SECOND, missile_speed=18.75 / SECOND,
)  # fmt: skip
_CANNON = Weapon(
    damage=20, range=7, period=1.25 * SECOND, damage_point=0.167 * SECOND,
    missile_speed=18.75 / SECOND,
)  # fmt: skip

PROTOSS = {
    Kind.probe: UnitType(
        type_id=84, **WORKER, traits=Trait.walks | Trait.worker | Trait.light | Trait.mechanical,
        health=20, shield=20, card=FIGHTER_CARD | HARVEST_CARD,
        recipe=Recipe(maker=Kind.nexus, ability_id=1006, raw_function=64, time=272),
    ),
    Kind.zealot: UnitType(
        type_id=73, traits=FIGHTER | Trait.light | Trait.biological, health=100, shield=50, armor=1,
        radius=0.5, speed=2.25 / SECOND, acceleration=AT_ONCE, sight=9, minerals=100, supply=2,
        card=FIGHTER_CARD,
        weapon=Weapon(
            damage=8, extra_hits=1, range=0.1, scan_range=5, period=1.2 * SECOND,
            backswing=0.5 * SECOND,
        ),
        recipe=Recipe(maker=Kind.gateway, ability_id=916, raw_function=49, time=608),
    ),
    Kind.stalker: UnitType(
        type_id=74, traits=FIGHTER | Trait.armored | Trait.mechanical, health=80, shield=80,
        armor=1, radius=0.625, speed=2.953125 / SECOND, acceleration=AT_ONCE, sight=10,
        minerals=125, gas=50, supply=2, weapon=_DISRUPTORS, air_weapon=_DISRUPTORS,
        card=FIGHTER_CARD,
        recipe=Recipe(
            maker=Kind.gateway, ability_id=917, raw_function=50, time=672,
            requires=Kind.cybernetics_core,
        ),
    ),
    Kind.nexus: UnitType(
        type_id=59, **LARGE, traits=_BUILDING | Trait.town_hall, health=1000, shield=1000, armor=1,
        first_energy=50, sight=11, minerals=400, supply_provided=15,
        card=TOWN_HALL_CARD | card(Ability.chrono_boost),
        recipe=Recipe(maker=Kind.probe, ability_id=880, raw_function=34, time=1600),
    ),
    Kind.pylon: UnitType(
        type_id=60, **SMALL, traits=_BUILDING, health=200, shield=200, armor=1, sight=9,
        minerals=100, supply_provided=8, power_radius=6.5, card=SITE_CARD,
        recipe=Recipe(maker=Kind.probe, ability_id=881, raw_function=35, time=400),
    ),
    Kind.assimilator: UnitType(
        type_id=61, **GAS_MINE, traits=_BUILDING | Trait.gas_mine, health=300, shield=300,
        recipe=Recipe(maker=Kind.probe, ability_id=882, raw_function=36, time=480),
    ),
    Kind.gateway: UnitType(
        type_id=62, **MEDIUM, traits=_POWERED, health=500, shield=500, armor=1, sight=9,
        minerals=150, card=PRODUCER_CARD,
        recipe=Recipe(
            maker=Kind.probe, ability_id=883, raw_function=37, time=1040, requires=Kind.nexus,
        ),
    ),
    Kind.cybernetics_core: UnitType(
        type_id=72, **MEDIUM, traits=_POWERED, health=550, shield=550, armor=1, sight=9,
        minerals=150, card=SITE_CARD,
        recipe=Recipe(
            maker=Kind.probe, ability_id=894, raw_function=47, time=800, requires=Kind.gateway,
        ),
    ),
    Kind.forge: UnitType(
        type_id=63, **MEDIUM, traits=_POWERED, health=400, shield=400, armor=1, sight=9,
        minerals=150, card=SITE_CARD,
        recipe=Recipe(
            maker=Kind.probe, ability_id=884, raw_function=38, time=720, requires=Kind.nexus,
        ),
    ),
    Kind.photon_cannon: UnitType(
        type_id=66, **SMALL, traits=_POWERED, health=150, shield=150, armor=1, sight=11,
        minerals=150, weapon=_CANNON, air_weapon=_CANNON, card=TOWER_CARD,
        recipe=Recipe(
            maker=Kind.probe, ability_id=887, raw_function=41, time=640, requires=Kind.forge,
        ),
    ),
}  # fmt: skip
