"""Choosing a target and attacking it."""

import numpy as np

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.chance import uniform
from sc2sim.engine.damage import strike
from sc2sim.engine.movement import approach, turn_toward
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import (
    FAR,
    STIM_FACTOR,
    distance,
    find,
    gap,
    is_seen,
    is_stimmed,
    type_of,
    weapon_against,
)
from sc2sim.jit import kernel
from sc2sim.rules.unit_type import Trait, UnitType
from sc2sim.rules.units import UNIT_TYPES

_LONGEST_WAIT = 8  # Between scans, when no enemy is near enough to come within reach sooner.
_RANGE_SLOP = 1.0  # An attack once begun still lands on a target that has got this much farther.
_EARLIEST, _LATEST = -0.0625 * LOOPS_PER_GAME_SECOND, 0.125 * LOOPS_PER_GAME_SECOND
_LEASH = 21.0
_WIDEST = 3.75  # Along either axis, no two centres are farther apart than their gap plus this.


def _handicap_of(kind: UnitType) -> float:
    """Added to a target's distance: first the armed, then other units, structures and brood."""
    if kind.weapon.damage:
        return 0.0
    return 200.0 if kind.traits & Trait.brood else 100.0 if kind.traits & Trait.structure else 50.0


_HANDICAPS = np.array([_handicap_of(kind) for kind in UNIT_TYPES])


@kernel
def attack(game: Game, unit: Unit, target: Unit) -> None:
    """One loop of closing in on a target, turning to it, or firing."""
    weapon = weapon_against(unit, target)
    if unit.windup:
        unit.planted = True
        unit.windup -= 1
        if unit.windup == 0 and gap(unit, target) <= weapon.range + _RANGE_SLOP:
            strike(game, unit, target)
    elif game.loop < unit.may_chase_at and gap(unit, target) > weapon.range:
        unit.planted = True
    elif approach(game, unit, target, weapon.range, False):
        unit.planted = True
        if turn_toward(game, unit, target.x, target.y) and unit.cooldown <= 0:
            period = weapon.period / STIM_FACTOR if is_stimmed(unit) else weapon.period
            unit.cooldown += period + game.dynamics.extra_cooldown
            unit.cooldown += uniform(game, _EARLIEST, _LATEST)
            unit.windup = int(weapon.damage_point + game.dynamics.extra_windup)
            unit.may_chase_at = game.loop + unit.windup + round(weapon.backswing)
            if unit.windup == 0:
                strike(game, unit, target)


@kernel
def fight(game: Game, unit: Unit, may_chase: bool) -> bool:
    """Attacks whatever the unit picks for itself. False if it picks nothing."""
    if not (unit.victim or game.players[unit.owner].sees_enemy):
        return False
    victim = find(game, unit.victim)
    lost = unit.victim != 0 and not _is_worth_keeping(unit, victim, may_chase)
    if lost:
        victim = game.units[0]
        _switch_to(unit, victim)
    if lost or game.loop >= unit.scan_at:
        victim = _reconsider(game, unit, victim, may_chase)
    if unit.victim:
        attack(game, unit, victim)
    return unit.victim != 0


@kernel
def _is_worth_keeping(unit: Unit, victim: Unit, may_chase: bool) -> bool:
    if not is_seen(victim, unit.owner):
        return False
    if not may_chase:
        return unit.windup > 0 or gap(unit, victim) <= weapon_against(unit, victim).range
    return unit.order_count > 0 or distance(unit, unit.post_x, unit.post_y) <= _LEASH


@kernel
def _switch_to(unit: Unit, victim: Unit) -> None:
    if unit.windup:
        unit.cooldown = unit.windup = 0
    unit.victim, unit.replan_at = victim.tag, 0


@kernel
def _reconsider(game: Game, unit: Unit, victim: Unit, may_chase: bool) -> Unit:
    """Keeps to an armed victim within range; otherwise takes the best target around."""
    weapon = type_of(unit).weapon
    engaged = unit.victim != 0 and gap(unit, victim) <= weapon_against(unit, victim).range
    if unit.windup or (engaged and not _HANDICAPS[victim.kind]):
        unit.scan_at = game.loop + game.dynamics.scan_period
        return victim
    best = _best_target(game, unit, weapon.scan_range if may_chase else weapon.range)
    is_no_better = engaged and _HANDICAPS[best.kind] >= _HANDICAPS[victim.kind]
    if best.tag == 0 or best.tag == victim.tag or is_no_better:
        return victim
    if unit.victim == 0 and unit.order_count == 0:
        unit.post_x, unit.post_y = unit.x, unit.y
    _switch_to(unit, best)
    return best


@kernel
def _best_target(game: Game, unit: Unit, reach: float) -> Unit:
    """The nearest enemy within reach, by its handicap. Also sets when to look again."""
    best, best_rank = game.units[0], FAR
    closing_speed = 2 * game.top_speed
    horizon = reach + _LONGEST_WAIT * closing_speed
    enemy, bound, nearest = 1 - unit.owner, horizon + _WIDEST, horizon
    for other in game.units[1 : game.slots]:
        if other.owner != enemy or max(abs(other.x - unit.x), abs(other.y - unit.y)) > bound:
            continue
        if is_seen(other, unit.owner) and weapon_against(unit, other).damage:
            span = gap(unit, other)
            nearest = min(nearest, span)
            rank = span + _HANDICAPS[other.kind]
            if span <= reach and rank < best_rank:
                best, best_rank = other, rank
    wait = int((nearest - reach) / closing_speed)
    unit.scan_at = game.loop + max(wait, game.dynamics.scan_period)
    return best
