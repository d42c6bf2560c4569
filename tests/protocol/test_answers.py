"""What the stand-in tells a bot beyond the units: refusals, alerts, queries and detailed scores."""

import math

import pytest
from tests.protocol import client as ids
from tests.protocol.client import RAW, playing, point
from tests.recordings import recording_path

# isort: split
from pysc2.lib.features import Feature
from s2clientprotocol import error_pb2
from s2clientprotocol import sc2api_pb2 as api

name_of = error_pb2.ActionResult.Name


@pytest.fixture
def base():
    """CollectMineralsAndGas: a Command Center at (30.5, 27.5), idle SCVs and every command card."""
    return playing("CollectMineralsAndGas", RAW | {"show_placeholders": True})


def alerts_of(answer):
    return [api.Alert.Name(alert) for alert in answer.observation.alerts]


def test_a_refused_building_says_why(base):
    worker, field = base.units(ids.SCV)[0], base.units(ids.MINERAL_FIELD)[0]
    assert base.tell(worker, ids.BUILD_DEPOT, (36, 28)) == "NotEnoughMinerals"
    base.grant(1000)
    assert base.tell(worker, ids.BUILD_BARRACKS, (36, 28)) == "BuildTechRequirementsNotMet"
    assert base.tell(worker, ids.BUILD_DEPOT, (31, 28)) == "CantBuildLocationInvalid"
    assert base.tell(worker, ids.BUILD_CENTER, (37.5, 27.5)) == "CantBuildTooCloseToResources"
    assert base.tell(worker, ids.BUILD_REFINERY, field) == "CantBuildOnThat"
    assert base.tell(worker, ids.BUILD_REFINERY, (26.5, 34.5)) == "MustTargetUnit"
    assert base.observe().player_common.minerals == 1000


def test_other_refused_orders_say_why(base):
    worker, center = base.units(ids.SCV)[0], base.units(ids.COMMAND_CENTER)[0]
    assert base.tell(worker, ids.TRAIN_SCV) == "NotSupported"
    assert base.tell(base.units(ids.GEYSER)[0], ids.MOVE, (30, 22)) == "YouCantControlThatUnit"
    assert base.tell(worker, ids.GATHER, center) == "MustTargetResources"
    assert base.tell(worker, ids.REPAIR, center) == "RequiresRepairTarget"
    assert base.tell(center, ids.CANCEL_LAST) == "CantFindCancelOrder"
    moves = [base.tell(worker, ids.MOVE, (30, 22), queued=True) for _ in range(17)]
    assert moves == ["Success"] * 16 + ["OrderQueueIsFull"]
    base.grant(1000)
    assert [base.tell(center, ids.TRAIN_SCV) for _ in range(6)][4:] == ["Success", "QueueIsFull"]
    barracks = base.create(ids.BARRACKS, 35.5, 30.5)
    assert base.tell(barracks, ids.TRAIN_MARAUDER) == "TechRequirementsNotMet"
    assert base.tell(barracks, ids.BUILD_TECH_LAB) == "NotEnoughVespene"
    base.tell(barracks, ids.TRAIN_MARINE)
    assert base.tell(barracks, ids.BUILD_TECH_LAB) == "NotWhileOccupied"


def test_an_order_that_fails_on_arrival_is_reported_once(base):
    worker = base.units(ids.SCV)[0]
    base.grant(100)
    assert base.tell(worker, ids.BUILD_DEPOT, (37, 22)) == "Success"
    (placeholder,) = base.units(ids.DEPOT)
    assert (placeholder.display_type, placeholder.pos.x, placeholder.pos.y) == (4, 37, 22)
    base.create(ids.BARRACKS, 36.5, 22.5)
    (error,) = base.wait(200).action_errors
    assert (error.unit_tag, error.ability_id) == (worker.tag, ids.BUILD_DEPOT)
    assert name_of(error.result) == "CantBuildLocationInvalid"
    assert not base.wait(1).action_errors
    assert not base.units(ids.DEPOT)


def test_each_finished_unit_is_one_alert_and_so_is_a_supply_block(base):
    center = base.units(ids.COMMAND_CENTER)[0]
    base.grant(300)
    for _ in range(4):
        base.tell(center, ids.TRAIN_SCV)
    answer = base.wait(2000)
    assert alerts_of(answer) == ["TrainWorkerComplete"] * 3 + ["TrainError"]
    assert [name_of(error.result) for error in answer.action_errors] == ["NotEnoughFood"]
    base.tell(base.units(ids.SCV)[0], ids.BUILD_DEPOT, (37, 22))
    assert alerts_of(base.wait(1000)) == ["TrainWorkerComplete", "BuildingComplete"]


