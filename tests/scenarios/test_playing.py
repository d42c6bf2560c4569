"""What each key of a scenario does in the game."""

import numpy as np
import pytest
from tests.sim.scene import Scene, distance

from sc2agent.agents import evaluate_agent
from sc2sim.catalog import MAPS
from sc2sim.engine.state import Ground
from sc2sim.rules.kinds import MAKE, Kind
from sc2sim.scenarios import map_names
from sc2sim.scenarios.schema import MOBILE, STRUCTURES

LEFT, BOTTOM = 22, 20
MARINE = {"unit": "Marine", "at": [2, 8]}
ROACH = {"unit": "Roach", "at": [20, 8]}


def scene_of(**keys):
    return Scene({"name": "test", "agent": [MARINE], **keys}, step_mul=8)


def places(units):
    return sorted((unit.x - LEFT, unit.y - BOTTOM) for unit in units)


def test_units_stand_where_they_are_put_and_the_army_is_selected():
    column = {"unit": "Marine", "count": 3, "at": [4, 8], "formation": "column"}
    row = {"unit": "SupplyDepot", "count": 2, "at": [10, 4], "formation": "row"}
    scene = scene_of(agent=[column, row], enemy=[ROACH | {"offset": [0, 2]}], minerals=75)
    assert places(scene.units(Kind.marine)) == [(4, 7), (4, 8), (4, 9)]
    assert places(scene.units(Kind.supply_depot)) == [(10, 4), (12, 4)]
    assert places(scene.units(owner=1)) == [(20, 10)]
    assert (len(scene.selected()), scene.figure("minerals")) == (3, 75)


@pytest.mark.parametrize(("owner", "outcome", "score"), [(1, 1, 10 + 7), (0, -1, -1 - 3)])
def test_it_ends_when_a_side_has_no_units(owner, outcome, score):
    worth = {"kill": {"Roach": 10}, "lose": -1, "victory": 7, "defeat": -3}
    scene = scene_of(enemy=[ROACH], score=worth)
    scene.kill(*scene.units(owner=owner))
    step = scene.wait(1)
    assert (step.ended[0], step.outcome[0], scene.figure("score")) == (True, outcome, score)


def test_it_goes_on_while_the_last_drone_is_an_unfinished_structure():
    scene = scene_of(agent=[{"unit": "Drone", "at": [8, 8]}], minerals=300)
    scene.tell(scene.one(Kind.drone), MAKE + Kind.hatchery, (LEFT + 8.5, BOTTOM + 8.5))
    scene.until(lambda: scene.units(Kind.hatchery))
    assert not scene.wait(2).ended[0]


def test_with_no_enemy_it_ends_on_time_or_at_a_score():
    scene = scene_of(seconds=5, score={"second": 2})
    assert scene.until(lambda: scene.game.over) == 10
    assert (scene.me.outcome, scene.figure("score")) == (0, 10)
    scene = scene_of(score={"second": 2}, end={"score": 4})
    assert scene.until(lambda: scene.game.over) == 4 and scene.me.outcome == 1


def test_waves_come_in_turn_and_the_last_ones_end_is_a_victory():
    timed = {"when": 2, "times": 2, "enemy": [ROACH]}
    scene = scene_of(waves=[timed, {"enemy": [ROACH | {"unit": "Zergling"}]}])
    assert [scene.until(lambda n=n: len(scene.units(owner=1)) == n) for n in (1, 2)] == [4, 4]
    scene.kill(*scene.units(owner=1))
    assert [unit.kind for unit in scene.units(owner=1)] == [Kind.zergling] and not scene.game.over
    scene.kill(*scene.units(owner=1))
    assert (scene.me.outcome, scene.figure("score")) == (1, 3)


def test_scattered_units_keep_their_distances_and_differ_by_episode():
    area = {"x": [0, 22], "y": [0, 16]}
    scatter = {"formation": "scatter", "apart": 3, "away_from": "agent", "away_by": 8}
    scene, seen = scene_of(enemy=[ROACH | {"count": 6, "at": area} | scatter]), set()
    for _ in range(10):
        marine, roaches = scene.one(Kind.marine), scene.units(owner=1)
        assert min(distance(marine, each.x, each.y) for each in roaches) >= 8
        assert min(distance(a, b.x, b.y) for a in roaches for b in roaches if a.tag != b.tag) >= 3
        seen.add(tuple(places(roaches)))
        scene.batch.reset()
    assert len(seen) == 10


