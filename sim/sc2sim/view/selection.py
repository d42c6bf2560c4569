"""Every way to select units. Arguments count from 0 in pysc2's order."""

from enum import IntEnum

from sc2sim.engine.cards import check_price, check_requirement, check_unit, is_producing
from sc2sim.engine.orders import drop_order
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import (
    FAR,
    clamp,
    distance,
    find,
    has,
    is_idle_worker,
    is_known,
    is_mobile,
    is_own,
    is_seen,
    slot_of,
    type_of,
)
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.kinds import Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.view.camera import Frame, is_in_stamp, move_camera, shows, stamp_of, to_world
from sc2sim.view.sightings import depth_of, is_selected

CONTROL_GROUPS = 10

_DEPTH_STEP = 100.0  # Puts a unit that is drawn on top before any that is merely nearer.


class PointAct(IntEnum):
    select = 0
    toggle = 1
    select_all_type = 2
    add_all_type = 3


class PanelAct(IntEnum):
    select = 0
    deselect = 1
    select_all_type = 2
    deselect_all_type = 3


class WorkerAct(IntEnum):
    select = 0
    add = 1
    select_all = 2
    add_all = 3


class GroupAct(IntEnum):
    recall = 0
    set = 1
    append = 2
    set_and_steal = 3
    append_and_steal = 4


@kernel
def list_selection(game: Game, player: int, tags: Array[int]) -> int:
    """Fills in the selected units' tags in the panel's order, and returns how many there are."""
    count = 0
    for unit in game.units[1 : game.slots]:
        if is_selected(unit, player):
            place = count
            while place and game.units[slot_of(tags[place - 1])].kind > unit.kind:
                tags[place] = tags[place - 1]
                place -= 1
            tags[place] = unit.tag
            count += 1
    return count


@kernel
def is_offered(game: Game, player: int, selection: Array[int], ability: int) -> bool:
    """Whether an ability is on the command card, which is that of the panel's first type."""
    if check_requirement(game, player, ability) or check_price(game, player, ability):
        return False
    for tag in selection:
        unit = game.units[slot_of(tag)]
        if unit.owner != player or unit.kind != game.units[slot_of(selection[0])].kind:
            break
        if not check_unit(game, unit, ability):
            return True
    return False


@kernel
def leading_kind(game: Game, selection: Array[int]) -> int:
    return game.units[slot_of(selection[0])].kind if len(selection) else 0


@kernel
def queue_length(game: Game, player: int, selection: Array[int]) -> int:
    """Of the production panel, which a lone selected unit shows while it produces."""
    unit = find(game, selection[0] if len(selection) == 1 else 0)
    return unit.order_count if unit.owner == player and is_producing(unit) else 0


@kernel
def unit_at(game: Game, player: int, screen: Frame, column: int, row: int) -> Unit:
    """The unit that a click on a pixel hits, or else the empty one."""
    x, y = to_world(screen, column, row)
    best, best_rank = game.units[0], FAR
    for unit in game.units[1 : game.slots]:
        radius, span = type_of(unit).radius, distance(unit, x, y)
        if span > radius + 2 / screen.scale or not is_known(unit, player):
            continue
        left, top, size = stamp_of(screen, unit.x, unit.y, radius)
        hit = span <= radius or is_in_stamp(size, column - left, row - top)
        rank = span - _DEPTH_STEP * depth_of(unit.kind)
        if hit and rank < best_rank and not has(unit, Trait.untargetable):
            best, best_rank = unit, rank
    return best


@kernel
def _mark(unit: Unit, player: int, selected: bool) -> None:
    unit.selected_by = unit.selected_by & ~(1 << player) | selected << player


@kernel
def _make_room(game: Game, player: int, adding: bool) -> None:
    """Deselects all; or, when adding, whatever isn't the player's, which is only selected alone."""
    for unit in game.units[1 : game.slots]:
        if not adding or unit.owner != player:
            _mark(unit, player, False)


@kernel
def select_tags(game: Game, player: int, tags: Array[int]) -> None:
    """Selects those of these units that are the player's, as a raw command does."""
    _make_room(game, player, False)
    for tag in tags:
        if is_own(find(game, tag), player):
            _mark(find(game, tag), player, True)


@kernel
def select_point(game: Game, player: int, screen: Frame, act: int, column: int, row: int) -> None:
    """A click on bare ground changes nothing."""
    clicked = unit_at(game, player, screen, column, row)
    if not is_seen(clicked, player):
        return
    own, was_selected = clicked.owner == player, is_selected(clicked, player)
    adding = act == PointAct.toggle or act == PointAct.add_all_type
    if adding and not own and list_selection(game, player, game.crew) > was_selected:
        return
    _make_room(game, player, adding)
    _mark(clicked, player, not (act == PointAct.toggle and was_selected))
    if own and (act == PointAct.select_all_type or act == PointAct.add_all_type):
        for unit in game.units[1 : game.slots]:
            alike = unit.kind == clicked.kind and is_own(unit, player)
            if alike and shows(screen, unit.x, unit.y, type_of(unit).radius):
                _mark(unit, player, True)


