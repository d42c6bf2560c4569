"""Abilities that cost energy or health, the buffs that they leave, and what comes back in time."""

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.damage import heal
from sc2sim.engine.ground import is_set
from sc2sim.engine.larvae import spawn_larvae
from sc2sim.engine.lifecycle import create, remove
from sc2sim.engine.movement import approach, is_stuck
from sc2sim.engine.notices import alert
from sc2sim.engine.orders import add_order, finish_order
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import find, has, is_own, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.kinds import Ability, Buff, Kind
from sc2sim.rules.messages import Alert, Refusal
from sc2sim.rules.unit_type import Trait

MOST_ENERGY = 200.0

_ENERGY_RATE = 0.5625 / LOOPS_PER_GAME_SECOND
_SHIELD_RATE = 2 / LOOPS_PER_GAME_SECOND
_INJECTED_LARVAE = 3


@kernel
def recover(game: Game, unit: Unit) -> None:
    """One loop of a finished unit's health, shield and energy."""
    kind = type_of(unit)
    if kind.regeneration and unit.health < unit.health_max:
        heal(game, unit, kind.regeneration)
    if kind.shield and game.loop >= unit.recharge_at:
        unit.shield = min(unit.shield + _SHIELD_RATE, kind.shield)
    if kind.first_energy:
        unit.energy = min(unit.energy + _ENERGY_RATE, MOST_ENERGY)


@kernel
def expire(game: Game, unit: Unit) -> None:
    """Ends a unit's buff, or its life."""
    unit.expires_at, buff, unit.buff = 0, unit.buff, Buff.none
    if type_of(unit).lifetime:
        alert(game, unit.owner, Alert.MULEExpired)
        remove(game, unit)
    elif buff == Buff.QueenSpawnLarvaTimer:
        alert(game, unit.owner, Alert.LarvaHatched)
        spawn_larvae(game, unit, _INJECTED_LARVAE)
        if unit.injections:
            unit.injections -= 1
            _apply_buff(game, unit, Ability.inject_larva)


@kernel
def is_spell(ability: int) -> bool:
    return ABILITIES[ability].energy > 0 or ABILITIES[ability].health > 0


@kernel
def order_spell(
    game: Game, caster: Unit, ability: int, target: Unit, x: float, y: float, queued: bool
) -> int:
    """Returns a `Refusal`. Only a Queen has to walk to her target first."""
    if ability == Ability.call_down_mule:
        return _call_down_mule(game, caster, target, x, y)
    if ABILITIES[ability].health:
        caster.health -= ABILITIES[ability].health
        _apply_buff(game, caster, ability)
    elif not _is_fit_target(game, caster, ability, target):
        return Refusal.CantTargetThatUnit
    elif ability == Ability.chrono_boost:
        caster.energy -= ABILITIES[ability].energy
        _apply_buff(game, target, ability)
    elif not add_order(game, caster, ability, target.tag, x, y, queued):
        return Refusal.OrderQueueIsFull
    return Refusal.Success


@kernel
def inject(game: Game, queen: Unit) -> None:
    """One loop of that order."""
    hatchery, row = find(game, queen.orders[0].target), ABILITIES[Ability.inject_larva]
    if not is_present(hatchery) or queen.energy < row.energy or is_stuck(game, queen):
        finish_order(game, queen)
    elif approach(game, queen, hatchery, row.range, False):
        queen.energy -= row.energy
        if hatchery.buff:
            hatchery.injections += 1
        else:
            _apply_buff(game, hatchery, Ability.inject_larva)
        finish_order(game, queen)


@kernel
def _is_fit_target(game: Game, caster: Unit, ability: int, target: Unit) -> bool:
    if not is_own(target, caster.owner) or target.progress < 1:
        return False
    if ability == Ability.inject_larva:
        return target.kind == Kind.hatchery
    is_alike = type_of(target).race == type_of(caster).race
    return is_alike and game.setup.cards[target.kind, Ability.cancel_last] != Ability.none


@kernel
def _apply_buff(game: Game, unit: Unit, ability: int) -> None:
    unit.buff, unit.duration = ABILITIES[ability].buff, ABILITIES[ability].duration
    unit.expires_at = game.loop + unit.duration


@kernel
def _call_down_mule(game: Game, caster: Unit, target: Unit, x: float, y: float) -> int:
    if not is_set(game, game.players[caster.owner].visible, x, y):
        return Refusal.MustTargetVisibleLocation
    mule = create(game, Kind.mule, caster.owner, x, y)
    if not is_present(mule):
        return Refusal.CouldntAllocateUnit
    caster.energy -= ABILITIES[Ability.call_down_mule].energy
    if has(target, Trait.minerals):
        add_order(game, mule, Ability.gather, target.tag, x, y, False)
    return Refusal.Success