def test_a_hunter_goes_round_an_obstacle_that_shows_in_the_terrain():
    wall = {"x": [10, 12], "y": [0, 13]}
    scene = scene_of(enemy=[ROACH | {"behaviour": "hunt"}], obstacles=[wall], fog=True)
    roach, highest = scene.one(Kind.roach, 1), 0
    assert scene.observation.unit_count[0] == 1 and scene.game.elevation[BOTTOM, LEFT + 10] == 32
    for _ in range(60):
        scene.wait(1)
        highest = max(highest, roach.y - BOTTOM)
        assert not scene.game.ground[int(roach.y), int(roach.x)] & Ground.unwalkable
    assert highest >= 13 and scene.me.outcome == -1


@pytest.mark.parametrize(("behaviour", "moves"), [("guard", True), ("hold", False)])
def test_a_guard_chases_what_comes_near_and_a_holder_does_not(behaviour, moves):
    scene = scene_of(enemy=[ROACH | {"at": [7.6, 8], "behaviour": behaviour}])
    scene.wait(3)
    assert (places(scene.units(owner=1))[0][0] < 7.4) == moves


def test_a_patrol_goes_there_and_back():
    scene = scene_of(enemy=[ROACH | {"at": [20, 2], "behaviour": "patrol", "to": [20, 14]}])
    roach = scene.one(Kind.roach, 1)
    assert scene.until(lambda: roach.y > BOTTOM + 13) and scene.until(lambda: roach.y < BOTTOM + 3)


def test_an_economy_scores_what_is_collected_and_made_but_not_what_was_given():
    base = [{"unit": "CommandCenter", "at": [10, 8]}]
    base += [{"unit": "SCV", "count": 4, "at": [6, 8], "behaviour": "gather"}]
    fields = [{"unit": "MineralField", "count": 4, "at": [3, 8], "formation": "column"}]
    worth = {"make": {"SCV": 1000}, "minerals": 1}
    scene = scene_of(agent=base, neutral=fields, minerals=50, score=worth)
    scene.select(scene.one(Kind.command_center))
    assert scene.figure("score") == 0
    scene.do("Train_SCV_quick")
    scene.wait(40)
    assert scene.figure("score") - 1000 == scene.figure("collected_minerals") > 20


def test_a_large_field_begins_with_the_camera_on_the_agent():
    scene = scene_of(field=[48, 48], agent=[MARINE | {"at": [2, 46]}], enemy=[ROACH])
    assert scene.observation.unit_count[0] == 1
    scene.do("move_camera", minimap=(42, 78))
    assert scene.observation.units[0, 0, 0] == 110


def test_endless_waves_fill_the_world_and_do_no_harm():
    crowd = {"unit": "Zergling", "count": 200, "at": {"x": [30, 48], "y": [0, 48]}}
    wave = {"when": 0.5, "times": "forever", "enemy": [crowd | {"formation": "scatter"}]}
    scene = scene_of(field=[48, 48], waves=[wave])
    scene.wait(6)
    assert len(scene.units(owner=1)) == len(scene.game.units) - 2


@pytest.mark.parametrize("name", [name for name in map_names() if name not in MAPS])
def test_a_shipped_scenario_is_a_fight(name):
    played = evaluate_agent("random", name, episodes=8).evaluation
    assert played.mean > 0 and played.win_rate < 0.8
    assert np.mean([episode.outcome != 0 for episode in played.episodes]) > 0.5


def test_every_unit_of_every_race_can_be_placed_and_scored():
    for name, kind in (MOBILE | STRUCTURES).items():
        keys = {"name": "x", "seconds": 5, "agent": [{"unit": "Pylon", "at": [2, 2]}]}
        keys |= {"enemy": [{"unit": name, "at": [16, 10]}], "score": {"kill": {name: 7}}}
        scene = Scene(keys)
        scene.kill(scene.one(kind, owner=1))
        assert (scene.game.score, scene.me.outcome) == (7, 1), name
