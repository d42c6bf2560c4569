"""One game loop of the world: every unit acts on its first order."""

from sc2sim.engine.collisions import separate
from sc2sim.engine.combat import attack, fight
from sc2sim.engine.construction import build, look_for_repairs, repair
from sc2sim.engine.damage import bury_the_dead, heal, land_missiles
from sc2sim.engine.ground import nearest_open
from sc2sim.engine.harvest import gather, return_cargo
from sc2sim.engine.ledger import sample_income
from sc2sim.engine.listing import RELISTING_PERIOD, relist
from sc2sim.engine.movement import CONTACT, approach, is_stuck, walk_to
from sc2sim.engine.orders import finish_order, start_afresh
from sc2sim.engine.production import run_structure
from sc2sim.engine.state import NEUTRAL, Game, Status, Unit
from sc2sim.engine.units import current_ability, find, has, is_known, is_mobile, type_of
from sc2sim.engine.vision import VISION_PERIOD, update_vision
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability
from sc2sim.rules.units import Trait

_FOLLOWING_GAP = 0.5
_REPAIR_SCAN_PERIOD = 16


@kernel
def run_loop(game: Game) -> None:
    game.loop += 1
    # Whoever acts first shoots first, so the order of play turns round with each loop.
    last = game.slots - 1
    for turn in range(last):
        unit = game.units[1 + turn if game.loop % 2 else last - turn]
        if unit.owner != NEUTRAL and (
            unit.status == Status.present or unit.status == Status.inside
        ):
            if is_mobile(unit):
                _run_mobile(game, unit)
            else:
                run_structure(game, unit)
    land_missiles(game)
    bury_the_dead(game)
    if game.crowded:
        separate(game)
    if game.loop % VISION_PERIOD == 0:
        update_vision(game)
    if game.loop % RELISTING_PERIOD == 0:
        relist(game)
    sample_income(game)


@kernel
def _run_mobile(game: Game, unit: Unit) -> None:
    kind = type_of(unit)
    if kind.regeneration and unit.health < kind.health:
        heal(game, unit, kind.regeneration)
    if unit.cooldown > 0:
        unit.cooldown -= 1
    unit.moved = unit.planted = False
    ability = current_ability(unit)
    if ability == Ability.gather:
        gather(game, unit)
    elif ability == Ability.return_cargo:
        return_cargo(game, unit)
    else:
        _obey(game, unit, ability)
        unit.unsettled |= unit.moved
        game.crowded |= unit.unsettled
    if not unit.moved:
        unit.speed = 0


@kernel
def _obey(game: Game, unit: Unit, ability: int) -> None:
    if ability == Ability.none:
        _stand_by(game, unit)
    elif ability == Ability.move or ability == Ability.attack:
        if unit.orders[0].target:
            _pursue(game, unit)
        elif ability == Ability.move or not fight(game, unit, True):
            _travel(game, unit)
    elif ability == Ability.patrol:
        _patrol(game, unit)
    elif ability == Ability.hold and unit.order_count == 1:
        fight(game, unit, False)
        unit.planted = True
    elif ability == Ability.hold or ability == Ability.stop:
        finish_order(game, unit)
    elif ability == Ability.repair:
        repair(game, unit)
    else:
        build(game, unit)


@kernel
def _stand_by(game: Game, unit: Unit) -> None:
    if not has(unit, Trait.worker):
        fight(game, unit, True)
        return
    game.players[unit.owner].tally.idle_worker_loops += 1
    if unit.auto_repair and game.loop % _REPAIR_SCAN_PERIOD == 0:
        look_for_repairs(game, unit)


@kernel
def _travel(game: Game, unit: Unit) -> None:
    order = unit.orders[0]
    if walk_to(game, unit, order.x, order.y) or is_stuck(game, unit):
        unit.post_x, unit.post_y = order.x, order.y
        finish_order(game, unit)


@kernel
def _patrol(game: Game, unit: Unit) -> None:
    order = unit.orders[0]
    if fight(game, unit, True):
        return
    if unit.order_count > 1:
        _travel(game, unit)
    elif walk_to(game, unit, order.x, order.y) or is_stuck(game, unit):
        order.x, order.y, unit.post_x, unit.post_y = unit.post_x, unit.post_y, order.x, order.y
        start_afresh(unit)


@kernel
def _pursue(game: Game, unit: Unit) -> None:
    """Follows or attacks the order's target."""
    order = unit.orders[0]
    target = find(game, order.target)
    if not is_known(target, unit.owner):
        if order.ability == Ability.attack and target.status != Status.present:
            unit.post_x, unit.post_y = unit.x, unit.y
            finish_order(game, unit)
        else:  # Go to where it was last seen.
            order.target = 0
            order.x, order.y = nearest_open(game, order.x, order.y)
            start_afresh(unit)
        return
    order.x, order.y = target.x, target.y
    if order.ability == Ability.attack:
        if target.status == Status.present:
            attack(game, unit, target)
        else:
            approach(game, unit, target, CONTACT, False)
    elif is_mobile(target):
        if approach(game, unit, target, _FOLLOWING_GAP, True) and unit.order_count > 1:
            finish_order(game, unit)
    elif not has(target, Trait.structure):
        _travel(game, unit)
    elif approach(game, unit, target, CONTACT, True) or is_stuck(game, unit):
        finish_order(game, unit)
