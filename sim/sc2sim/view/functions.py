"""pysc2's functions: which are available, and what a call does."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from sc2sim.actions import CHOICE_ARGUMENTS, FUNCTIONS, Action, Function, columns_of
from sc2sim.engine.state import Game
from sc2sim.engine.units import is_idle_worker, is_own
from sc2sim.jit import kernel
from sc2sim.records import Array, Record
from sc2sim.rules.abilities import ABILITIES, ABILITY_BY_ID, Aim
from sc2sim.rules.kinds import ABILITY_COUNT, Ability, Kind
from sc2sim.rules.messages import Refusal
from sc2sim.view import clicks, selection
from sc2sim.view.camera import Viewport, has_pixel, minimap_frame, screen_frame
from sc2sim.view.selection import is_offered, leading_kind, list_selection, queue_length


class Ui(IntEnum):
    """The functions that aren't abilities, by id."""

    no_op = 0
    move_camera = 1
    select_point = 2
    select_rect = 3
    select_control_group = 4
    select_unit = 5
    select_idle_worker = 6
    select_army = 7
    select_larva = 9
    build_queue = 11


class Way(IntEnum):
    """How a function uses its ability, as the last word of its name says."""

    quick = 1
    screen = 2
    minimap = 3
    autocast = 4


class Call(Record):
    function: int
    ability: int
    way: int


def _call_of(function: Function) -> Call | None:
    """What a function stands for, if pysc2 would ever offer it for one of our abilities."""
    if function.ability not in ABILITY_BY_ID or function.general_ability:
        return None
    ability, way = ABILITY_BY_ID[function.ability], Way[function.name.rpartition("_")[2]]
    if (way == Way.quick) != (ABILITIES[ability].aim == Aim.nothing):
        return None
    return Call(function=function.id, ability=ability, way=way)


_OFFERED = [call for call in map(_call_of, FUNCTIONS) if call]
#: The name of the function that uses an ability in a way, where there is one.
FUNCTION_NAMES = {(call.ability, call.way): FUNCTIONS[call.function].name for call in _OFFERED}
_CALLS_BY_FUNCTION = Call.table({len(FUNCTIONS) - 1: Call()} | {c.function: c for c in _OFFERED})

#: By ability and way: the function; `no_op` where there is none.
_FUNCTIONS_OF = np.zeros((ABILITY_COUNT, len(Way)), np.int16)
for _call in _OFFERED:
    _FUNCTIONS_OF[_call.ability, _call.way - 1] = _call.function

#: By function and column: how many values a choice argument has; 0 where it isn't one.
_CHOICES = np.zeros((len(FUNCTIONS), len(Action)), np.int16)
for _function in FUNCTIONS:
    for _argument in set(_function.arguments) & set(CHOICE_ARGUMENTS):
        _CHOICES[_function.id, columns_of(_argument)] = CHOICE_ARGUMENTS[_argument]


@kernel
def idle_worker_count(game: Game, player: int) -> int:
    count = 0
    for unit in game.units[1 : game.slots]:
        count += is_own(unit, player) and is_idle_worker(unit)
    return count


@kernel
def fill_available(
    game: Game, player: int, selected: Array[int], available: NDArray[np.bool_]
) -> None:
    available[:] = False
    available[: Ui.select_control_group + 1] = True
    available[Ui.select_unit] = len(selected) > 1
    available[Ui.select_idle_worker] = idle_worker_count(game, player) > 0
    available[Ui.select_army] = game.players[player].army_count > 0
    available[Ui.build_queue] = queue_length(game, player, selected) > 0
    available[Ui.select_larva] = game.players[player].owned[Kind.larva] > 0
    for ability, meaning in enumerate(game.setup.cards[leading_kind(game, selected)]):
        if meaning and is_offered(game, player, selected, ability):
            for function in _FUNCTIONS_OF[ability]:
                available[function] = True


@kernel
def call_function(game: Game, player: int, viewport: Viewport, action: NDArray[np.int32]) -> int:
    """Returns a `Refusal`. An unavailable function or an argument out of range does nothing."""
    function = action[Action.function]
    if not 0 < function < len(_CHOICES):
        return Refusal.NotSupported if function else Refusal.Success
    for column in range(len(action)):
        if _CHOICES[function, column] and not 0 <= action[column] < _CHOICES[function, column]:
            return Refusal.Error
    clicks.deliver_order(game, player)  # It is for the selection as it is now.
    if _CALLS_BY_FUNCTION[function].ability:
        return _use_ability(game, player, viewport, action)
    _use_interface(game, player, viewport, action)
    return Refusal.Success


@kernel
def _use_ability(game: Game, player: int, viewport: Viewport, action: NDArray[np.int32]) -> int:
    call, queued = _CALLS_BY_FUNCTION[action[Action.function]], action[Action.queued] != 0
    if call.way == Way.quick:
        return clicks.command_selection(game, player, call.ability, 0, 0.0, 0.0, queued)
    if call.way == Way.screen:
        screen = screen_frame(game, player, viewport)
        x, y = action[Action.screen_x], action[Action.screen_y]
        return clicks.command_on_screen(game, player, screen, call.ability, x, y, queued)
    if call.way == Way.minimap:
        minimap = minimap_frame(game, viewport)
        x, y = action[Action.minimap_x], action[Action.minimap_y]
        return clicks.command_on_minimap(game, player, minimap, call.ability, x, y, queued)
    selected = game.crew[: list_selection(game, player, game.crew)]
    if not is_offered(game, player, selected, Ability.repair):
        return Refusal.NotSupported
    clicks.toggle_auto_repair(game, player)
    return Refusal.Success


@kernel
def _use_interface(game: Game, player: int, viewport: Viewport, action: NDArray[np.int32]) -> None:
    function, adding = action[Action.function], action[Action.select_add] != 0
    screen = screen_frame(game, player, viewport)
    x, y = action[Action.screen_x], action[Action.screen_y]
    if function == Ui.move_camera:
        x, y = action[Action.minimap_x], action[Action.minimap_y]
        clicks.move_camera_on_minimap(game, player, minimap_frame(game, viewport), x, y)
    elif function == Ui.select_point and has_pixel(screen, x, y):
        selection.select_point(game, player, screen, action[Action.select_point_act], x, y)
    elif function == Ui.select_rect:
        x2, y2 = action[Action.screen2_x], action[Action.screen2_y]
        if has_pixel(screen, x, y) and has_pixel(screen, x2, y2):
            selection.select_rect(game, player, screen, adding, x, y, x2, y2)
    elif function == Ui.select_control_group:
        act, group = action[Action.control_group_act], action[Action.control_group_id]
        selection.use_control_group(game, player, act, group)
    elif function == Ui.select_unit:
        act, index = action[Action.select_unit_act], action[Action.select_unit_id]
        selection.select_in_panel(game, player, act, index)
    elif function == Ui.select_idle_worker:
        selection.select_idle_worker(game, player, action[Action.select_worker])
    elif function == Ui.select_army and game.players[player].army_count:
        selection.select_army(game, player, adding)
    elif function == Ui.select_larva and game.players[player].owned[Kind.larva]:
        selection.select_larvae(game, player)
    elif function == Ui.build_queue:
        selection.cancel_in_panel(game, player, action[Action.build_queue_id])
