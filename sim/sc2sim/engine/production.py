"""Production queues at work: in structures, and in the shells of units that morph."""

import math

from sc2sim.engine.commands import give_order
from sc2sim.engine.ground import clamp_to_playable, has_room, is_open
from sc2sim.engine.harvest import quietest_field
from sc2sim.engine.ledger import has_supply_for, hold_supply
from sc2sim.engine.lifecycle import complete, consume, found, full_health, transform
from sc2sim.engine.notices import alert, report_failure
from sc2sim.engine.orders import drop_order, product_of
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import addon_of, find, has, is_own, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability, Buff
from sc2sim.rules.messages import Alert, Refusal
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

_SPACING = 1.1  # Of the places round a structure, in a new unit's diameters.
_CHRONO_PACE = 1.5


@kernel
def produce(game: Game, producer: Unit) -> None:
    """One loop. When a product is done, the next begins in the same loop, as in the real game."""
    lanes = 2 if has(addon_of(game, producer), Trait.reactor) else 1
    pace = _CHRONO_PACE if producer.buff == Buff.ChronoBoostEnergyCost else 1.0
    lane = 0
    while lane < min(lanes, producer.order_count):
        order = producer.orders[lane]
        if order.progress + pace < UNIT_TYPES[product_of(order)].recipe.time:
            if order.progress or _reserve_supply(game, producer, product_of(order)):
                order.progress += pace
            lane += 1
        elif _deliver(game, producer, product_of(order)):
            order.paid = False
            drop_order(game, producer, lane)
            if has(producer, Trait.brood):
                consume(game, producer)
        else:
            return


@kernel
def _reserve_supply(game: Game, producer: Unit, kind: int) -> bool:
    player = game.players[producer.owner]
    if not has_supply_for(player, kind):
        if not producer.lacks_supply:
            producer.lacks_supply = True
            alert(game, producer.owner, Alert.TrainError)
            report_failure(game, producer, Refusal.NotEnoughFood)
        return False
    producer.lacks_supply = False
    hold_supply(player, kind, 1)
    return True


@kernel
def _deliver(game: Game, producer: Unit, kind: int) -> bool:
    """False if the world has no room for it."""
    product, tally = UNIT_TYPES[kind], game.players[producer.owner].tally
    if product.traits & Trait.upgrade:
        _research(game, producer.owner, kind)
    elif product.traits & Trait.structure:
        transform(game, producer, kind)
        tally.made[kind] += 1
        tally.total_value_structures += product.price.minerals + product.price.gas
        alert(game, producer.owner, Alert.MorphComplete)
    elif not _send_out(game, producer, kind):
        return False
    elif product.recipe.twins:
        _send_out(game, producer, kind)
    return True


@kernel
def _research(game: Game, owner: int, upgrade: int) -> None:
    player = game.players[owner]
    player.owned[upgrade] = player.tally.made[upgrade] = 1
    alert(game, owner, Alert.ResearchComplete)
    for unit in game.units[1 : game.slots]:
        if is_own(unit, owner) and type_of(unit).toughened_by == upgrade:
            gain = full_health(game, owner, unit.kind) - unit.health_max
            unit.health, unit.health_max = unit.health + gain, unit.health_max + gain


@kernel
def _send_out(game: Game, producer: Unit, kind: int) -> bool:
    is_worker, hatches = UNIT_TYPES[kind].traits & Trait.worker != 0, has(producer, Trait.brood)
    rally = producer.worker_rally if is_worker and not hatches else producer.rally
    x, y = producer.x, producer.y
    if not hatches:
        facing = math.atan2(rally.y - y, rally.x - x) if rally.ability else -math.pi / 2
        x, y = _exit_of(game, producer, facing, UNIT_TYPES[kind].radius)
    unit = found(game, kind, producer.owner, x, y)
    if not is_present(unit):
        return False
    complete(game, unit)
    if hatches:
        unit.selected_by, unit.groups = producer.selected_by & 1 << unit.owner, producer.groups
    alert(game, unit.owner, Alert.TrainWorkerComplete if is_worker else Alert.TrainUnitComplete)
    if rally.ability:
        target = find(game, rally.target)
        if is_worker and rally.ability == Ability.gather and not is_present(target):
            target = quietest_field(game, unit, rally.x, rally.y)  # The field was mined out.
        give_order(game, unit, Ability.smart, target, rally.x, rally.y, False)
    return True


@kernel
def _exit_of(game: Game, structure: Unit, facing: float, radius: float) -> tuple[float, float]:
    """The free place beside a structure that is nearest to a direction."""
    reach = type_of(structure).width / 2 + radius
    turn = _SPACING * 2 * radius / reach
    for place in range(int(math.tau / turn)):
        angle = facing + turn * ((place + 1) // 2) * (1 if place % 2 else -1)
        x, y = _beside(structure, angle, reach)
        is_playable = (x, y) == clamp_to_playable(game, x, y)
        if is_playable and is_open(game, x, y) and has_room(game, 0, radius, x, y):
            return x, y
    return _beside(structure, facing, reach)


@kernel
def _beside(structure: Unit, angle: float, reach: float) -> tuple[float, float]:
    """On a square round the structure's centre."""
    dx, dy = math.cos(angle), math.sin(angle)
    stretch = reach / max(abs(dx), abs(dy))
    return structure.x + dx * stretch, structure.y + dy * stretch
