"""Keeps each player's alerts, and the orders that failed after they had been taken."""

from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.state import KEPT_FAILURES, Game, Unit
from sc2sim.engine.units import has
from sc2sim.jit import kernel
from sc2sim.rules.messages import Alert
from sc2sim.rules.unit_type import Trait

_ALARM_PERIOD = 15 * LOOPS_PER_GAME_SECOND


@kernel
def alert(game: Game, player: int, which: int) -> None:
    game.players[player].notices.alerts[which] += 1


@kernel
def alert_attack(game: Game, victim: Unit) -> None:
    """A fight raises one alert for the units and one for the structures, and more if it lasts."""
    notices, is_structure = game.players[victim.owner].notices, has(victim, Trait.structure)
    if game.loop >= notices.next_alarm_at[int(is_structure)]:
        notices.next_alarm_at[int(is_structure)] = game.loop + _ALARM_PERIOD
        notices.alerts[Alert.BuildingUnderAttack if is_structure else Alert.UnitUnderAttack] += 1


@kernel
def report_failure(game: Game, unit: Unit, refusal: int) -> None:
    """Of the unit's first order."""
    notices = game.players[unit.owner].notices
    failure = notices.failures[notices.failure_count % KEPT_FAILURES]
    failure.tag, failure.ability, failure.refusal = unit.tag, unit.orders[0].ability, refusal
    failure.kind = unit.kind
    notices.failure_count += 1
