"""Building, repairing and cancelling structures."""

import math

from sc2sim.engine.damage import heal
from sc2sim.engine.ground import nearest_open
from sc2sim.engine.ledger import spend, value_of
from sc2sim.engine.lifecycle import complete, consume, create, found, remove
from sc2sim.engine.movement import CONTACT, approach, is_stuck, walk_to
from sc2sim.engine.notices import alert, report_failure
from sc2sim.engine.orders import add_order, finish_order, product_of, start_afresh
from sc2sim.engine.placement import check_place
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import find, gap, has, is_own, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability, Kind
from sc2sim.rules.messages import Alert, Refusal
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

_FIRST_HEALTH = 0.1  # The share of its health with which a structure is begun.
_CANCEL_REFUND = 0.75
_REPAIR_COST = 0.25  # Of the price, for all of the health.
_WORK_RANGE = 0.5
_AUTO_REPAIR_RANGE = 6.0


@kernel
def break_ground(game: Game, kind: int, owner: int, x: float, y: float) -> Unit:
    site = found(game, kind, owner, x, y)
    if is_present(site):
        site.health *= _FIRST_HEALTH
        site.shield *= _FIRST_HEALTH
        site.progress = 0.5 / type_of(site).recipe.time  # Above 0, and safe from rounding.
    return site


@kernel
def raise_structure(game: Game, site: Unit) -> None:
    """One loop of construction."""
    kind = type_of(site)
    site.progress += 1 / kind.recipe.time
    site.health += kind.health * (1 - _FIRST_HEALTH) / kind.recipe.time
    site.shield += kind.shield * (1 - _FIRST_HEALTH) / kind.recipe.time
    if site.progress >= 1:
        site.health = min(round(site.health), kind.health)
        site.shield = min(round(site.shield), kind.shield)
        complete(game, site)
        is_addon = has(site, Trait.addon)
        alert(game, site.owner, Alert.AddOnComplete if is_addon else Alert.BuildingComplete)


@kernel
def needs_builder(site: Unit) -> bool:
    """Any other structure rises by itself once it has been begun."""
    return type_of(site).recipe.maker == Kind.scv


@kernel
def build(game: Game, worker: Unit) -> None:
    """One loop of a build order: walk to the place, break ground, and work until it stands."""
    order = worker.orders[0]
    if order.paid:
        _go_to_place(game, worker)
        return
    site = find(game, order.target)
    if not is_present(site) or site.progress == 1:
        finish_order(game, worker)
        if has(site, Trait.gas_mine) and is_present(site) and worker.order_count == 0:
            add_order(game, worker, Ability.gather, site.tag, site.x, site.y, False)
    elif worker.work or approach(game, worker, site, _WORK_RANGE, False):
        if worker.work or site.busy_until < game.loop:
            worker.work, worker.planted, site.busy_until = 1, True, game.loop + 1
            raise_structure(game, site)
        else:
            finish_order(game, worker)


@kernel
def _go_to_place(game: Game, worker: Unit) -> None:
    order, kind = worker.orders[0], product_of(worker.orders[0])
    reach = UNIT_TYPES[kind].width / 2 + type_of(worker).radius + _WORK_RANGE
    if max(abs(worker.x - order.x), abs(worker.y - order.y)) > reach:
        if UNIT_TYPES[kind].traits & Trait.gas_mine:
            approach(game, worker, find(game, order.target), CONTACT, False)
        else:
            x, y = nearest_open(game, order.x, order.y)
            walk_to(game, worker, x, y)
        if is_stuck(game, worker):
            _give_up(game, worker, Refusal.CouldntReachTarget)
        return
    refusal = check_place(game, worker.owner, kind, order.x, order.y)
    if refusal:
        _give_up(game, worker, refusal)
        return
    site = break_ground(game, kind, worker.owner, order.x, order.y)
    if not is_present(site):
        _give_up(game, worker, Refusal.CouldntAllocateUnit)
        return
    order.paid, order.target = False, site.tag
    if needs_builder(site):
        start_afresh(worker)
        worker.work, site.busy_until = 1, game.loop + 1
    elif has(site, Trait.morph):
        consume(game, worker)
    else:
        finish_order(game, worker)


@kernel
def _give_up(game: Game, worker: Unit, refusal: int) -> None:
    report_failure(game, worker, refusal)
    finish_order(game, worker)


@kernel
def cancel_construction(game: Game, site: Unit) -> None:
    price = type_of(site).price
    minerals, gas = round(price.minerals * _CANCEL_REFUND), round(price.gas * _CANCEL_REFUND)
    spend(game.players[site.owner], -minerals, -gas)
    owner, x, y = site.owner, site.x, site.y
    maker = type_of(site).recipe.maker if has(site, Trait.morph) else Kind.none
    remove(game, site)
    if maker and is_present(create(game, maker, owner, x, y)):
        tally = game.players[owner].tally  # It is the same worker, and not a new one.
        tally.made[maker] -= 1
        tally.total_value_units -= value_of(maker)


@kernel
def needs_repair(worker: Unit, target: Unit) -> bool:
    return (
        is_own(target, worker.owner)
        and target.tag != worker.tag
        and has(target, Trait.mechanical)
        and target.progress == 1
        and target.health < target.health_max
        and type_of(target).recipe.time > 0
    )


@kernel
def repair(game: Game, worker: Unit) -> None:
    """Mends at the pace of building, and pays as it goes."""
    target, player = find(game, worker.orders[0].target), game.players[worker.owner]
    if not needs_repair(worker, target):
        finish_order(game, worker)
    elif approach(game, worker, target, _WORK_RANGE, False):
        kind = type_of(target)
        minerals = _instalment(kind.minerals, kind.recipe.time, worker.work)
        gas = _instalment(kind.gas, kind.recipe.time, worker.work)
        if minerals > player.minerals or gas > player.gas:
            lacks_gas = minerals <= player.minerals
            _give_up(
                game, worker, Refusal.NotEnoughVespene if lacks_gas else Refusal.NotEnoughMinerals
            )
            return
        spend(player, minerals, gas)
        worker.work += 1
        heal(game, target, kind.health / kind.recipe.time)


@kernel
def _instalment(price: int, build_time: int, loops_done: int) -> int:
    """Whole resources due for the next loop of repair, paid in advance."""
    rate = price * _REPAIR_COST / build_time
    return math.ceil((loops_done + 1) * rate) - math.ceil(loops_done * rate)


@kernel
def look_for_repairs(game: Game, worker: Unit) -> None:
    for target in game.units[1 : game.slots]:
        if needs_repair(worker, target) and gap(worker, target) <= _AUTO_REPAIR_RANGE:
            add_order(game, worker, Ability.repair, target.tag, target.x, target.y, False)
            return
