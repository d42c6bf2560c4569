"""Each row of the table of unit types: what it takes to make one, and what one hit of it does."""

import pytest
from tests.sim.scene import Scene, distance

from sc2sim.rules.kinds import MAKE, Ability, Kind, Race
from sc2sim.rules.messages import Refusal
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

# The minerals, the gas and the loops that one order takes.
RECIPES = {
    Kind.scv: (50, 0, 272), Kind.marine: (50, 0, 400), Kind.marauder: (100, 25, 480),
    Kind.hellion: (100, 0, 480), Kind.command_center: (400, 0, 1600),
    Kind.orbital_command: (150, 0, 560), Kind.supply_depot: (100, 0, 480),
    Kind.refinery: (75, 0, 480), Kind.barracks: (150, 0, 1040), Kind.factory: (150, 100, 960),
    Kind.tech_lab: (50, 25, 400), Kind.barracks_reactor: (50, 50, 800),
    Kind.factory_reactor: (50, 50, 800), Kind.stimpack: (100, 100, 2240),
    Kind.combat_shield: (100, 100, 1760),
    Kind.drone: (50, 0, 272), Kind.overlord: (100, 0, 400), Kind.zergling: (50, 0, 384),
    Kind.baneling: (25, 25, 320), Kind.roach: (75, 25, 432), Kind.queen: (150, 0, 800),
    Kind.hatchery: (300, 0, 1600), Kind.extractor: (25, 0, 480), Kind.spawning_pool: (200, 0, 1040),
    Kind.roach_warren: (150, 0, 880), Kind.baneling_nest: (100, 50, 960),
    Kind.spine_crawler: (100, 0, 800),
    Kind.probe: (50, 0, 272), Kind.zealot: (100, 0, 608), Kind.stalker: (125, 50, 672),
    Kind.nexus: (400, 0, 1600), Kind.pylon: (100, 0, 400), Kind.assimilator: (75, 0, 480),
    Kind.gateway: (150, 0, 1040), Kind.cybernetics_core: (150, 0, 800), Kind.forge: (150, 0, 720),
    Kind.photon_cannon: (150, 0, 640),
}  # fmt: skip

# What its first attack takes from a Marine, and from a Marauder, which is armored.
HITS = {
    Kind.scv: (5, 4), Kind.marine: (6, 5), Kind.marauder: (10, 19), Kind.hellion: (14, 7),
    Kind.drone: (5, 4), Kind.zergling: (5, 4), Kind.baneling: (35, 19), Kind.roach: (16, 15),
    Kind.queen: (8, 6), Kind.spine_crawler: (25, 29),
    Kind.probe: (5, 4), Kind.zealot: (16, 14), Kind.stalker: (13, 17), Kind.photon_cannon: (20, 19),
}  # fmt: skip


def test_no_row_goes_untested():
    assert RECIPES.keys() == {kind for kind in Kind if UNIT_TYPES[kind].recipe.maker}
    assert HITS.keys() == {kind for kind in Kind if UNIT_TYPES[kind].weapon.damage}


@pytest.mark.parametrize("kind", RECIPES, ids=lambda kind: kind.name)
def test_an_order_takes_its_price_and_its_time_and_adds_its_worth_to_the_score(kind):
    row, (minerals, gas, loops) = UNIT_TYPES[kind], RECIPES[kind]
    scene = Scene.melee(race=Race(row.race).name)
    for unit in scene.units():
        scene.tell(unit, Ability.stop)
    if row.race == Race.protoss:
        scene.add(Kind.pylon, 36, 57)
    spot = (39.5, 56.5) if row.traits & Trait.town_hall else (35.5, 60.5)
    maker = (scene.units(row.recipe.maker) or [scene.add(row.recipe.maker, *spot)])[0]
    if row.recipe.requires:
        needed = scene.add(row.recipe.requires, 30, 54)
        if needed.kind == Kind.tech_lab:
            maker.partner = needed.tag
    scene.grant(minerals, gas)
    had, score = scene.me.owned[kind], scene.figure("score")

    geyser = min(scene.units(Kind.geyser, owner=2), key=lambda unit: distance(unit, 21, 57))
    target = geyser if row.traits & Trait.gas_mine else spot
    assert scene.tell(maker, MAKE + kind, target) == Refusal.Success
    assert (scene.me.minerals, scene.me.gas) == (0, 0)
    if UNIT_TYPES[row.recipe.maker].traits & Trait.worker:
        scene.until(lambda: len(scene.units(kind)) > had)
    assert abs(scene.until(lambda: scene.me.owned[kind] > had) - loops) <= 1
    assert scene.me.owned[kind] == had + 1 + (kind == Kind.zergling)
    assert scene.figure("score") - scene.me.tally.collected_gas == score


@pytest.mark.parametrize("kind", HITS, ids=lambda kind: kind.name)
def test_a_hit_takes_its_damage(kind):
    for victim, damage in zip((Kind.marine, Kind.marauder), HITS[kind], strict=True):
        scene = Scene.field()
        scene.add(Kind.pylon, 26, 28)
        attacker, target = scene.add(kind, 30, 28), scene.add(victim, 33, 28, owner=1)
        target.cooldown = 1e6
        assert scene.tell(attacker, Ability.attack, target) == Refusal.Success
        scene.until(lambda target=target: target.health < target.health_max)
        assert target.health_max - target.health == damage
