"""The protocol's actions: clicks, the panels, and raw commands."""

from typing import Any

import numpy as np
from s2clientprotocol import error_pb2 as results

from sc2sim.actions import call
from sc2sim.api.refusals import RefusedError
from sc2sim.api.seat import Seat
from sc2sim.engine.commands import command
from sc2sim.engine.state import Game
from sc2sim.engine.units import find, is_own
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.abilities import ABILITIES, ABILITY_BY_ID, Aim
from sc2sim.rules.kinds import Ability, Kind
from sc2sim.view import clicks
from sc2sim.view.camera import Viewport, minimap_frame, move_camera, screen_frame
from sc2sim.view.functions import Way, call_function
from sc2sim.view.selection import select_tags

LARGEST_TAG = 2**31 - 1


def perform(seat: Seat, action: Any) -> int:
    """Does what an action says, and returns its ActionResult."""
    if action.HasField("action_render"):
        raise RefusedError("The simulator renders no RGB images, so there are none to click on.")
    if action.HasField("action_raw"):
        return _raw(seat, action.action_raw)
    if action.HasField("action_feature_layer"):
        if not seat.has_layers:
            raise RefusedError("A click needs feature layers, which were not asked for.")
        return _spatial(seat, action.action_feature_layer)
    if action.HasField("action_ui"):
        return _ui(seat, action.action_ui)
    return results.Success  # Nothing at all, or a chat message that no one is there to read.


def _call(seat: Seat, function: str, **arguments: Any) -> int:
    """Through the very code that the batched API uses."""
    call_function(seat.game, seat.player, seat.viewport, call(function, **arguments))
    return results.Success


def _spatial(seat: Seat, action: Any) -> int:
    match action.WhichOneof("action"):
        case "unit_command":
            return _click(seat, action.unit_command)
        case "camera_move":
            return _call(seat, "move_camera", minimap=_xy(action.camera_move.center_minimap))
        case "unit_selection_point":
            click = action.unit_selection_point
            at = _xy(click.selection_screen_coord)
            return _call(seat, "select_point", select_point_act=click.type - 1, screen=at)
        case "unit_selection_rect":
            drag = action.unit_selection_rect
            for index, box in enumerate(drag.selection_screen_coord):
                corners = {"screen": _xy(box.p0), "screen2": _xy(box.p1)}
                _call(seat, "select_rect", select_add=drag.selection_add or index > 0, **corners)
            return results.Success
    return results.NotSupported


def _ui(seat: Seat, action: Any) -> int:
    match action.WhichOneof("action"):
        case "select_army":
            return _call(seat, "select_army", select_add=action.select_army.selection_add)
        case "select_idle_worker":
            act = action.select_idle_worker.type - 1
            return _call(seat, "select_idle_worker", select_worker=act)
        case "control_group":
            act, group = action.control_group.action - 1, action.control_group.control_group_index
            group = min(group, LARGEST_TAG)
            return _call(
                seat, "select_control_group", control_group_act=act, control_group_id=group
            )
        case "multi_panel":
            act, index = action.multi_panel.type - 1, action.multi_panel.unit_index
            return _call(seat, "select_unit", select_unit_act=act, select_unit_id=index)
        case "production_panel":
            return _call(seat, "build_queue", build_queue_id=action.production_panel.unit_index)
        case "toggle_autocast" if _is_repair(action.toggle_autocast.ability_id):
            return _call(seat, "Effect_Repair_autocast")
    return results.NotSupported


def _click(seat: Seat, order: Any) -> int:
    target = order.WhichOneof("target")
    ability = ABILITY_BY_ID.get(order.ability_id)
    if ability is None or (target is None) != (ABILITIES[ability].aim == Aim.nothing):
        return results.NotSupported
    way = {None: Way.quick, "target_screen_coord": Way.screen}.get(target, Way.minimap)
    column, row = _xy(getattr(order, target)) if target else (0, 0)
    who = seat.game, seat.player, seat.viewport
    taken = _command_by_click(*who, int(ability), int(way), column, row, order.queue_command)
    return results.Success if taken else results.Error


def _raw(seat: Seat, action: Any) -> int:
    match action.WhichOneof("action"):
        case "unit_command":
            return _raw_command(seat, action.unit_command)
        case "camera_move":
            move_camera(seat.game, seat.player, *_xy(action.camera_move.center_world_space))
            return results.Success
        case "toggle_autocast" if _is_repair(action.toggle_autocast.ability_id):
            _toggle_repair(seat.game, seat.player, tags_of(action.toggle_autocast.unit_tags))
            return results.Success
    return results.NotSupported


def _raw_command(seat: Seat, order: Any) -> int:
    has_target = order.WhichOneof("target") is not None
    ability = ABILITY_BY_ID.get(order.ability_id)
    if ability is None or has_target == (ABILITIES[ability].aim == Aim.nothing):
        return results.NotSupported
    taken = _command_by_tags(
        seat.game,
        seat.player,
        tags_of(order.unit_tags),
        int(ability),
        min(order.target_unit_tag, LARGEST_TAG),
        *_xy(order.target_world_space_pos),
        order.queue_command,
        seat.options.raw_affects_selection,
    )
    return results.Success if taken else results.Error


def tags_of(given: Any) -> Any:
    """Each tag once. One that is too large to be ours names no unit."""
    return np.array([tag for tag in dict.fromkeys(given) if tag <= LARGEST_TAG], np.int32)


def _is_repair(ability_id: int) -> bool:
    return ABILITY_BY_ID.get(ability_id) == Ability.repair


def _xy(point: Any) -> tuple[Any, Any]:
    return point.x, point.y


@kernel
def _command_by_click(
    game: Game,
    player: int,
    viewport: Viewport,
    ability: int,
    way: int,
    x: int,
    y: int,
    queued: bool,
) -> bool:
    if way == Way.screen:
        screen = screen_frame(game, player, viewport)
        return clicks.command_on_screen(game, player, screen, ability, x, y, queued)
    if way == Way.minimap:
        minimap = minimap_frame(game, viewport)
        return clicks.command_on_minimap(game, player, minimap, ability, x, y, queued)
    return clicks.command_selection(game, player, ability, 0, 0.0, 0.0, queued)


@kernel
def _command_by_tags(
    game: Game,
    player: int,
    tags: Array[int],
    ability: int,
    target: int,
    x: float,
    y: float,
    queued: bool,
    selecting: bool,
) -> bool:
    if selecting:
        select_tags(game, player, tags)
    return command(game, player, tags, ability, target, x, y, queued)


@kernel
def _toggle_repair(game: Game, player: int, tags: Array[int]) -> None:
    for tag in tags:
        unit = find(game, tag)
        if is_own(unit, player) and unit.kind == Kind.scv:
            unit.auto_repair = not unit.auto_repair
