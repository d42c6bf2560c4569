import itertools

import numpy as np
import pytest
from tests.sim.scene import Scene, distance

from sc2sim.engine.state import NEUTRAL
from sc2sim.interface import Alliance, Unit
from sc2sim.rules.kinds import Kind

ENEMY = 1


def test_the_beacon_scores_and_moves_away():
    scene = Scene("MoveToBeacon")
    marine, beacon = scene.one(Kind.marine), scene.one(Kind.beacon, NEUTRAL)
    scene.do("select_army")
    for score in range(1, 15):
        assert distance(beacon, marine.x, marine.y) > 4.8 and distance(beacon, 33, 28) >= 4
        x, y = beacon.x, beacon.y
        scene.do("Move_screen", screen=scene.at(beacon))
        scene.until(lambda score=score: scene.figure("score") == score, limit=200)
        assert 1.1 < distance(marine, x, y) < 1.25


def test_shards_pay_minerals_and_come_back_twenty_at_a_time():
    scene = Scene("CollectMineralShards")
    marine = scene.one(Kind.marine)
    for shard in scene.units(Kind.shard, NEUTRAL):
        shard.x, shard.y = marine.x, marine.y
    assert scene.until(lambda: scene.figure("score") == 20) <= 10
    assert scene.figure("minerals") == 2000
    shards = scene.units(Kind.shard, NEUTRAL)
    assert len(shards) == 20 and min(distance(marine, s.x, s.y) for s in shards) >= 2


@pytest.mark.parametrize(
    ("map", "enemies", "points", "recruits"),
    [("DefeatRoaches", 4, 10, 5), ("DefeatZerglingsAndBanelings", 10, 5, 4)],
)
def test_a_cleared_wave_brings_recruits_and_the_last_marine_ends_it(map, enemies, points, recruits):
    scene = Scene(map)
    lost, hurt, *_ = scene.units()
    hurt.health, old_tags = 7, scene.selected()
    scene.kill(lost, *scene.units(owner=ENEMY))
    assert scene.figure("score") == enemies * points - 1
    assert sorted(marine.health for marine in scene.units()) == [7] + [45] * (7 + recruits)
    assert len(scene.selected() - old_tags) == 8 + recruits
    assert len(scene.units(owner=ENEMY)) == enemies
    scene.kill(*scene.units())
    assert scene.game.over and scene.me.outcome == -1


def test_zerglings_start_spread_out_and_hidden():
    scene = Scene("FindAndDefeatZerglings")
    for _ in range(20):
        scene.batch.reset()
        zerglings = scene.units(owner=ENEMY)
        assert len(zerglings) == 25
        assert min(distance(a, b.x, b.y) for a, b in itertools.combinations(zerglings, 2)) >= 5
        assert 1 <= (scene.observation.units[0, :, Unit.alliance] == Alliance.enemy).sum() <= 4
    scene.kill(*zerglings)
    assert (scene.figure("score"), len(scene.units(owner=ENEMY))) == (25, 25)


def test_only_a_free_camera_moves_and_it_stays_on_the_map():
    for scene, camera in [(Scene("MoveToBeacon"), (33, 25)), (Scene.melee(), (64, 16))]:
        scene.do("move_camera", minimap=(95, 95))
        assert (scene.me.camera_x, scene.me.camera_y) == camera


def test_the_way_between_the_mains_leads_over_both_ramps():
    scene = Scene.melee()
    scene.kill(*scene.units(Kind.scv, ENEMY))
    marine = scene.add(Kind.marine, 34, 60)
    scene.wait(1)
    scene.do("select_army")
    scene.do("Move_minimap", minimap=scene.on_minimap(52, 28))
    track = []
    scene.until(lambda: track.append((marine.x, marine.y)) or not marine.order_count, limit=800)
    for landmark in [(47, 65), (41, 23), (52, 28)]:
        assert np.linalg.norm(np.array(track) - landmark, axis=1).min() < 2.5


def test_high_ground_sees_low_ground_but_is_not_seen_from_it():
    scene = Scene.melee()
    above, below = scene.add(Kind.marine, 47, 58.5), scene.add(Kind.marine, 51, 58.5, ENEMY)
    scene.wait(50)
    assert above.health == 45 and below.health < 45


def test_a_structure_is_remembered_until_its_place_is_seen_again():
    scene = Scene.melee(step_mul=8)

    def shown():
        scene.wait(1)
        rows = scene.observation.units[0]
        enemies = rows[rows[:, Unit.alliance] == Alliance.enemy]
        return sorted(enemies[:, [Unit.unit_type, Unit.display_type, Unit.health]].tolist())

    scene.do("move_camera", minimap=scene.on_minimap(58, 55))
    depot = scene.add(Kind.supply_depot, 58, 55, ENEMY)
    scene.add(Kind.scv, 60, 55, ENEMY)
    assert shown() == []
    scout = scene.add(Kind.scv, 56, 58)
    assert shown() == [[19, 1, 400], [45, 1, 45]]
    scene.kill(scout)
    assert shown() == [[19, 2, 0]]
    scene.kill(depot)
    assert shown() == [[19, 2, 0]]
    scene.add(Kind.scv, 56, 58)
    assert shown() == [[45, 1, 45]]


def test_the_second_seat_wins_by_destroying_the_last_structure():
    scene = Scene.melee(step_mul=8, reward="win_loss")
    for _ in range(20):
        scene.add(Kind.marine, 52, 28, ENEMY)
    scene.wait(1)
    scene.do("select_army", seat=1)
    scene.do("Attack_minimap", seat=1, minimap=scene.on_minimap(28, 60))
    steps = [scene.wait(1) for _ in range(400)]
    first, *later = (step.reward.tolist() for step in steps if step.ended.all())
    assert first == [-1, 1] and later == [[0, 0]] * len(later)
