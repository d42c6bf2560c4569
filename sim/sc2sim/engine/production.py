"""Structures at work: training units and sending them to the rally point."""

import math

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.commands import give_order
from sc2sim.engine.construction import raise_structure
from sc2sim.engine.ground import clamp_to_playable, has_room, is_open
from sc2sim.engine.harvest import quietest_field
from sc2sim.engine.ledger import supply_cap
from sc2sim.engine.lifecycle import complete, found, kill
from sc2sim.engine.notices import alert, report_failure
from sc2sim.engine.orders import finish_order, product_of
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import find, has, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability, Kind
from sc2sim.rules.messages import Alert, Refusal
from sc2sim.rules.units import UNIT_TYPES, Trait

_BURNING_BELOW = 1 / 3  # Of a Terran structure's health.
_BURN = 3 / LOOPS_PER_GAME_SECOND
_SPACING = 1.1  # Of the places round a structure, in a new unit's diameters.


@kernel
def run_structure(game: Game, structure: Unit) -> None:
    if structure.progress < 1:
        if structure.kind == Kind.tech_lab:  # Add-ons need no worker.
            raise_structure(game, structure)
        return
    if structure.order_count == 0:
        if type_of(structure).card >> Ability.cancel_last & 1:
            game.players[structure.owner].tally.idle_production_loops += 1
    elif structure.orders[0].ability == Ability.build_tech_lab:
        addon = find(game, structure.partner)
        if not is_present(addon) or addon.progress == 1:
            finish_order(game, structure)
    else:
        _train(game, structure)
    if structure.health < type_of(structure).health * _BURNING_BELOW:
        structure.health -= _BURN
        if structure.health <= 0:
            kill(game, structure)


@kernel
def _train(game: Game, structure: Unit) -> None:
    kind = product_of(structure.orders[0])
    if structure.work + 1 >= UNIT_TYPES[kind].build_time and not _deliver(game, structure, kind):
        return
    # The next in the queue begins in the same loop, as in the real game.
    if structure.order_count and (structure.work or _reserve_supply(game, structure)):
        structure.work += 1


@kernel
def _reserve_supply(game: Game, structure: Unit) -> bool:
    player, supply = (
        game.players[structure.owner],
        UNIT_TYPES[product_of(structure.orders[0])].supply,
    )
    if player.supply_used + supply > supply_cap(player):
        if not structure.lacks_supply:
            structure.lacks_supply = True
            alert(game, structure.owner, Alert.TrainError)
            report_failure(game, structure, Refusal.NotEnoughFood)
        return False
    structure.lacks_supply = False
    player.supply_used += supply
    return True


@kernel
def _deliver(game: Game, structure: Unit, kind: int) -> bool:
    x, y = _exit_of(game, structure, UNIT_TYPES[kind].radius)
    unit = found(game, kind, structure.owner, x, y)
    if not is_present(unit):
        return False
    structure.orders[0].paid = False
    finish_order(game, structure)
    complete(game, unit)
    is_worker, rally = has(unit, Trait.worker), structure.rally
    alert(game, unit.owner, Alert.TrainWorkerComplete if is_worker else Alert.TrainUnitComplete)
    if rally.ability:
        target = find(game, rally.target)
        if is_worker and rally.ability == Ability.gather and not is_present(target):
            target = quietest_field(game, unit, rally.x, rally.y)  # The field was mined out.
        give_order(game, unit, Ability.smart, target, rally.x, rally.y, False)
    return True


@kernel
def _exit_of(game: Game, structure: Unit, radius: float) -> tuple[float, float]:
    """The free place beside a structure that best faces its rally point, or else the south."""
    rally, reach = structure.rally, type_of(structure).width / 2 + radius
    facing = -math.pi / 2
    if rally.ability:
        facing = math.atan2(rally.y - structure.y, rally.x - structure.x)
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
