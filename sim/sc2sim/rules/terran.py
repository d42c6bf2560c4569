"""Terran's unit types and upgrades."""

from sc2sim.catalog import LOOPS_PER_GAME_SECOND as SECOND
from sc2sim.rules.kinds import MAKE, Ability, Kind, card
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
    TOWN_HALL_CARD,
    WORKER,
    Recipe,
    Trait,
    UnitType,
    Weapon,
)

_BUILDING = Trait.structure | Trait.armored | Trait.mechanical
_GAUSS_RIFLE = Weapon(
    damage=6, range=5, scan_range=5.5, period=0.8608 * SECOND, damage_point=0.05 * SECOND,
    backswing=0.75 * SECOND,
)  # fmt: skip
_REACTOR = SMALL | {
    "traits": _BUILDING | Trait.addon | Trait.reactor, "health": 400, "armor": 1, "sight": 9,
    "minerals": 50, "gas": 50, "card": SITE_CARD,
}  # fmt: skip

TERRAN = {
    Kind.scv: UnitType(
        type_id=45, **WORKER, health=45,
        traits=Trait.walks | Trait.worker | Trait.light | Trait.biological | Trait.mechanical,
        card=FIGHTER_CARD | HARVEST_CARD | card(Ability.repair, Ability.halt),
        recipe=Recipe(maker=Kind.command_center, ability_id=524, raw_function=520, time=272),
    ),
    Kind.mule: UnitType(
        type_id=268, traits=Trait.walks | Trait.light | Trait.mechanical, health=60, radius=0.375,
        speed=WORKER["speed"], acceleration=WORKER["acceleration"], sight=8, lifetime=90 * SECOND,
        harvest_amount=25, harvest_time=5.7 * SECOND,
        card=MOVER_CARD | HARVEST_CARD | card(Ability.repair),
    ),
    Kind.marine: UnitType(
        type_id=48, traits=FIGHTER | Trait.light | Trait.biological, health=45, radius=0.375,
        speed=2.25 / SECOND, acceleration=AT_ONCE, sight=9, minerals=50, supply=1,
        weapon=_GAUSS_RIFLE, air_weapon=_GAUSS_RIFLE, toughened_by=Kind.combat_shield,
        card=FIGHTER_CARD | card(Ability.stim),
        recipe=Recipe(maker=Kind.barracks, ability_id=560, raw_function=511, time=400),
    ),
    Kind.marauder: UnitType(
        type_id=51, traits=FIGHTER | Trait.armored | Trait.biological, health=125, armor=1,
        radius=0.5625, speed=2.25 / SECOND, acceleration=AT_ONCE, sight=10,
        minerals=100, gas=25, supply=2, card=FIGHTER_CARD | card(Ability.stim_marauder),
        weapon=Weapon(
            damage=10, bonus=10, bonus_against=Trait.armored, range=6, scan_range=6.5,
            period=1.5 * SECOND, missile_speed=20 / SECOND,
        ),
        recipe=Recipe(
            maker=Kind.barracks, ability_id=563, raw_function=510, time=480, requires=Kind.tech_lab,
        ),
    ),
    Kind.hellion: UnitType(
        type_id=53, traits=FIGHTER | Trait.light | Trait.mechanical, health=90, radius=0.625,
        speed=4.25 / SECOND, acceleration=AT_ONCE, sight=10, minerals=100, supply=2,
        card=FIGHTER_CARD,
        weapon=Weapon(
            damage=8, bonus=6, bonus_against=Trait.light, range=5, scan_range=5.5,
            period=2.5 * SECOND, damage_point=0.25 * SECOND, backswing=0.75 * SECOND,
            flame_length=6.5,
        ),
        recipe=Recipe(maker=Kind.factory, ability_id=595, raw_function=506, time=480),
    ),
    Kind.command_center: UnitType(
        type_id=18, **LARGE, traits=_BUILDING | Trait.town_hall, health=1500, armor=1, sight=11,
        minerals=400, supply_provided=15, card=TOWN_HALL_CARD,
        recipe=Recipe(maker=Kind.scv, ability_id=318, raw_function=187, time=1600),
    ),
    Kind.orbital_command: UnitType(
        type_id=132, **LARGE, traits=_BUILDING | Trait.town_hall | Trait.morph, health=1500,
        armor=1, first_energy=50, sight=11, minerals=550, supply_provided=15,
        card=TOWN_HALL_CARD | card(MAKE + Kind.scv, Ability.call_down_mule),
        recipe=Recipe(
            maker=Kind.command_center, ability_id=1516, raw_function=394, time=560,
            requires=Kind.barracks,
        ),
    ),
    Kind.supply_depot: UnitType(
        type_id=19, traits=_BUILDING, health=400, armor=1, radius=1.25, width=2, height=2,
        sight=9, minerals=100, supply_provided=8, card=SITE_CARD,
        recipe=Recipe(maker=Kind.scv, ability_id=319, raw_function=222, time=480),
    ),
    Kind.refinery: UnitType(
        type_id=20, **GAS_MINE, traits=_BUILDING | Trait.gas_mine, health=500,
        recipe=Recipe(maker=Kind.scv, ability_id=320, raw_function=214, time=480),
    ),
    Kind.barracks: UnitType(
        type_id=21, **MEDIUM, traits=_BUILDING, health=1000, armor=1, sight=9, minerals=150,
        card=PRODUCER_CARD,
        recipe=Recipe(
            maker=Kind.scv, ability_id=321, raw_function=185, time=1040, requires=Kind.supply_depot,
        ),
    ),
    Kind.factory: UnitType(
        type_id=27, **MEDIUM, traits=_BUILDING, health=1250, armor=1, sight=9, minerals=150,
        gas=100, card=PRODUCER_CARD,
        recipe=Recipe(
            maker=Kind.scv, ability_id=328, raw_function=194, time=960, requires=Kind.barracks,
        ),
    ),
    Kind.tech_lab: UnitType(
        type_id=37, **SMALL, traits=_BUILDING | Trait.addon, health=400, armor=1, sight=9,
        minerals=50, gas=25, card=SITE_CARD | card(Ability.cancel_last),
        recipe=Recipe(maker=Kind.barracks, ability_id=421, raw_function=225, time=400),
    ),
    Kind.barracks_reactor: UnitType(
        type_id=38, **_REACTOR,
        recipe=Recipe(maker=Kind.barracks, ability_id=422, raw_function=208, time=800),
    ),
    Kind.factory_reactor: UnitType(
        type_id=40, **_REACTOR,
        recipe=Recipe(maker=Kind.factory, ability_id=455, raw_function=210, time=800),
    ),
    Kind.stimpack: UnitType(
        type_id=15, traits=Trait.upgrade, minerals=100, gas=100,
        recipe=Recipe(maker=Kind.tech_lab, ability_id=730, raw_function=451, time=2240),
    ),
    Kind.combat_shield: UnitType(
        type_id=16, traits=Trait.upgrade, health=10, minerals=100, gas=100,
        recipe=Recipe(maker=Kind.tech_lab, ability_id=731, raw_function=433, time=1760),
    ),
}  # fmt: skip
