"""A player's command: one ability, for a set of units, at a point or a unit.

Clicks, raw commands and bots all come through `command`, so all obey the same rules. What returns
an int returns a `Refusal`, which is 0 for an order that was taken.
"""

from sc2sim.engine.cards import check_price, check_requirement, ready_abilities, why_not_ready
from sc2sim.engine.construction import break_ground, cancel_construction, needs_repair
from sc2sim.engine.ground import clamp_to_playable, nearest_open, snap
from sc2sim.engine.harvest import can_harvest, is_town_hall
from sc2sim.engine.ledger import pay
from sc2sim.engine.orders import (
    add_order,
    drop_order,
    drop_orders,
    finish_order,
    product_of,
    set_order,
    start_afresh,
)
from sc2sim.engine.placement import ADDON_X, ADDON_Y, check_known_place, check_place
from sc2sim.engine.state import MAX_ORDERS, Game, Unit
from sc2sim.engine.units import (
    FAR,
    distance,
    find,
    has,
    is_enemy,
    is_known,
    is_mobile,
    is_own,
    is_present,
    type_of,
)
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.abilities import ABILITIES, Aim
from sc2sim.rules.kinds import ABILITY_COUNT, Ability, Kind
from sc2sim.rules.messages import Refusal
from sc2sim.rules.units import Trait

_BUSY_BUILDER_HANDICAP = 1000.0


@kernel
def command(
    game: Game,
    player: int,
    tags: Array[int],
    ability: int,
    target_tag: int,
    x: float,
    y: float,
    queued: bool,
) -> int:
    """Gives an order to those of the tagged units that can take it. It is refused if none does.

    The target is a unit that the player knows of, or with tag 0 the point. Whatever makes or
    cancels a single product goes to the one unit best placed for it.
    """
    target = find(game, target_tag)
    if game.over or not 0 < ability < ABILITY_COUNT:
        return Refusal.NotSupported
    refusal = check_ability(game, player, tags, ability)
    if refusal:
        return refusal
    if target_tag and not is_known(target, player):
        return Refusal.MustTargetVisibleUnit
    if has(target, Trait.untargetable) or ABILITIES[ability].aim == Aim.point:
        target = game.units[0]
    if ABILITIES[ability].aim == Aim.unit and not target.tag:
        return Refusal.MustTargetUnit
    x, y = (target.x, target.y) if target.tag else clamp_to_playable(game, x, y)
    if not abs(x + y) < FAR:  # Not a number.
        return Refusal.Error
    if ABILITIES[ability].product or ability == Ability.cancel_last:
        unit = _best_placed(game, player, tags, ability, x, y)
        if not is_present(unit):
            return Refusal.CantFindPlacementLocation
        return give_order(game, unit, ability, target, x, y, queued)
    taken = False
    for tag in tags:
        unit = find(game, tag)
        if _can_take(game, unit, player, ability):
            refusal = give_order(game, unit, ability, target, x, y, queued)
            taken |= not refusal
    return Refusal.Success if taken else refusal


@kernel
def check_ability(game: Game, player: int, tags: Array[int], ability: int) -> int:
    """Whether any of the tagged units can use an ability, on whatever target."""
    refusal: int = Refusal.YouCantControlThatUnit
    for tag in tags:
        unit = find(game, tag)
        if _can_take(game, unit, player, ability):
            return check_requirement(game, player, ability) or check_price(game, player, ability)
        if is_own(unit, player) and refusal in (
            Refusal.YouCantControlThatUnit,
            Refusal.NotSupported,
        ):
            refusal = why_not_ready(game, unit, ability)
    return refusal


@kernel
def _can_take(game: Game, unit: Unit, player: int, ability: int) -> bool:
    return is_own(unit, player) and ready_abilities(game, unit) >> ability & 1 != 0


@kernel
def _best_placed(
    game: Game, player: int, tags: Array[int], ability: int, x: float, y: float
) -> Unit:
    """The nearest worker that isn't building, the shortest queue, or to cancel, the longest."""
    best, best_rank = game.units[0], FAR
    for tag in tags:
        unit = find(game, tag)
        if not _can_take(game, unit, player, ability):
            continue
        if is_mobile(unit):
            building = unit.order_count > 0 and product_of(unit.orders[0]) != Kind.none
            rank = distance(unit, x, y) + _BUSY_BUILDER_HANDICAP * building
        elif ability == Ability.build_tech_lab and not _has_room_for_addon(game, unit):
            continue
        else:
            rank = -unit.order_count if ability == Ability.cancel_last else unit.order_count
        if rank < best_rank:
            best, best_rank = unit, rank
    return best


