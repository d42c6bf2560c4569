"""A client of the stand-in's `Session`, in this process."""

from sc2sim.api.session import Session

# isort: split
from s2clientprotocol import error_pb2
from s2clientprotocol import sc2api_pb2 as api

MARINE, SCV, COMMAND_CENTER, DEPOT, REFINERY, BARRACKS, TECH_LAB = 48, 45, 18, 19, 20, 21, 37
MARAUDER, ROACH, MINERAL_FIELD, GEYSER = 51, 110, 341, 342
SMART, MOVE, ATTACK, GATHER, REPAIR, CANCEL_LAST = 1, 3794, 3674, 3666, 3685, 3671
BUILD_CENTER, BUILD_DEPOT, BUILD_REFINERY, BUILD_BARRACKS, BUILD_TECH_LAB = 318, 319, 320, 321, 421
TRAIN_SCV, TRAIN_MARINE, TRAIN_MARAUDER = 524, 560, 563
AGENT, BOT = {"type": "Participant"}, {"type": "Computer", "race": "Terran", "difficulty": "Easy"}
RAW = {"raw": True, "score": True}


def layers(screen=(64, 64), minimap=(64, 64), **more):
    sizes = {"resolution": screen, "minimap_resolution": minimap}
    return RAW | {"feature_layer": {k: {"x": x, "y": y} for k, (x, y) in sizes.items()} | more}


def point(x, y):
    return {"x": x, "y": y}


class Client:
    def __init__(self):
        self.session = Session()

    def send(self, **request):
        return self.session.respond(api.Request(**request))

    def ask(self, **request):
        response = self.send(**request)
        answer = getattr(response, *request)
        assert not response.error, response.error
        assert not getattr(answer, "error_details", "")
        return answer

    def observe(self):
        return self.ask(observation={}).observation

    def units(self, unit_type):
        return [unit for unit in self.observe().raw_data.units if unit.unit_type == unit_type]

    def order(self, **command):
        return self.ask(action={"actions": [{"action_raw": {"unit_command": command}}]}).result[0]

    def tell(self, unit, ability, target=None, queued=False):
        """Returns the result's name. `target` is a unit or a point."""
        command = {"ability_id": ability, "unit_tags": [unit.tag], "queue_command": queued}
        if isinstance(target, tuple):
            command["target_world_space_pos"] = point(*target)
        elif target:
            command["target_unit_tag"] = target.tag
        return error_pb2.ActionResult.Name(self.order(**command))

    def create(self, unit_type, x, y, owner=1):
        before = {unit.tag for unit in self.units(unit_type)}
        order = {"unit_type": unit_type, "owner": owner, "pos": point(x, y), "quantity": 1}
        self.ask(debug={"debug": [{"create_unit": order}]})
        return next((unit for unit in self.units(unit_type) if unit.tag not in before), None)

    def grant(self, minerals, gas=0):
        player = self.session._match.game.players[0]
        player.minerals, player.gas = minerals, gas

    def wait(self, loops):
        self.ask(step={"count": loops})
        return self.ask(observation={})


def creation(map="Simple64", players=None, **more):
    players = players or [AGENT, BOT][: 2 if map.endswith("64") else 1]
    return {"local_map": {"map_path": f"a\\{map}.SC2Map"}, "player_setup": players} | more


def playing(map="Simple64", options=RAW, race="Terran", **more):
    client = Client()
    client.ask(create_game=creation(map, **{"random_seed": 1} | more))
    client.ask(join_game={"race": race, "options": options})
    return client
