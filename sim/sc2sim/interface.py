"""What a player sees: the parts of pysc2's observation that a trainer needs, as batched arrays."""

from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sc2sim.actions import FUNCTIONS

#: The paper's 13 screen and 7 minimap layers.
PAPER_SCREEN_LAYERS = (
    "height_map",
    "visibility_map",
    "creep",
    "power",
    "player_id",
    "player_relative",
    "unit_type",
    "selected",
    "unit_hit_points",
    "unit_energy",
    "unit_shields",
    "unit_density",
    "unit_density_aa",
)
PAPER_MINIMAP_LAYERS = (
    "height_map",
    "visibility_map",
    "creep",
    "camera",
    "player_id",
    "player_relative",
    "selected",
)


class Alliance(IntEnum):
    """Values of the `player_relative` layers and of a unit's `alliance`."""

    none = 0
    self = 1
    ally = 2
    neutral = 3
    enemy = 4


class Unit(IntEnum):
    """Columns of `Observation.units`, named and valued as in pysc2's `feature_units`."""

    unit_type = 0
    alliance = 1
    x = 2
    y = 3
    radius = 4
    health = 5
    health_ratio = 6
    build_progress = 7
    display_type = 8
    is_selected = 9
    weapon_cooldown = 10
    order_length = 11
    order_id_0 = 12
    order_progress_0 = 13
    assigned_harvesters = 14
    ideal_harvesters = 15
    mineral_contents = 16
    vespene_contents = 17
    addon_unit_type = 18
    shield = 19
    energy = 20


class Player(IntEnum):
    """Columns of `Observation.player`: pysc2's `player`."""

    player_id = 0
    minerals = 1
    vespene = 2
    food_used = 3
    food_cap = 4
    food_army = 5
    food_workers = 6
    idle_worker_count = 7
    army_count = 8
    warp_gate_count = 9
    larva_count = 10


class Score(IntEnum):
    """Columns of `Observation.score`: pysc2's `score_cumulative`."""

    score = 0
    idle_production_time = 1
    idle_worker_time = 2
    total_value_units = 3
    total_value_structures = 4
    killed_value_units = 5
    killed_value_structures = 6
    collected_minerals = 7
    collected_vespene = 8
    collection_rate_minerals = 9
    collection_rate_vespene = 10
    spent_minerals = 11
    spent_vespene = 12


class Panel(IntEnum):
    """Columns of `Observation.panel`, which sums up the selection panel."""

    unit_type = 0  # Of the first unit in `single_select` or `multi_select`; 0 with none.
    selected = 1  # The length of whichever of the two is set.
    queue_length = 2  # The length of `build_queue`.


@dataclass(frozen=True)
class Interface:
    """The resolutions, as (width, height), and the parts of the observation to fill."""

    screen: tuple[int, int] = (64, 64)
    minimap: tuple[int, int] = (32, 32)
    screen_layers: tuple[str, ...] = ()
    minimap_layers: tuple[str, ...] = ("visibility_map", "camera", "player_relative")
    max_units: int = 128  # The first so many of `feature_units` are kept; 0 asks for none.


@dataclass(frozen=True)
class Observation:
    """One row per seat. Layers are indexed [row, layer, y, x], in the interface's order."""

    game_loop: NDArray[np.int32]  # [rows]
    player: NDArray[np.int32]  # [rows, Player]
    score: NDArray[np.int32]  # [rows, Score]
    available: NDArray[np.bool_]  # [rows, FUNCTIONS]
    panel: NDArray[np.int32]  # [rows, Panel]
    control_groups: NDArray[np.int32]  # [rows, 10, (leader's type, count)]
    unit_count: NDArray[np.int32]  # [rows]
    units: NDArray[np.int32]  # [rows, max_units, Unit]; zero past the row's count.
    screen: NDArray[np.int16]
    minimap: NDArray[np.int16]

    @classmethod
    def zeros(cls, interface: Interface, rows: int) -> Self:
        """Blank arrays for a game to fill."""
        return cls(
            game_loop=np.zeros(rows, np.int32),
            player=np.zeros((rows, len(Player)), np.int32),
            score=np.zeros((rows, len(Score)), np.int32),
            available=np.zeros((rows, len(FUNCTIONS)), np.bool_),
            panel=np.zeros((rows, len(Panel)), np.int32),
            control_groups=np.zeros((rows, 10, 2), np.int32),
            unit_count=np.zeros(rows, np.int32),
            units=np.zeros((rows, interface.max_units, len(Unit)), np.int32),
            screen=np.zeros(
                (rows, len(interface.screen_layers), *interface.screen[::-1]), np.int16
            ),
            minimap=np.zeros(
                (rows, len(interface.minimap_layers), *interface.minimap[::-1]), np.int16
            ),
        )

    def take(self, rows: NDArray[np.intp]) -> Self:
        """A copy of some rows, which outlives the next step."""
        return type(self)(**{part.name: getattr(self, part.name)[rows] for part in fields(self)})
