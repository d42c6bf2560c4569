import pytest
from tests.sim.scene import SIZE, Scene, distance

from sc2agent.games.behaviour import NEEDS, head_counts
from sc2agent.settings.population import COUNTED_UNITS
from sc2sim.interface import Interface
from sc2sim.rules.kinds import MAKE, Ability, Buff, Kind
from sc2sim.rules.messages import Refusal
from sc2sim.rules.units import UNIT_TYPES


@pytest.fixture
def zerg():
    layers = Interface((SIZE, SIZE), (SIZE, SIZE), ("creep",), ("creep",))
    return Scene.melee(race="zerg", opponent_race="protoss", interface=layers)


def test_zerg_starts_with_three_larvae_and_an_overlord(zerg):
    figures = ("food_used", "food_cap", "food_workers", "larva_count", "army_count", "score")
    assert [zerg.figure(name) for name in figures] == [12, 14, 12, 3, 0, 1100]
    assert "select_larva" in zerg.available() and "select_larva" not in zerg.available(seat=1)


def test_one_key_morphs_one_larva_and_the_hatchery_replaces_it(zerg):
    zerg.do("select_larva")
    assert "Train_Zergling_quick" not in zerg.available()
    zerg.do("Train_Drone_quick")
    assert [zerg.figure(name) for name in ("larva_count", "food_used", "food_army")] == [2, 13, 0]
    assert zerg.until(lambda: zerg.figure("larva_count") == 3) == pytest.approx(240, abs=8)
    zerg.wait(600)
    assert (zerg.figure("larva_count"), zerg.figure("food_workers")) == (3, 13)
    assert zerg.figure("idle_worker_count") == 0  # It went to the minerals.


def test_a_morph_needs_its_supply_at_once_but_an_overlord_needs_none(zerg):
    zerg.grant(1000)
    first, second, third = zerg.units(Kind.larva)
    assert not zerg.tell(first, MAKE + Kind.drone) and not zerg.tell(second, MAKE + Kind.drone)
    assert zerg.tell(third, MAKE + Kind.drone) == Refusal.NotEnoughFood
    zerg.kill(zerg.one(Kind.overlord))
    assert zerg.tell(third, MAKE + Kind.overlord) == Refusal.Success


def test_a_cancelled_egg_is_refunded_and_a_cancelled_cocoon_is_a_zergling_again(zerg):
    zerg.add(Kind.baneling_nest, 35.5, 60.5)
    zerg.grant(100, 25)
    larva, zergling = zerg.one(Kind.larva), zerg.add(Kind.zergling, 33, 56)
    assert not zerg.tell(larva, MAKE + Kind.drone) and not zerg.tell(zergling, MAKE + Kind.baneling)
    assert (larva.kind, zergling.kind) == (Kind.egg, Kind.baneling_cocoon)
    assert not zerg.tell(larva, Ability.cancel_last) and not zerg.tell(
        zergling, Ability.cancel_last
    )
    zerg.wait(1)
    assert (zerg.me.minerals, zerg.me.gas, zerg.me.supply_used) == (100, 25, 12.5)
    assert zerg.figure("food_used") == 12  # The real game rounds down too.
    assert zergling.kind == Kind.zergling and not zerg.units(Kind.egg)


def test_a_drone_becomes_its_structure_and_comes_back_if_that_is_cancelled(zerg):
    zerg.grant(200)
    zerg.tell(zerg.one(Kind.drone), MAKE + Kind.spawning_pool, (35.5, 60.5))
    zerg.until(lambda: zerg.units(Kind.spawning_pool))
    assert (zerg.figure("food_used"), zerg.me.lost[Kind.drone]) == (11, 0)
    before = zerg.me.minerals
    made = zerg.me.tally.made[Kind.drone], zerg.me.tally.total_value_units
    zerg.tell(zerg.one(Kind.spawning_pool), Ability.cancel_construction)
    assert (zerg.me.workers, zerg.me.minerals) == (12, before + 150)
    assert (zerg.me.tally.made[Kind.drone], zerg.me.tally.total_value_units) == made


def test_a_killed_egg_frees_its_supply_but_is_not_refunded(zerg):
    larva, score = zerg.one(Kind.larva), zerg.figure("score")
    zerg.tell(larva, MAKE + Kind.drone)
    zerg.kill(larva)
    assert (zerg.me.minerals, zerg.me.supply_used, zerg.figure("score")) == (0, 12, score - 50)