def test_a_fight_is_one_alert_and_shows_in_the_score(base):
    marine = base.create(ids.MARINE, 36, 21)
    base.create(ids.ROACH, 38, 21, owner=2)
    answer = base.wait(80)
    details = answer.observation.score.score_details
    assert alerts_of(answer) == ["UnitUnderAttack"]
    assert answer.observation.raw_data.event.dead_units == [marine.tag]
    assert (details.lost_minerals.army, details.total_damage_taken.life) == (50, 45)
    assert details.total_damage_dealt.life in range(20, 35, 5)


def test_a_unit_that_picks_its_own_target_shows_an_order_to_attack(base):
    base.create(ids.MARINE, 36, 21)
    roach = base.create(ids.ROACH, 40, 21, owner=2)
    base.wait(8)
    ((order,),) = (marine.orders for marine in base.units(ids.MARINE))
    assert (order.ability_id, order.target_unit_tag) == (23, roach.tag)


def test_the_first_detailed_score_is_the_recorded_one():
    path = recording_path("acropolis_4.10.ResponseObservation.pb")
    real = api.ResponseObservation.FromString(path.read_bytes()).observation.score
    ours = playing().observe().score
    for score in (real, ours):
        for _, group in score.score_details.ListFields():
            if hasattr(group, "shields"):
                group.shields = group.energy = 0  # Set or not, they are 0.
    assert ours == real


def test_units_in_training_count_as_used_but_not_yet_in_the_totals(base):
    barracks = base.create(ids.BARRACKS, 35.5, 30.5)
    base.grant(100)
    base.tell(barracks, ids.TRAIN_MARINE)
    base.tell(barracks, ids.TRAIN_MARINE)
    details = base.wait(10).observation.score.score_details
    assert (details.food_used.army, details.food_used.economy) == (1, 12)
    assert (details.used_minerals.army, details.used_minerals.technology) == (50, 150)
    assert details.total_used_minerals.army == 0


def test_a_placement_query_agrees_with_the_order(base):
    base.grant(10**6)
    worker, places = base.units(ids.SCV)[0], [(x, y) for x in range(21, 46) for y in range(20, 37)]
    for ability in (ids.BUILD_DEPOT, ids.BUILD_CENTER):
        queries = [{"ability_id": ability, "target_pos": point(*place)} for place in places]
        answers = [name_of(a.result) for a in base.ask(query={"placements": queries}).placements]
        assert answers == [base.tell(worker, ability, place) for place in places]
        assert 0 < answers.count("Success") < len(places)


def test_an_abilities_query_heeds_the_price_unless_told_not_to(base):
    def card(tag, **options):
        (answer,) = base.ask(query={"abilities": [{"unit_tag": tag}], **options}).abilities
        return answer.unit_type_id, {each.ability_id for each in answer.abilities}

    tag = base.units(ids.SCV)[0].tag
    (kind, poor), (_, rich) = card(tag), card(tag, ignore_resource_requirements=True)
    assert kind == ids.SCV
    assert rich - poor == {ids.BUILD_CENTER, ids.BUILD_DEPOT, ids.BUILD_REFINERY}
    assert card(base.units(ids.GEYSER)[0].tag) == (ids.GEYSER, set())
    assert card(2**60) == (0, set())


def test_a_pathing_query_gives_the_length_of_the_walk():
    client = playing(players=[ids.AGENT, ids.BOT | {"difficulty": "VeryEasy"}])
    worker, goal = client.units(ids.SCV)[0], (62, 58) if first_is_north(client) else (26, 30)
    ends = (goal, (44, 44), (math.nan, 0), (-5, 1e30))  # The second is a chasm.
    queries = [{"unit_tag": worker.tag, "end_pos": point(*end)} for end in ends]
    distance, *others = (a.distance for a in client.ask(query={"pathing": queries}).pathing)
    assert others == [0, 0, 0]
    assert distance > math.dist((worker.pos.x, worker.pos.y), goal) + 2
    client.tell(worker, ids.MOVE, goal)
    loops = 0
    while next(unit for unit in client.units(ids.SCV) if unit.tag == worker.tag).orders:
        loops = client.wait(8).observation.game_loop
    assert loops * 2.8125 / 16 == pytest.approx(distance, rel=0.1)


def first_is_north(client):
    return client.units(ids.COMMAND_CENTER)[0].pos.y > 44


def test_the_pathing_grid_shows_only_the_structures_that_have_been_seen():
    client = playing()
    start, own = client.ask(game_info={}).start_raw, client.units(ids.COMMAND_CENTER)[0].pos
    places = [(int(at.y), int(at.x)) for at in (own, start.start_locations[0])]
    pathing, placement = map(Feature.unpack_layer, (start.pathing_grid, start.placement_grid))
    assert [(pathing[place], placement[place]) for place in places] == [(0, 1), (1, 1)]


def test_a_quick_load_goes_back_to_the_quick_save():
    client = playing()
    client.wait(100)
    client.ask(quick_save={})
    first = client.wait(3000).observation
    client.ask(quick_load={})
    assert client.observe().game_loop == 100
    assert client.wait(3000).observation.raw_data.units == first.raw_data.units
