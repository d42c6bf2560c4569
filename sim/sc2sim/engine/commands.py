"""A player's command: one ability, for a set of units, at a point or a unit.

Clicks, raw commands and bots all come through `command`, so all obey the same rules. What returns
an int returns a `Refusal`, which is 0 for an order that was taken.
"""

from sc2sim.engine.cards import check_price, check_requirement, check_unit
from sc2sim.engine.construction import (
    break_ground,
    cancel_construction,
    needs_builder,
    needs_repair,
)
from sc2sim.engine.ground import clamp_to_playable, nearest_open, snap
from sc2sim.engine.harvest import can_harvest, is_town_hall
from sc2sim.engine.larvae import begin_morph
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
from sc2sim.engine.spells import is_spell, order_spell
from sc2sim.engine.state import MAX_ORDERS, Game, Order, Unit
from sc2sim.engine.units import (
    FAR,
    addon_of,
    current_ability,
    distance,
    find,
    has,
    is_enemy,
    is_known,
    is_mobile,
    is_own,
    is_present,
    type_of,
    weapon_against,
)
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.abilities import ABILITIES, Aim
from sc2sim.rules.kinds import ABILITY_COUNT, MAKE, Ability, Kind
from sc2sim.rules.messages import Refusal
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

_BUSY_HANDICAP = 1000.0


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
    cancels a single product, or costs energy, goes to the one unit best placed for it.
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
    if ABILITIES[ability].product or ABILITIES[ability].energy or ability == Ability.cancel_last:
        unit = _best_placed(game, player, tags, ability, x, y)
        if not is_present(unit):
            return Refusal.CantFindPlacementLocation
        return give_order(game, unit, game.setup.cards[unit.kind, ability], target, x, y, queued)
    taken = False
    for tag in tags:
        unit = find(game, tag)
        if _can_take(game, unit, player, ability):
            refusal = give_order(
                game, unit, game.setup.cards[unit.kind, ability], target, x, y, queued
            )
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
            refusal = check_unit(game, unit, ability)
    return refusal


@kernel
def _can_take(game: Game, unit: Unit, player: int, ability: int) -> bool:
    return is_own(unit, player) and not check_unit(game, unit, ability)


@kernel
def _best_placed(
    game: Game, player: int, tags: Array[int], ability: int, x: float, y: float
) -> Unit:
    """The nearest unit that isn't busy so, the shortest queue, or to cancel, the longest."""
    best, best_rank = game.units[0], FAR
    is_addon = UNIT_TYPES[ABILITIES[ability].product].traits & Trait.addon != 0
    for tag in tags:
        unit = find(game, tag)
        if not _can_take(game, unit, player, ability):
            continue
        if is_mobile(unit):
            is_busy = ABILITIES[current_ability(unit)].product or current_ability(unit) == ability
            rank = distance(unit, x, y) + (_BUSY_HANDICAP if is_busy else 0.0)
        elif is_addon and not _has_room_for_addon(game, unit, ABILITIES[ability].product):
            continue
        elif ability == Ability.cancel_last:
            rank = -unit.order_count
        else:
            rank = unit.order_count / (2 if has(addon_of(game, unit), Trait.reactor) else 1)
        if rank < best_rank:
            best, best_rank = unit, rank
    return best


@kernel
def give_order(
    game: Game, unit: Unit, ability: int, target: Unit, x: float, y: float, queued: bool
) -> int:
    """One unit's part in a command that it is able to take."""
    if is_spell(ability):
        return order_spell(game, unit, ability, target, x, y, queued)
    if ABILITIES[ability].product and type_of(unit).shell:
        return begin_morph(game, unit, ABILITIES[ability].product)
    if not is_mobile(unit):
        return _order_in_place(game, unit, ability, target, x, y)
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
    if ability == Ability.gather and not can_harvest(unit, target):
        return Refusal.MustTargetResources
    if ability == Ability.repair and not needs_repair(unit, target):
        return Refusal.RequiresRepairTarget
    is_futile = ability == Ability.attack and not _can_hurt(unit, target)
    if target.tag == 0 or is_futile or ability == Ability.patrol:
        if not has(unit, Trait.flies):
            x, y = nearest_open(game, x, y)
        target = game.units[0]
    is_added = add_order(game, unit, ability, target.tag, x, y, queued)
    return Refusal.Success if is_added else Refusal.OrderQueueIsFull


