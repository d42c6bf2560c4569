"""Hits, missiles, explosions and deaths, and how units take being hit."""

import math

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.ground import nearest_open
from sc2sim.engine.ledger import value_of
from sc2sim.engine.lifecycle import kill, remove
from sc2sim.engine.notices import alert_attack
from sc2sim.engine.orders import add_order, product_of
from sc2sim.engine.state import MAX_MISSILES, NEUTRAL, Game, Status, Unit
from sc2sim.engine.units import (
    distance,
    fights_unbidden,
    find,
    gap,
    has,
    is_enemy,
    is_idle_worker,
    is_own,
    is_present,
    is_seen,
    type_of,
    weapon_against,
)
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

_MINIMUM_DAMAGE = 0.5
_BLAST_DAMAGE_TO_STRUCTURES = 80.0
_FLAME_RADIUS = 0.15
_RECHARGE_DELAY = 10 * LOOPS_PER_GAME_SECOND  # From a hit until the shield comes back.
_HELP_RADIUS = 4.0
_HELP_PERIOD = 2 * LOOPS_PER_GAME_SECOND
_FLIGHT = 4.0  # How far an idle worker runs from an attacker.


@kernel
def strike(game: Game, unit: Unit, target: Unit) -> None:
    """Fires a unit's weapon."""
    weapon = weapon_against(unit, target)
    if weapon.blast_radius:
        kill(game, unit)
    elif weapon.flame_length:
        _burn(game, unit, target)
    elif weapon.missile_speed and game.missile_count < MAX_MISSILES:
        missile = game.missiles[game.missile_count]
        game.missile_count += 1
        missile.source, missile.owner, missile.target = unit.tag, unit.owner, target.tag
        missile.hits, missile.damage = 1 + weapon.extra_hits, _damage_to(unit, target)
        missile.lands_at = game.loop + math.floor(gap(unit, target) / weapon.missile_speed)
    else:
        _hit(game, target, 1 + weapon.extra_hits, _damage_to(unit, target), unit.owner, unit)


@kernel
def land_missiles(game: Game) -> None:
    flying = 0
    for missile in game.missiles[: game.missile_count]:
        target = find(game, missile.target)
        if missile.lands_at > game.loop:
            game.missiles[flying] = missile
            flying += 1
        elif is_present(target):
            source = find(game, missile.source)
            _hit(game, target, missile.hits, missile.damage, missile.owner, source)
    game.missile_count = flying


@kernel
def bury_the_dead(game: Game) -> None:
    while game.dying:  # An explosion may add to them.
        for unit in game.units[1 : game.slots]:
            if unit.status == Status.dying:
                game.dying -= 1
                game.players[unit.owner].lost[unit.kind] += 1
                if unit.last_hit_by and unit.owner != NEUTRAL:
                    _credit_kill(game, unit)
                if type_of(unit).weapon.blast_radius:
                    _explode(game, unit)
                if has(unit, Trait.brood) and unit.order_count:
                    _lose_morph(game, unit)
                remove(game, unit)


@kernel
def _lose_morph(game: Game, shell: Unit) -> None:
    """Its price is gone, while a structure's queue is refunded."""
    price = UNIT_TYPES[product_of(shell.orders[0])].price
    game.players[shell.owner].tally.assets -= price.minerals + price.gas
    shell.orders[0].paid = False


@kernel
def heal(game: Game, unit: Unit, health: float) -> None:
    gain = min(health, unit.health_max - unit.health)
    unit.health += gain
    game.players[unit.owner].tally.healed += gain


@kernel
def _damage_to(unit: Unit, target: Unit) -> float:
    """Of one hit, before armor."""
    weapon = weapon_against(unit, target)
    return weapon.damage + (weapon.bonus if has(target, weapon.bonus_against) else 0.0)


@kernel
def _is_splashed(unit: Unit, other: Unit) -> bool:
    return is_present(other) and is_enemy(other, unit.owner) and not has(other, Trait.flies)


