"""The protocol's actions: clicks, the panels, and raw commands. Each step gives a `Refusal`."""

from typing import Any

from s2clientprotocol import error_pb2

from sc2sim.actions import Action, call, columns_of
from sc2sim.api.refusals import RefusedError
from sc2sim.api.seat import Seat
from sc2sim.events import LARGEST_TAG, Call, CameraMove, RawCommand, RepairToggle
from sc2sim.rules.abilities import ABILITIES, ABILITY_BY_ID, Aim, general_ability
from sc2sim.rules.kinds import Ability
from sc2sim.rules.messages import Refusal
from sc2sim.view.functions import FUNCTION_NAMES, Way

#: The protocol's `ActionResult` of each `Refusal`.
RESULTS = [error_pb2.ActionResult.Value(refusal.name) for refusal in Refusal]

_WAYS = {None: Way.quick, "target_screen_coord": Way.screen, "target_minimap_coord": Way.minimap}


def perform(seat: Seat, action: Any) -> int:
    """Does what an action says, and returns its ActionResult."""
    if action.HasField("action_render"):
        raise RefusedError("The simulator renders no RGB images, so there are none to click on.")
    if action.HasField("action_chat"):
        seat.match.chat.append((seat.player, action.action_chat))
    if action.HasField("action_raw"):
        return RESULTS[_raw(seat, action.action_raw)]
    if action.HasField("action_feature_layer"):
        if not seat.has_layers:
            raise RefusedError("A click needs feature layers, which were not asked for.")
        return RESULTS[_spatial(seat, action.action_feature_layer)]
    if action.HasField("action_ui"):
        return RESULTS[_ui(seat, action.action_ui)]
    return error_pb2.Success


def _call(seat: Seat, function: str, **arguments: Any) -> int:
    """Through the very code that the batched API uses."""
    return seat.do(Call(row=call(function, **arguments).tolist()))


def _spatial(seat: Seat, action: Any) -> int:
    match action.WhichOneof("action"):
        case "unit_command":
            return _click(seat, action.unit_command)
        case "camera_move":
            return _call(seat, "move_camera", minimap=xy_of(action.camera_move.center_minimap))
        case "unit_selection_point":
            click = action.unit_selection_point
            at = xy_of(click.selection_screen_coord)
            return _call(seat, "select_point", select_point_act=click.type - 1, screen=at)
        case "unit_selection_rect":
            drag = action.unit_selection_rect
            for index, box in enumerate(drag.selection_screen_coord):
                corners = {"screen": xy_of(box.p0), "screen2": xy_of(box.p1)}
                _call(seat, "select_rect", select_add=drag.selection_add or index > 0, **corners)
            return Refusal.Success
    return Refusal.NotSupported


def _ui(seat: Seat, action: Any) -> int:
    match action.WhichOneof("action"):
        case "select_army":
            return _call(seat, "select_army", select_add=action.select_army.selection_add)
        case "select_larva":
            return _call(seat, "select_larva")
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
    return Refusal.NotSupported


def _click(seat: Seat, order: Any) -> int:
    target = order.WhichOneof("target")
    ability, way = general_ability(order.ability_id), _WAYS[target]
    if (ability, way) not in FUNCTION_NAMES:
        needs_screen = way == Way.minimap and (ability, Way.screen) in FUNCTION_NAMES
        return Refusal.CantUseMinimap if needs_screen else Refusal.NotSupported
    row = call(FUNCTION_NAMES[ability, way])
    row[Action.queued] = order.queue_command
    if target:
        row[columns_of(way.name)] = xy_of(getattr(order, target))
    return seat.do(Call(row=row.tolist()))


def _raw(seat: Seat, action: Any) -> int:
    match action.WhichOneof("action"):
        case "unit_command":
            return _raw_command(seat, action.unit_command)
        case "camera_move":
            return seat.do(CameraMove(point=xy_of(action.camera_move.center_world_space)))
        case "toggle_autocast" if _is_repair(action.toggle_autocast.ability_id):
            return seat.do(RepairToggle(tags=tags_of(action.toggle_autocast.unit_tags)))
    return Refusal.NotSupported


def _raw_command(seat: Seat, order: Any) -> int:
    has_target = order.WhichOneof("target") is not None
    ability = ABILITY_BY_ID.get(order.ability_id)
    if ability is None or has_target == (ABILITIES[ability].aim == Aim.nothing):
        return Refusal.NotSupported
    command = RawCommand(
        ability_id=order.ability_id,
        tags=tags_of(order.unit_tags),
        target=min(order.target_unit_tag, LARGEST_TAG),
        point=xy_of(order.target_world_space_pos),
        queued=order.queue_command,
        selects=seat.options.raw_affects_selection,
    )
    return seat.do(command)


def tags_of(given: Any) -> list[int]:
    """Each tag once. One that is too large to be ours names no unit."""
    return [tag for tag in dict.fromkeys(given) if tag <= LARGEST_TAG]


def xy_of(point: Any) -> tuple[Any, Any]:
    return point.x, point.y


def _is_repair(ability_id: int) -> bool:
    return ABILITY_BY_ID.get(ability_id) == Ability.repair
