"""What an expert bot's units do in a fight: they stim, kite, and finish off the wounded."""

from sc2sim.bots.basics import tell, tell_at
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import find, gap, has, is_enemy, is_own, is_seen, is_stimmed, type_of
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability, Kind
from sc2sim.rules.unit_type import Trait

_FIT_TO_STIM = 0.7  # Of its health.
_KITING_GAP, _STEP_LOOPS = 3.0, 8


@kernel
def fight_well(game: Game, player: int) -> None:
    for unit in game.units[1 : game.slots]:
        if not (is_own(unit, player) and has(unit, Trait.army) and unit.victim):
            continue
        victim = find(game, unit.victim)
        is_fit = unit.health > _FIT_TO_STIM * unit.health_max and not is_stimmed(unit)
        if is_fit and game.players[player].owned[Kind.stimpack] and has(victim, Trait.walks):
            tell(game, unit, Ability.stim, 0, 0.0, 0.0)
        if unit.windup:
            continue
        if _should_kite(unit, victim):
            tell(game, unit, Ability.move, 0, 2 * unit.x - victim.x, 2 * unit.y - victim.y)
        else:
            weakest = _weakest_in_range(game, unit, victim)
            if weakest.tag != victim.tag:
                tell_at(game, unit, Ability.attack, weakest)


@kernel
def _should_kite(unit: Unit, victim: Unit) -> bool:
    """Whether it can step back from a slower enemy without missing a shot."""
    mine, theirs = type_of(unit), type_of(victim)
    has_edge = (
        mine.speed > theirs.speed > 0 and mine.weapon.range > theirs.weapon.range + _KITING_GAP
    )
    return has_edge and unit.cooldown > _STEP_LOOPS and gap(unit, victim) < _KITING_GAP


@kernel
def _weakest_in_range(game: Game, unit: Unit, best: Unit) -> Unit:
    for enemy in game.units[1 : game.slots]:
        is_fighter = is_enemy(enemy, unit.owner) and has(enemy, Trait.army)
        is_weaker = is_fighter and enemy.health + enemy.shield < best.health + best.shield
        if (
            is_weaker
            and is_seen(enemy, unit.owner)
            and gap(unit, enemy) <= type_of(unit).weapon.range
        ):
            best = enemy
    return best
