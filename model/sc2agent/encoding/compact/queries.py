"""The parts of the vector with which `compact` asks for a point. Checkpoints fix their order."""

from sc2agent.encoding.compact.grid import CELLS, SPOTS
from sc2agent.encoding.compact.minimap import Landmark, MinimapCell
from sc2agent.encoding.compact.room import SIZES
from sc2agent.encoding.compact.screen import ScreenCell

KEY_WIDTH = 48  # Of a unit's key, and of the query that it is matched with.

# Small queries can still tell cells apart sharply by their few features, each about 1 in size.
FEATURE_GAIN = 2.0
DISTANCE_GAIN = 6.0

_GROUND = {"cells": CELLS, "content": len(ScreenCell), "spots": SPOTS}
#: By point argument, each part's width.
QUERY_PARTS = {
    "screen": _GROUND | {"unit": KEY_WIDTH, "room": len(SIZES)},
    "minimap": _GROUND | {"content": len(MinimapCell), "landmarks": len(Landmark)},
    "screen2": _GROUND,
}
