"""Holds docs/protocol.md's lists of what is absent to what a game really fills in."""

import re
from pathlib import Path

from tests.protocol import client as ids
from tests.protocol.client import AGENT, BOT, Client, creation, layers, point

from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.kinds import Ability, Kind
from sc2sim.rules.units import UNIT_TYPES

# isort: split
from s2clientprotocol import query_pb2
from s2clientprotocol import sc2api_pb2 as api

PAGE = Path(__file__).parents[2] / "docs" / "protocol.md"
LEAVES = ("ImageData", "Action", "InterfaceOptions")
ANSWERS = (api.ResponseObservation, api.ResponseGameInfo, api.ResponseData, query_pb2.ResponseQuery)


def rows_under(heading):
    """Each row's cells, as the names that they have in backticks."""
    section = PAGE.read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    return [[re.findall(r"`(\w+)`", cell) for cell in row] for row in rows]


class Witness(Client):
    """Notes each field that has ever held something other than nothing or 0."""

    def __init__(self):
        super().__init__()
        self.filled, self.alerts = set(), set()

    def ask(self, **request):
        answer = super().ask(**request)
        self._note(answer)
        if "observation" in request:
            self.alerts.update(answer.observation.alerts)
        return answer

    def _note(self, message):
        if message.DESCRIPTOR.name == "ImageData":
            return any(message.data)
        is_filled = False
        for field, value in message.ListFields():
            values = value if field.is_repeated else [value]
            if field.message_type:
                has_content = sum(self._note(each) for each in values) > 0
            else:
                has_content = bool(field.enum_type) or any(values)
            if has_content:
                self.filled.add((message.DESCRIPTOR.name, field.name))
            is_filled |= has_content
        return is_filled


def fields_of(descriptor, absent):
    """All but those inside an absent one, or inside what only echoes the client's own request."""
    for field in descriptor.fields:
        yield descriptor.name, field.name
        inner = field.message_type
        is_leaf = inner in (None, descriptor) or inner.name in LEAVES
        if not is_leaf and (descriptor.name, field.name) not in absent:
            yield from fields_of(inner, absent)


def use_the_interface(client, **action):
    client.ask(action={"actions": [action]})
    client.wait(1)


def play_a_full_game():
    """As a Terran who does a little of everything."""
    client, bot = Witness(), BOT | {"player_name": "bot"}
    options = layers(allow_cheating_layers=True)
    options |= {"raw_affects_selection": True, "show_placeholders": True}
    client.ask(create_game=creation(players=[AGENT, bot], random_seed=1))
    client.ask(join_game={"race": "Terran", "player_name": "me", "options": options})
    client.ask(game_info={})
    client.ask(data=dict.fromkeys([f.name for f in api.RequestData.DESCRIPTOR.fields], True))
    center, workers = client.units(ids.COMMAND_CENTER)[0], client.units(ids.SCV)
    side = 1 if center.pos.x < 44 else -1

    def near(x, y):
        return center.pos.x + side * x, center.pos.y + side * y

    geyser = min(client.units(ids.GEYSER), key=lambda unit: unit.display_type)
    barracks = client.create(ids.BARRACKS, *near(6, -4))
    client.grant(5000, 500)
    client.tell(workers[0], ids.BUILD_REFINERY, geyser)
    client.tell(barracks, ids.BUILD_TECH_LAB)
    client.tell(workers[1], ids.BUILD_DEPOT, near(0, -6))
    for _ in range(5):
        client.tell(center, ids.TRAIN_SCV)
    client.wait(1)
    client.wait(100)
    use_the_interface(client, action_ui={"control_group": {"action": 2, "control_group_index": 3}})
    use_the_interface(client, action_chat={"channel": "Broadcast", "message": "gl hf"})
    client.wait(600)
    loaded = next(worker for worker in client.units(ids.SCV) if worker.buff_ids)
    client.tell(loaded, ids.SMART, center)
    client.observe()
    client.tell(barracks, ids.TRAIN_MARAUDER)
    client.tell(barracks, ids.TRAIN_MARINE)
    client.wait(500)
    everything = {"selection_screen_coord": [{"p0": point(0, 0), "p1": point(63, 63)}]}
    use_the_interface(client, action_feature_layer={"unit_selection_rect": everything})
    client.tell(workers[2], ids.BUILD_BARRACKS, near(-4, -7))
    client.wait(1)
    for _ in range(30):
        client.wait(40)

    for unit in client.session._match.game.units:
        unit.contents = min(unit.contents, 10)
    queries = {
        "pathing": [{"unit_tag": workers[3].tag, "end_pos": point(*near(9, 0))}],
        "abilities": [{"unit_tag": workers[3].tag}],
        "placements": [{"ability_id": ids.BUILD_DEPOT, "target_pos": point(*near(0, 0))}],
    }
    client.ask(query=queries)
    client.wait(400)
    client.tell(
        client.create(ids.MARAUDER, *near(3, -8)),
        ids.ATTACK,
        client.create(ids.MARAUDER, *near(1, -9)),
    )
    client.wait(400)
    client.tell(workers[3], ids.MOVE, near(9, 3))
    for kind in (ids.ROACH, ids.MARAUDER, ids.MARAUDER):
        client.create(kind, *near(8, -7), owner=2)
    for _ in range(14):
        client.create(ids.MARINE, *near(3, 0))
    for _ in range(40):
        client.wait(10)
    client.ask(
        debug={
            "debug": [{"unit_value": {"unit_value": "Life", "value": 900, "unit_tag": center.tag}}]
        }
    )
    client.tell(workers[4], ids.REPAIR, center)
    client.create(ids.TECH_LAB, *near(8, 2), owner=2)
    client.create(ids.DEPOT, *near(25, 0))
    client.create(ids.ROACH, *near(28, 0), owner=2)
    client.tell(center, ids.TRAIN_SCV)  # There is no supply for it.
    client.wait(600)
    client.ask(debug={"debug": [{"end_game": {"end_result": "Surrender"}}]})
    client.observe()
    return client