@kernel
def _can_hurt(unit: Unit, target: Unit) -> bool:
    return weapon_against(unit, target).damage > 0 and not has(target, Trait.invulnerable)


@kernel
def _smart_ability(unit: Unit, target: Unit) -> int:
    """What a right click means."""
    if target.tag and is_enemy(target, unit.owner) and _can_hurt(unit, target):
        return Ability.attack
    if type_of(unit).card[Ability.gather]:
        is_site = is_own(target, unit.owner) and target.progress < 1 and needs_builder(target)
        if is_site and unit.kind == Kind.scv:
            return MAKE + target.kind
        if can_harvest(unit, target):
            return Ability.gather
        if unit.cargo and is_town_hall(target, unit.owner):
            return Ability.return_cargo
        if type_of(unit).card[Ability.repair] and needs_repair(unit, target):
            return Ability.repair
    return Ability.move


@kernel
def _order_building(
    game: Game, worker: Unit, ability: int, target: Unit, x: float, y: float, queued: bool
) -> int:
    kind = ABILITIES[ability].product
    x, y = snap(kind, x, y)
    if UNIT_TYPES[kind].traits & Trait.gas_mine and target.kind != Kind.geyser:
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
def _order_in_place(game: Game, unit: Unit, ability: int, target: Unit, x: float, y: float) -> int:
    """For a structure or a shell."""
    product = ABILITIES[ability].product
    if ability == Ability.cancel_construction:
        cancel_construction(game, unit)
    elif ability == Ability.cancel_last:
        drop_order(game, unit, unit.order_count - 1)
    elif UNIT_TYPES[product].traits & Trait.addon:
        return _start_addon(game, unit, product)
    elif product:
        add_order(game, unit, ability, 0, 0.0, 0.0, True)
        _pay_for_last_order(game, unit)
    elif type_of(unit).weapon.damage:
        start_afresh(unit)
        if ability != Ability.stop and is_enemy(target, unit.owner) and _can_hurt(unit, target):
            unit.victim = target.tag
    else:
        rally = unit.worker_rally if _is_for_workers(unit, ability, target) else unit.rally
        set_rally(rally, target, x, y)
        if target.tag == unit.tag:  # A rally onto the structure itself clears the point.
            rally.ability = Ability.none
    return Refusal.Success


@kernel
def _is_for_workers(unit: Unit, ability: int, target: Unit) -> bool:
    """A Hatchery has both rally points, and a right click on a resource sets its workers'."""
    if ability != Ability.smart or not has(unit, Trait.town_hall):
        return ability == Ability.rally_workers
    is_resource = has(target, Trait.minerals | Trait.gas_mine)
    return is_resource or not type_of(unit).card[Ability.rally_units]


@kernel
def set_rally(rally: Order, target: Unit, x: float, y: float) -> None:
    """A rally to a mineral field is marked as `gather`, since the field may not last."""
    ability = Ability.gather if has(target, Trait.minerals) else Ability.smart
    set_order(rally, ability, target.tag, x, y)


@kernel
def _has_room_for_addon(game: Game, host: Unit, kind: int) -> bool:
    return not check_place(game, host.owner, kind, host.x + ADDON_X, host.y + ADDON_Y)


@kernel
def _start_addon(game: Game, host: Unit, kind: int) -> int:
    addon = break_ground(game, kind, host.owner, host.x + ADDON_X, host.y + ADDON_Y)
    if is_present(addon):
        pay(game.players[host.owner], kind)
        host.partner, addon.partner = addon.tag, host.tag
        add_order(game, host, MAKE + kind, 0, 0.0, 0.0, True)
    return Refusal.Success if is_present(addon) else Refusal.CouldntAllocateUnit