def test_injections_queue_and_bring_three_larvae_each(zerg):
    queen, hatchery = zerg.add(Kind.queen, 33, 60), zerg.one(Kind.hatchery)
    assert (
        zerg.tell(queen, Ability.inject_larva, zerg.one(Kind.drone)) == Refusal.CantTargetThatUnit
    )
    zerg.tell(queen, Ability.inject_larva, hatchery)
    zerg.until(lambda: hatchery.buff == Buff.QueenSpawnLarvaTimer)
    assert zerg.tell(queen, Ability.inject_larva, hatchery) == Refusal.NotEnoughEnergy
    queen.energy = 25
    zerg.tell(queen, Ability.inject_larva, hatchery)
    assert zerg.until(lambda: zerg.figure("larva_count") == 6) == 640
    assert zerg.until(lambda: zerg.figure("larva_count") == 9) == 640
    assert zerg.figure("army_count") == 0 and zerg.figure("food_army") == 2


def test_only_zerg_build_on_creep_and_their_technology_nowhere_else(zerg):
    zerg.grant(1000)
    drone, probe = zerg.one(Kind.drone), zerg.add(Kind.probe, 42, 60)
    zerg.wait(8)
    far = zerg.tell(drone, MAKE + Kind.spawning_pool, (44.5, 59.5))
    assert far == Refusal.CantBuildTooFarFromCreepSource
    assert zerg.tell(probe, MAKE + Kind.pylon, (36, 60)) == Refusal.CantBuildTooCloseToCreepSource
    assert zerg.tell(probe, MAKE + Kind.pylon, (44, 60)) == Refusal.Success


def test_creep_shows_to_whoever_has_seen_it_and_goes_with_its_hatchery_as_larvae_do(zerg):
    ours, theirs = zerg.observation.minimap[:, 0]
    x, y = zerg.on_minimap(34, 60)
    assert ours[y, x] and ours.sum() > 250 and not theirs.any()
    assert zerg.observation.screen[0, 0, SIZE // 2, SIZE // 2]
    zerg.add(Kind.spawning_pool, 35.5, 60.5)
    zerg.kill(zerg.one(Kind.hatchery))
    zerg.wait(8)
    assert not ours[y, x] and not zerg.units(Kind.larva)


@pytest.mark.parametrize(
    ("kind", "factor"), [(Kind.roach, 1.3), (Kind.queen, 2.667), (Kind.marine, 1)]
)
def test_creep_speeds_zerg_up(zerg, kind, factor):
    unit = zerg.add(kind, 35, 56)
    zerg.tell(unit, Ability.move, (35, 66))
    zerg.wait(5)
    assert unit.speed == pytest.approx(factor * UNIT_TYPES[kind].speed, rel=1e-3)


def test_an_overlord_flies_over_a_cliff_and_only_some_can_hit_it(zerg):
    overlord = zerg.one(Kind.overlord)
    zerg.tell(overlord, Ability.move, (32.5, 49))
    zerg.until(lambda: not overlord.order_count, limit=260)
    assert distance(overlord, 32.5, 49) < 0.1
    zerg.add(Kind.zealot, 33, 47, owner=1)
    zerg.add(Kind.marauder, 32, 47, owner=1)
    zerg.wait(100)
    assert overlord.health == 200
    zerg.add(Kind.stalker, 34, 46, owner=1)
    zerg.until(lambda: overlord.health < 200, limit=100)


def test_a_hatchery_has_a_rally_point_for_drones_and_one_for_the_rest(zerg):
    zerg.grant(100)
    hatchery = zerg.one(Kind.hatchery)
    zerg.tell(hatchery, Ability.smart, (36, 56))
    assert hatchery.worker_rally.ability == Ability.gather
    larva = zerg.one(Kind.larva)
    zerg.tell(larva, MAKE + Kind.overlord)
    zerg.wait(800)
    assert min(distance(unit, 36, 56) for unit in zerg.units(Kind.overlord)) < 0.1


def test_a_queen_is_counted_without_being_taken_from_the_army():
    scene = Scene.melee(race="zerg", interface=NEEDS)
    hatchery = scene.one(Kind.hatchery)
    for kind in (Kind.queen, Kind.zergling, Kind.zergling):
        scene.add(kind, hatchery.x, hatchery.y - 4)
    scene.wait(1)
    counts = dict(zip(COUNTED_UNITS, head_counts(scene.batch.observation)[0], strict=True))
    assert (counts["Marine"], counts["Marauder"]) == (2, 1)