@kernel
def _explode(game: Game, unit: Unit) -> None:
    reach = type_of(unit).weapon.blast_radius - type_of(unit).radius
    for target in game.units[1 : game.slots]:
        if _is_splashed(unit, target) and gap(unit, target) <= reach:
            if has(target, Trait.structure):
                _hurt(game, target, _BLAST_DAMAGE_TO_STRUCTURES, 0.0, unit.owner, unit)
            else:
                _hit(game, target, 1, _damage_to(unit, target), unit.owner, unit)


@kernel
def _burn(game: Game, unit: Unit, target: Unit) -> None:
    """Hits the target, and each enemy that the flame toward it touches."""
    for other in game.units[1 : game.slots]:
        dx, dy = other.x - unit.x, other.y - unit.y
        ahead = dx * unit.heading_x + dy * unit.heading_y
        aside = abs(dx * unit.heading_y - dy * unit.heading_x) - type_of(other).radius
        is_touched = 0 < ahead <= type_of(unit).weapon.flame_length and aside <= _FLAME_RADIUS
        if other.tag == target.tag or (is_touched and _is_splashed(unit, other)):
            _hit(game, other, 1, _damage_to(unit, other), unit.owner, unit)


@kernel
def _hit(game: Game, target: Unit, hits: int, damage: float, by_player: int, by: Unit) -> None:
    for _ in range(hits):
        _hurt(game, target, damage, type_of(target).armor, by_player, by)


@kernel
def _hurt(
    game: Game, target: Unit, damage: float, armor: float, by_player: int, attacker: Unit
) -> None:
    """The shield takes what it can, and armor only counts against the rest."""
    absorbed = min(damage, target.shield)
    damage = max(damage - absorbed - armor, 0.0 if absorbed else _MINIMUM_DAMAGE)
    taken = min(damage, max(target.health, 0.0))
    target.health, target.shield = target.health - damage, target.shield - absorbed
    target.recharge_at = game.loop + _RECHARGE_DELAY
    game.players[target.owner].tally.damage_taken += taken
    game.players[target.owner].tally.shield_damage_taken += absorbed
    if is_enemy(target, by_player):
        game.players[by_player].tally.damage_dealt += taken
        game.players[by_player].tally.shield_damage_dealt += absorbed
        alert_attack(game, target)
        if is_present(attacker):
            _raise_alarm(game, target, attacker)
    if target.health <= 0 or has(target, Trait.structure):  # A structure may yet burn down.
        target.last_hit_by = 1 << by_player
    if target.health <= 0:
        kill(game, target)


@kernel
def _credit_kill(game: Game, unit: Unit) -> None:
    if unit.last_hit_by >> unit.owner & 1:
        game.players[unit.owner].tally.killed_own[unit.kind] += 1
        return
    tally = game.players[1 - unit.owner].tally
    tally.killed[unit.kind] += 1
    if has(unit, Trait.structure):
        tally.killed_value_structures += value_of(unit.kind)
    else:
        tally.killed_value_units += value_of(unit.kind)


@kernel
def _raise_alarm(game: Game, target: Unit, attacker: Unit) -> None:
    """An idle worker runs. An idle fighter hits back, and so do its idle neighbours."""
    if is_idle_worker(target):
        stretch = _FLIGHT / max(distance(target, attacker.x, attacker.y), 0.1)
        x, y = nearest_open(
            game,
            target.x + (target.x - attacker.x) * stretch,
            target.y + (target.y - attacker.y) * stretch,
        )
        add_order(game, target, Ability.move, 0, x, y, False)
    _provoke(target, attacker, game.loop)
    if game.loop >= target.may_call_at:
        target.may_call_at = game.loop + _HELP_PERIOD
        for friend in game.units[1 : game.slots]:
            if is_own(friend, target.owner) and gap(friend, target) <= _HELP_RADIUS:
                _provoke(friend, attacker, game.loop + game.dynamics.help_delay)


@kernel
def _provoke(unit: Unit, attacker: Unit, chase_at: int) -> None:
    at_ease = unit.order_count == 0 and unit.victim == 0
    if at_ease and fights_unbidden(unit) and is_seen(attacker, unit.owner):
        unit.victim, unit.may_chase_at, unit.replan_at = attacker.tag, chase_at, 0
