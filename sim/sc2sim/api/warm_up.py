"""Loads the kernels that play needs, so that no step has to wait for a compiler."""

import threading

from s2clientprotocol import sc2api_pb2 as api

from sc2sim.api.refusals import warn_once
from sc2sim.api.session import Session

_QUIET_SECONDS = 10
_SIZE = {"x": 8, "y": 8}
_STOP = {"unit_command": {"ability_id": 4}}
_SHORT_GAME = {
    "create_game": {"local_map": {"map_path": "MoveToBeacon"}, "player_setup": [{}]},
    "join_game": {
        "options": {
            "score": True,
            "feature_layer": {"resolution": _SIZE, "minimap_resolution": _SIZE},
        }
    },
    "action": {"actions": [{"action_ui": {"select_army": {}}}, {"action_feature_layer": _STOP}]},
    "step": {},
    "observation": {},
}


def warm_up() -> None:
    notice = "Compiling the simulator. That takes about a minute, the first time only."
    timer = threading.Timer(_QUIET_SECONDS, warn_once, [notice])
    timer.daemon = True
    timer.start()
    session = Session()
    for name, request in _SHORT_GAME.items():
        session.respond(api.Request(**{name: request}))
    timer.cancel()
