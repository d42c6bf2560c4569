"""One game loop of the world: every unit acts on its first order."""

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.collisions import separate
from sc2sim.engine.combat import attack, fight
from sc2sim.engine.construction import (
    build,
    look_for_repairs,
    needs_builder,
    raise_structure,
    repair,
)
from sc2sim.engine.damage import bury_the_dead, land_missiles
from sc2sim.engine.ground import nearest_open
from sc2sim.engine.harvest import gather, return_cargo
from sc2sim.engine.larvae import breed, lie_idle
from sc2sim.engine.ledger import sample_income
from sc2sim.engine.lifecycle import kill
from sc2sim.engine.listing import RELISTING_PERIOD, relist
from sc2sim.engine.movement import CONTACT, approach, is_stuck, walk_to
from sc2sim.engine.orders import finish_order, start_afresh
from sc2sim.engine.production import produce
from sc2sim.engine.spells import expire, inject, recover
from sc2sim.engine.state import NEUTRAL, Game, Status, Unit
from sc2sim.engine.units import (
    addon_of,
    current_ability,
    fights_unbidden,
    find,
    has,
    is_known,
    is_mobile,
    is_present,
    type_of,
)
from sc2sim.engine.vision import VISION_PERIOD, update_vision
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability, Kind, Race
from sc2sim.rules.unit_type import Trait

_FOLLOWING_GAP = 0.5
_REPAIR_SCAN_PERIOD = 16
_BURNING_BELOW = 1 / 3  # Of a Terran structure's health.
_BURN = 3 / LOOPS_PER_GAME_SECOND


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
            elif has(unit, Trait.structure):
                _run_structure(game, unit)
            elif unit.order_count:
                produce(game, unit)
            else:
                lie_idle(game, unit)
            if unit.expires_at == game.loop and is_present(unit):
                expire(game, unit)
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
def _run_structure(game: Game, structure: Unit) -> None:
    if structure.progress < 1:
        if not needs_builder(structure):
            raise_structure(game, structure)
        return
    recover(game, structure)
    if structure.kind == Kind.hatchery:
        breed(game, structure)
    if not structure.unpowered:
        _work(game, structure)
    is_terran = type_of(structure).race == Race.terran
    if is_terran and structure.health < structure.health_max * _BURNING_BELOW:
        structure.health -= _BURN
        if structure.health <= 0:
            kill(game, structure)


@kernel
def _work(game: Game, structure: Unit) -> None:
    kind = type_of(structure)
    if kind.weapon.damage:
        if structure.cooldown > 0:
            structure.cooldown -= 1
        fight(game, structure, False)
    elif structure.order_count == 0:
        if kind.card[Ability.rally_units] or kind.card[Ability.rally_workers]:
            game.players[structure.owner].tally.idle_production_loops += 1
    elif structure.orders[0].paid:
        produce(game, structure)
    elif not 0 < addon_of(game, structure).progress < 1:
        finish_order(game, structure)


@kernel
def _run_mobile(game: Game, unit: Unit) -> None:
    recover(game, unit)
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
    elif ability == Ability.inject_larva:
        inject(game, unit)
    else:
        build(game, unit)


@kernel
def _stand_by(game: Game, unit: Unit) -> None:
    if fights_unbidden(unit):
        fight(game, unit, True)
        return
    game.players[unit.owner].tally.idle_worker_loops += has(unit, Trait.worker)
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
    elif is_mobile(target) or has(target, Trait.brood):
        if approach(game, unit, target, _FOLLOWING_GAP, True) and unit.order_count > 1:
            finish_order(game, unit)
    elif not has(target, Trait.structure):
        _travel(game, unit)
    elif approach(game, unit, target, CONTACT, True) or is_stuck(game, unit):
        finish_order(game, unit)
