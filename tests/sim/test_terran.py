"""What Terran has beyond the minigames' units."""

import pytest
from tests.sim.scene import Scene, distance

from sc2sim.rules.kinds import MAKE, Ability, Kind
from sc2sim.rules.messages import Refusal
from sc2sim.rules.units import UNIT_TYPES


def with_addon(scene, host, addon):
    built = scene.add(host, 35.5, 60.5)
    scene.add(Kind.supply_depot, 30, 54)
    scene.grant(2000, 500)
    scene.select(built)
    scene.do(f"Build_{addon}_quick")
    scene.until(lambda: not built.order_count)
    return built


@pytest.mark.parametrize(
    ("host", "kind", "loops"),
    [(Kind.barracks, Kind.marine, 400), (Kind.factory, Kind.hellion, 480)],
)
def test_a_reactor_trains_two_at_once_and_queues_eight(host, kind, loops):
    scene = Scene.melee()
    built = with_addon(scene, host, "Reactor")
    results = [scene.tell(built, MAKE + kind) for _ in range(9)]
    assert results == [Refusal.Success] * 8 + [Refusal.QueueIsFull]
    assert scene.until(lambda: scene.units(kind)) == loops and len(scene.units(kind)) == 2
    assert scene.figure("food_army") == 4 * UNIT_TYPES[kind].supply


def test_an_upgrade_is_researched_once_and_reaches_old_marines_and_new():
    scene = Scene.melee()
    with_addon(scene, Kind.barracks, "TechLab")
    old, lab = scene.add(Kind.marine, 33, 56), scene.one(Kind.tech_lab)
    assert scene.tell(lab, MAKE + Kind.combat_shield) == Refusal.Success
    assert scene.tell(lab, MAKE + Kind.combat_shield) == Refusal.NotSupported
    scene.until(lambda: not lab.order_count)
    assert scene.tell(lab, MAKE + Kind.combat_shield) == Refusal.NotSupported
    assert old.health == scene.add(Kind.marine, 34, 56).health == 55


def test_stim_costs_health_and_for_a_while_gives_speed_and_rate_of_fire():
    scene = Scene.field()
    marine, marauder = scene.add(Kind.marine, 30, 28), scene.add(Kind.marauder, 24, 22)
    scene.wait(1)
    scene.do("select_army")
    assert "Effect_Stim_quick" not in scene.available()
    scene.me.owned[Kind.stimpack] = 1
    depot = scene.add(Kind.supply_depot, 35, 28, owner=1)
    scene.wait(1)
    scene.do("Effect_Stim_quick")
    assert (marine.health, marauder.health) == (35, 105)
    scene.tell(marauder, Ability.move, (24, 34))
    scene.wait(10)
    assert marauder.speed == 1.5 * UNIT_TYPES[Kind.marauder].speed
    scene.until(lambda: not marine.buff, limit=240)
    stimmed = depot.health
    scene.wait(240)
    assert (400 - stimmed) / (stimmed - depot.health) == pytest.approx(1.5, abs=0.15)
    marine.health = 10
    assert scene.tell(marine, Ability.stim) == Refusal.NotEnoughLife


def test_a_mule_mines_beside_the_workers_until_its_time_is_up():
    plain, scene = Scene.melee(step_mul=8), Scene.melee(step_mul=8)
    orbital = scene.add(Kind.orbital_command, 39.5, 56.5)
    field = min(scene.units(Kind.mineral_field, owner=2), key=lambda unit: distance(unit, 22, 60))
    assert (
        scene.tell(orbital, Ability.call_down_mule, (60, 28)) == Refusal.MustTargetVisibleLocation
    )
    assert scene.tell(orbital, Ability.call_down_mule, field) == Refusal.Success
    assert scene.until(lambda: not scene.units(Kind.mule)) == 180
    plain.wait(180)
    assert 175 <= scene.me.minerals - plain.me.minerals <= 250
    assert scene.figure("food_workers") == 12 and not scene.me.lost[Kind.mule]


def test_a_hellion_burns_all_along_a_line_and_nothing_beside_it():
    scene = Scene.field()
    hellion = scene.add(Kind.hellion, 28, 28)
    places = ((31, 28), (33, 28), (32, 30), (36, 28))
    workers = [scene.add(Kind.scv, x, y, owner=1) for x, y in places]
    scene.tell(hellion, Ability.attack, workers[0])
    scene.until(lambda: workers[0].health < 45)
    assert [unit.health for unit in workers] == [31, 31, 45, 45]