@kernel
def give_order(
    game: Game, unit: Unit, ability: int, target: Unit, x: float, y: float, queued: bool
) -> int:
    """One unit's part in a command that it is able to take."""
    if has(unit, Trait.structure):
        return _order_structure(game, unit, ability, target, x, y)
    if target.tag == unit.tag:
        target = game.units[0]
    if ability == Ability.smart:
        ability = _smart_ability(unit, target)
    elif ABILITIES[ability].product:
        return _order_building(game, unit, ability, target, x, y, queued)
    if ability == Ability.halt:
        finish_order(game, unit)
        return Refusal.Success
    if ability == Ability.stop and not queued:
        drop_orders(game, unit, 0)
        start_afresh(unit)
        unit.post_x, unit.post_y = unit.x, unit.y
        return Refusal.Success
    if ability == Ability.gather and not can_harvest(target, unit.owner):
        return Refusal.MustTargetResources
    if ability == Ability.repair and not needs_repair(unit, target):
        return Refusal.RequiresRepairTarget
    invulnerable = ability == Ability.attack and has(target, Trait.invulnerable)
    if target.tag == 0 or invulnerable or ability == Ability.patrol:
        x, y = nearest_open(game, x, y)
        target = game.units[0]
    is_added = add_order(game, unit, ability, target.tag, x, y, queued)
    return Refusal.Success if is_added else Refusal.OrderQueueIsFull


@kernel
def _smart_ability(unit: Unit, target: Unit) -> int:
    """What a right click means."""
    if target.tag and is_enemy(target, unit.owner):
        return Ability.attack
    if has(unit, Trait.worker):
        if is_own(target, unit.owner) and target.progress < 1 and target.kind != Kind.tech_lab:
            return type_of(target).made_by
        if can_harvest(target, unit.owner):
            return Ability.gather
        if unit.cargo and is_town_hall(target, unit.owner):
            return Ability.return_cargo
        if needs_repair(unit, target):
            return Ability.repair
    return Ability.move


@kernel
def _order_building(
    game: Game, worker: Unit, ability: int, target: Unit, x: float, y: float, queued: bool
) -> int:
    kind = ABILITIES[ability].product
    x, y = snap(kind, x, y)
    if kind == Kind.refinery and target.kind != Kind.geyser:
        return Refusal.CantBuildOnThat
    if queued and worker.order_count == MAX_ORDERS:
        return Refusal.OrderQueueIsFull
    refusal = check_known_place(game, worker.owner, kind, x, y)
    if refusal:
        return refusal
    if not queued:
        drop_orders(game, worker, 0)
    add_order(game, worker, ability, target.tag, x, y, True)
    _pay_for_last_order(game, worker)
    return Refusal.Success


@kernel
def _pay_for_last_order(game: Game, unit: Unit) -> None:
    order = unit.orders[unit.order_count - 1]
    pay(game.players[unit.owner], product_of(order))
    order.paid = True


@kernel
def _order_structure(
    game: Game, structure: Unit, ability: int, target: Unit, x: float, y: float
) -> int:
    if ability == Ability.cancel_construction:
        cancel_construction(game, structure)
    elif ability == Ability.cancel_last:
        drop_order(game, structure, structure.order_count - 1)
    elif ability == Ability.build_tech_lab:
        return _start_addon(game, structure)
    elif ABILITIES[ability].product:
        add_order(game, structure, ability, 0, 0.0, 0.0, True)
        _pay_for_last_order(game, structure)
    elif target.tag == structure.tag:  # A rally onto the structure itself clears the point.
        structure.rally.ability = Ability.none
    else:
        set_rally(structure, target, x, y)
    return Refusal.Success


@kernel
def set_rally(structure: Unit, target: Unit, x: float, y: float) -> None:
    """A rally to a mineral field is marked as `gather`, since the field may not last."""
    ability = Ability.gather if has(target, Trait.minerals) else Ability.smart
    set_order(structure.rally, ability, target.tag, x, y)


@kernel
def _has_room_for_addon(game: Game, barracks: Unit) -> bool:
    return not check_place(game, Kind.tech_lab, barracks.x + ADDON_X, barracks.y + ADDON_Y)


@kernel
def _start_addon(game: Game, barracks: Unit) -> int:
    x, y = barracks.x + ADDON_X, barracks.y + ADDON_Y
    addon = break_ground(game, Kind.tech_lab, barracks.owner, x, y)
    if is_present(addon):
        pay(game.players[barracks.owner], Kind.tech_lab)
        barracks.partner, addon.partner = addon.tag, barracks.tag
        add_order(game, barracks, Ability.build_tech_lab, 0, 0.0, 0.0, True)
    return Refusal.Success if is_present(addon) else Refusal.CouldntAllocateUnit