@kernel
def select_rect(
    game: Game, player: int, screen: Frame, adding: bool, x0: int, y0: int, x1: int, y1: int
) -> None:
    """Takes the player's mobile units in the box, or else brood, structures, or one other unit."""
    left, top = to_world(screen, min(x0, x1), min(y0, y1))
    right, bottom = to_world(screen, max(x0, x1), max(y0, y1))
    count, best_rank = 0, 0
    for unit in game.units[1 : game.slots]:
        if not is_seen(unit, player) or has(unit, Trait.untargetable):
            continue
        x, y = clamp(unit.x, left, right), clamp(unit.y, bottom, top)
        if distance(unit, x, y) <= max(type_of(unit).radius, 0.75 / screen.scale):
            own_rank = 4 if is_mobile(unit) else 3 if has(unit, Trait.brood) else 2
            rank = own_rank if unit.owner == player else int(not adding)
            if rank > best_rank:
                count, best_rank = 0, rank
            if rank == best_rank and rank > 0 and (unit.owner == player or count == 0):
                game.crew[count] = unit.tag
                count += 1
    if count:
        _make_room(game, player, adding)
    for tag in game.crew[:count]:
        _mark(find(game, tag), player, True)


@kernel
def select_army(game: Game, player: int, adding: bool) -> None:
    _make_room(game, player, adding)
    for unit in game.units[1 : game.slots]:
        if is_own(unit, player) and has(unit, Trait.army):
            _mark(unit, player, True)


@kernel
def select_larvae(game: Game, player: int) -> None:
    for unit in game.units[1 : game.slots]:
        _mark(unit, player, is_own(unit, player) and unit.kind == Kind.larva)


@kernel
def select_idle_worker(game: Game, player: int, act: int) -> None:
    """Takes all, or the next in turn; selecting that one alone also brings the camera to it."""
    viewer, found = game.players[player], False
    for turn in range(game.slots):
        slot = (viewer.last_idle_worker + 1 + turn) % game.slots
        worker = game.units[slot]
        if not (is_own(worker, player) and is_idle_worker(worker)):
            continue
        if not found:
            found = True
            _make_room(game, player, act == WorkerAct.add or act == WorkerAct.add_all)
        _mark(worker, player, True)
        if act == WorkerAct.select:
            move_camera(game, player, worker.x, worker.y)
        if act == WorkerAct.select or act == WorkerAct.add:
            viewer.last_idle_worker = slot
            return


@kernel
def select_in_panel(game: Game, player: int, act: int, index: int) -> None:
    count = list_selection(game, player, game.crew)
    if count < 2 or not 0 <= index < count:
        return
    clicked = find(game, game.crew[index])
    by_type = act == PanelAct.select_all_type or act == PanelAct.deselect_all_type
    keeping = act == PanelAct.select or act == PanelAct.select_all_type
    for tag in game.crew[:count]:
        unit = find(game, tag)
        meant = unit.kind == clicked.kind if by_type else tag == clicked.tag
        _mark(unit, player, meant == keeping)


@kernel
def cancel_in_panel(game: Game, player: int, index: int) -> None:
    """A click on a unit in the production queue."""
    selection = game.crew[: list_selection(game, player, game.crew)]
    if 0 <= index < queue_length(game, player, selection):
        drop_order(game, find(game, selection[0]), index)


@kernel
def use_control_group(game: Game, player: int, act: int, group: int) -> None:
    """Recalling an empty group changes nothing, and nor does assigning an empty selection."""
    if not 0 <= group < CONTROL_GROUPS:
        return
    if act == GroupAct.recall:
        _recall(game, player, 1 << group)
        return
    count = list_selection(game, player, game.crew)
    if count == 0 or find(game, game.crew[0]).owner != player:
        return
    for unit in game.units[1 : game.slots]:
        if unit.owner == player and is_selected(unit, player):
            stealing = act == GroupAct.set_and_steal or act == GroupAct.append_and_steal
            unit.groups = (0 if stealing else unit.groups) | 1 << group
        elif unit.owner == player and (act == GroupAct.set or act == GroupAct.set_and_steal):
            unit.groups &= ~(1 << group)


@kernel
def _recall(game: Game, player: int, group_bit: int) -> None:
    found = False
    for unit in game.units[1 : game.slots]:
        if unit.owner == player and unit.groups & group_bit:
            if not found:
                found = True
                _make_room(game, player, False)
            _mark(unit, player, True)