def play_the_other_units():
    """As a Protoss who also has Zerg's units, and the rest of Terran's."""
    client = Witness()
    client.ask(create_game=creation(random_seed=1))
    client.ask(join_game={"race": "Protoss", "options": layers() | {"raw_affects_selection": True}})
    (nexus,) = client.units(type_of(Kind.nexus))
    side = 1 if nexus.pos.x < 44 else -1

    def add(kind, x, y, owner=1):
        return client.create(type_of(kind), nexus.pos.x + side * x, nexus.pos.y + side * y, owner)

    client.grant(5000, 500)
    hatchery, queen = add(Kind.hatchery, 8, 0), add(Kind.queen, 8, 4)
    add(Kind.pylon, 0, -6), add(Kind.gateway, 3, -6), add(Kind.overlord, 4, 4)
    add(Kind.barracks, -4, -6)
    client.tell(add(Kind.tech_lab, 6, -6), UNIT_TYPES[Kind.stimpack].recipe.ability_id)
    client.tell(
        add(Kind.command_center, 14, -2), UNIT_TYPES[Kind.orbital_command].recipe.ability_id
    )
    client.tell(queen, ABILITIES[Ability.inject_larva].id, hatchery)
    client.tell(nexus, ABILITIES[Ability.chrono_boost].id, nexus)
    add(Kind.mule, 4, 3), add(Kind.zealot, 9, 6, owner=2)
    for _ in range(24):
        client.wait(100)
    return client


def type_of(kind):
    return int(UNIT_TYPES[kind].type_id)


def test_each_field_and_alert_is_either_filled_or_listed_as_absent():
    listed = {
        (message, field)
        for messages, fields, _ in rows_under("Absent fields")
        for message in messages
        for field in fields
    }
    games = play_a_full_game(), play_the_other_units()
    filled = {field for game in games for field in game.filled}
    filled |= {("Alert", api.Alert.Name(alert)) for game in games for alert in game.alerts}
    known = {field for answer in ANSWERS for field in fields_of(answer.DESCRIPTOR, listed)}
    known |= {("Alert", name) for name, _ in api.Alert.items()}
    assert known - filled == listed


def test_each_request_is_either_served_or_listed_as_absent():
    def is_refused(name):
        client = ids.playing("MoveToBeacon")
        return any("doesn't serve" in error for error in client.send(**{name: {}}).error)

    names = [field.name for field in api.Request.DESCRIPTOR.oneofs_by_name["request"].fields]
    listed = {name for names, _ in rows_under("Absent requests") for name in names}
    assert {name for name in names if is_refused(name)} == listed
