"""The stand-in's answers, request by request."""

import math
import socket
import subprocess
from contextlib import closing

import numpy as np
import pytest
import websocket
from tests.protocol.client import (
    AGENT,
    BOT,
    COMMAND_CENTER,
    MARINE,
    MOVE,
    RAW,
    ROACH,
    SCV,
    TRAIN_SCV,
    Client,
    creation,
    layers,
    playing,
)
from tests.protocol.stand_in import executable_of
from tests.waiting import wait_for

# isort: split
from pysc2.lib.features import Feature
from s2clientprotocol import error_pb2
from s2clientprotocol import sc2api_pb2 as api


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (creation("Flat96"), "no map 'Flat96'"),
        (creation(players=[AGENT, BOT | {"difficulty": "CheatInsane"}]), "no CheatInsane bot"),
        (creation(players=[BOT, BOT]), "an agent against a bot or an agent"),
        (creation("BuildMarines", [AGENT, BOT]), "one agent alone"),
    ],
)
def test_a_game_that_it_cannot_create_is_refused_by_name(request_, words):
    response = Client().send(create_game=request_)
    assert response.create_game.HasField("error")
    assert words in response.create_game.error_details
    assert response.status == api.launched


@pytest.mark.parametrize(
    ("join", "words"),
    [
        ({"options": {"render": {}}}, "no RGB"),
        ({"options": layers(crop_to_playable_area=True)}, "doesn't crop"),
        ({"options": layers(screen=(10**6, 8))}, "pixels a side"),
        ({"options": layers(width=math.nan)}, "camera"),
        ({"observed_player_id": 1}, "no observers"),
    ],
)
def test_an_interface_that_it_cannot_serve_is_refused_by_name(join, words):
    client = Client()
    client.ask(create_game=creation())
    assert words in client.send(join_game=join).join_game.error_details
    assert client.ask(join_game={"race": "Terran"}).player_id == 1


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"start_replay": {}}, "start_replay"),
        ({"quick_load": {}}, "no quick save"),
        ({}, "empty"),
        ({"join_game": {}}, "not allowed"),
        ({"step": {"count": 2**32 - 1}}, "past loop"),
        ({"observation": {"disable_fog": True}}, "fog"),
        ({"action": {"actions": [{"action_feature_layer": {}}]}}, "feature layers"),
        ({"debug": {"debug": [{"game_state": "god"}]}}, "no debug command"),
        ({"debug": {"debug": [{"create_unit": {"unit_type": 77, "owner": 1}}]}}, "type 77"),
        ({"debug": {"debug": [{"create_unit": {"unit_type": 341, "owner": 1}}]}}, "no player"),
    ],
)
def test_a_request_that_it_cannot_serve_is_an_error_and_play_goes_on(request_, words):
    client = playing()
    assert words in client.send(**request_).error[0]
    assert client.ask(step={"count": 3}).simulation_loop == 3


def test_the_end_of_a_game_and_a_restart():
    client = playing("MoveToBeacon")
    assert client.send(step={"count": 5000}).status == api.ended
    last = client.ask(observation={})
    assert (last.observation.game_loop, last.player_result[0].result) == (1920, api.Victory)
    assert client.send(step={}).error == ["Game has already ended"]
    assert client.send(restart_game={}).status == api.in_game
    assert client.observe().game_loop == 0


def test_a_seed_decides_the_game_and_no_seed_differs():
    def shards(**seed):
        client = Client()
        client.ask(create_game=creation("CollectMineralShards", **seed))
        client.ask(join_game={"options": RAW})
        return [unit.pos for unit in client.units(1680)]

    assert shards(random_seed=0) == shards(random_seed=0) != shards(random_seed=1)
    assert shards() != shards()


@pytest.mark.parametrize("players", [[AGENT, BOT], [BOT, AGENT]])
def test_the_fog_hides_the_enemy_whose_start_is_given(players):
    client, revealed = playing(players=players), playing(players=players, disable_fog=True)
    (own,) = client.units(COMMAND_CENTER)
    (theirs,) = (unit for unit in revealed.units(COMMAND_CENTER) if unit.tag != own.tag)
    assert own.owner == client.observe().player_common.player_id == players.index(AGENT) + 1
    start = client.ask(game_info={}).start_raw
    assert [(at.x, at.y) for at in start.start_locations] == [(theirs.pos.x, theirs.pos.y)]
    visibility = Feature.unpack_layer(client.observe().raw_data.map_state.visibility)
    assert [visibility[int(u.pos.y), int(u.pos.x)] for u in (own, theirs)] == [2, 0]
    assert Feature.unpack_layer(start.terrain_height)[int(own.pos.y), int(own.pos.x)] == 223


