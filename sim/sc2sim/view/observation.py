"""A player's figures and feature units, valued as pysc2 derives them from the protocol."""

import math

import numpy as np
from numpy.typing import NDArray

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.ledger import score_of, supply_cap
from sc2sim.engine.state import Game
from sc2sim.engine.units import find, type_of
from sc2sim.interface import Panel, Player, Score
from sc2sim.interface import Unit as Column
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.abilities import RAW_FUNCTIONS
from sc2sim.rules.kinds import Kind
from sc2sim.rules.units import UNIT_TYPES
from sc2sim.view.camera import Viewport
from sc2sim.view.functions import idle_worker_count
from sc2sim.view.selection import CONTROL_GROUPS, queue_length
from sc2sim.view.sightings import Sighting, ratio

Row = NDArray[np.int32]


@kernel
def fill_player(game: Game, player: int, row: Row) -> None:
    me = game.players[player]
    row[Player.player_id] = player + 1
    row[Player.minerals], row[Player.vespene] = me.minerals, me.gas
    row[Player.food_used], row[Player.food_cap] = int(me.supply_used), supply_cap(me)
    row[Player.food_workers] = me.workers
    row[Player.food_army] = int(me.supply_used) - me.workers - me.workers_in_training
    row[Player.idle_worker_count] = idle_worker_count(game, player)
    row[Player.army_count], row[Player.larva_count] = me.army_count, me.owned[Kind.larva]


@kernel
def fill_score(game: Game, player: int, row: Row) -> None:
    tally = game.players[player].tally
    row[Score.score] = score_of(game, game.players[player])
    row[Score.idle_production_time] = tally.idle_production_loops // LOOPS_PER_GAME_SECOND
    row[Score.idle_worker_time] = tally.idle_worker_loops // LOOPS_PER_GAME_SECOND
    row[Score.total_value_units] = tally.total_value_units
    row[Score.total_value_structures] = tally.total_value_structures
    row[Score.killed_value_units] = tally.killed_value_units
    row[Score.killed_value_structures] = tally.killed_value_structures
    row[Score.collected_minerals] = tally.collected_minerals
    row[Score.collected_vespene] = tally.collected_gas
    row[Score.collection_rate_minerals] = tally.mineral_rate
    row[Score.collection_rate_vespene] = tally.gas_rate
    row[Score.spent_minerals] = tally.spent_minerals
    row[Score.spent_vespene] = tally.spent_gas


@kernel
def fill_panel(game: Game, player: int, selection: Array[int], row: Row) -> None:
    row[Panel.unit_type] = type_of(find(game, selection[0])).type_id if len(selection) else 0
    row[Panel.selected] = len(selection)
    row[Panel.queue_length] = queue_length(game, player, selection)


@kernel
def fill_control_groups(game: Game, player: int, groups: Row) -> None:
    """Each group's leading type, which is the first that the panel would list, and its size."""
    leaders, sizes = groups[:, 0], groups[:, 1]
    leaders[:] = sizes[:] = 0
    for unit in game.units[1 : game.slots]:
        if unit.groups and unit.owner == player:
            for group in range(CONTROL_GROUPS):
                if unit.groups >> group & 1:
                    leaders[group] = min(leaders[group], unit.kind) if sizes[group] else unit.kind
                    sizes[group] += 1
    for group in range(CONTROL_GROUPS):
        leaders[group] = UNIT_TYPES[leaders[group]].type_id


@kernel
def fill_feature_unit(
    game: Game, player: int, viewport: Viewport, unit: Sighting, row: Row
) -> None:
    """pysc2 scales each axis by its own size, even where the game's screen is not square."""
    viewer, map_height = game.players[player], game.setup.height
    x_scale = viewport.screen_width / viewport.camera_width
    y_scale = viewport.screen_height / viewport.camera_width
    across = np.float64(unit.x) - viewer.camera_x
    down = (map_height - np.float64(unit.y)) - (map_height - viewer.camera_y)
    row[Column.unit_type] = UNIT_TYPES[unit.kind].type_id
    row[Column.alliance] = unit.alliance
    row[Column.x] = math.floor(across * x_scale + viewport.screen_width / 2)
    row[Column.y] = math.floor(down * y_scale + viewport.screen_height / 2)
    row[Column.radius] = int(unit.radius * x_scale)
    row[Column.health] = int(unit.health)
    row[Column.health_ratio] = ratio(unit.health, unit.health_max)
    row[Column.build_progress] = int(np.float64(unit.build_progress) * 100)
    row[Column.display_type] = unit.display
    row[Column.is_selected] = unit.is_selected
    row[Column.weapon_cooldown] = int(unit.weapon_cooldown)
    row[Column.order_length] = unit.order_count
    row[Column.order_id_0] = RAW_FUNCTIONS[unit.kind, unit.order_ability]
    row[Column.order_progress_0] = int(np.float64(unit.order_progress) * 100)
    row[Column.assigned_harvesters] = unit.assigned_harvesters
    row[Column.ideal_harvesters] = unit.ideal_harvesters
    row[Column.mineral_contents] = unit.mineral_contents
    row[Column.vespene_contents] = unit.vespene_contents
    row[Column.addon_unit_type] = type_of(find(game, unit.addon_tag)).type_id
    row[Column.shield], row[Column.energy] = int(unit.shield), int(unit.energy)