def test_raw_commands_queue_and_show_as_orders():
    client = playing("MoveToBeacon")
    (marine,) = client.units(MARINE)
    for x, queued in ((25, False), (40, True)):
        point = {"target_world_space_pos": {"x": x, "y": 30}, "queue_command": queued}
        assert client.order(ability_id=MOVE, unit_tags=[marine.tag], **point) == error_pb2.Success
    assert [o.target_world_space_pos.x for o in client.units(MARINE)[0].orders] == [25, 40]
    client.ask(step={"count": 400})
    (marine,) = client.units(MARINE)
    assert (marine.pos.x, marine.pos.y) == pytest.approx((40, 30), abs=0.1)


@pytest.mark.parametrize(
    "command",
    [
        {"ability_id": 380},  # Stimpack.
        {"ability_id": MOVE},
        {"ability_id": MOVE, "target_unit_tag": 2**63},
        {"ability_id": MOVE, "target_world_space_pos": {"x": math.nan}},
        {"ability_id": TRAIN_SCV},
    ],
)
def test_a_command_that_cannot_be_obeyed_says_so_and_is_not_echoed(command):
    client = playing("MoveToBeacon")
    tags = [client.units(MARINE)[0].tag, 2**40, 5]
    assert client.order(unit_tags=tags, **command) != error_pb2.Success
    assert not client.ask(observation={}).actions
    assert not client.units(MARINE)[0].orders


def test_a_raw_command_selects_and_the_panel_shows_production():
    client = playing(options=layers() | {"raw_affects_selection": True})
    client.order(ability_id=TRAIN_SCV, unit_tags=[client.units(COMMAND_CENTER)[0].tag])
    client.ask(step={"count": 136})
    panel = client.observe().ui_data.production
    assert (panel.unit.unit_type, panel.unit.health) == (COMMAND_CENTER, 1500)
    assert [unit.unit_type for unit in panel.build_queue] == [SCV]
    assert panel.production_queue[0].build_progress == pytest.approx(0.5, abs=0.01)


@pytest.mark.slow
def test_debug_commands_create_kill_and_end():
    client = playing()
    at = client.units(COMMAND_CENTER)[0].pos
    roaches = {"unit_type": ROACH, "owner": 2, "pos": {"x": at.x, "y": at.y}, "quantity": 3}
    client.ask(debug={"debug": [{"create_unit": roaches}]})
    client.ask(step={"count": 8})
    tags = sorted(unit.tag for unit in client.units(ROACH))
    client.ask(debug={"debug": [{"kill_unit": {"tag": [*tags[:2], 0, 2**60]}}]})
    client.ask(step={})
    assert client.observe().raw_data.event.dead_units == tags[:2]
    assert [unit.tag for unit in client.units(ROACH)] == tags[2:]
    client.ask(debug={"debug": [{"end_game": {"end_result": "Surrender"}}]})
    results = client.ask(observation={}).player_result
    assert [each.result for each in results] == [api.Defeat, api.Victory]


@pytest.mark.parametrize("size", [(1, 1), (24, 16), (13, 67), (256, 256)])
def test_layers_come_at_any_size(size):
    planes = playing(options=layers(size, size)).observe().feature_layer_data
    images = [
        image for part in (planes.renders, planes.minimap_renders) for _, image in part.ListFields()
    ]
    assert [Feature.unpack_layer(image).shape for image in images] == [size[::-1]] * (27 + 11)


def test_a_wider_camera_draws_units_smaller():
    def beacon_pixels(width):
        seen = playing("MoveToBeacon", layers(width=width)).observe()
        return np.sum(Feature.unpack_layer(seen.feature_layer_data.renders.unit_type) == 317)

    assert beacon_pixels(24) / beacon_pixels(48) == pytest.approx(4, abs=0.5)


def test_in_real_time_the_clock_plays_the_game():
    client = playing(realtime=True)
    assert client.ask(observation={"game_loop": 5}).observation.game_loop >= 5
    assert "real time" in client.send(step={}).error[0]


def test_the_program_serves_one_client_at_a_time_and_keeps_its_game(installed):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [executable_of(installed), "-listen", "127.0.0.1", "-port", str(port), "-verbose"]

    def connect(path="sc2api"):
        return websocket.create_connection(f"ws://127.0.0.1:{port}/{path}", timeout=300)

    def exchange(connection, message):
        connection.send(message)  # In a text frame, as pysc2 does.
        return api.Response.FromString(connection.recv())

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command) as game:
        try:
            wait_for(is_listening)
            with pytest.raises(websocket.WebSocketBadStatusException):
                connect("other")
            with closing(connect()) as first:
                assert exchange(first, b"\xff\xff").error == ["That is not a Request."]
                exchange(first, api.Request(create_game=creation()).SerializeToString())
                with closing(connect()) as second:
                    assert not second.recv()
            with closing(connect()) as third:
                pong = exchange(third, api.Request(ping={}, id=9).SerializeToString())
                assert (pong.id, pong.status) == (9, api.init_game)
                third.send(api.Request(quit={}).SerializeToString())
                assert game.wait(120) == 0
        finally:
            game.kill()
