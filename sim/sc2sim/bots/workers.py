"""Keeping a bot's workers busy."""

from sc2sim.bots.basics import spare_worker, tell_at
from sc2sim.engine.construction import needs_builder
from sc2sim.engine.harvest import harvesters_of, is_town_hall, quietest_field, workplace_of
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import FAR, find, has, is_idle_worker, is_own, is_present
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Ability
from sc2sim.rules.unit_type import Trait

_ENOUGH_GAS = 150


@kernel
def employ_workers(game: Game, player: int) -> None:
    tag, room = _emptiest_base(game, player)
    emptiest = find(game, tag)
    for unit in game.units[1 : game.slots]:
        if not is_own(unit, player):
            continue
        if is_idle_worker(unit):
            _send_to_mine(game, unit, emptiest)
        elif unit.progress < 1:
            _resume(game, unit)
        elif has(unit, Trait.gas_mine):
            _staff_gas_mine(game, unit, emptiest)
        elif has(unit, Trait.town_hall) and room > 0 and unit.tag != emptiest.tag:
            assigned, ideal = harvesters_of(game, unit)
            if assigned > ideal:
                _send_to_mine(game, spare_worker(game, player, unit.x, unit.y), emptiest)


@kernel
def _emptiest_base(game: Game, player: int) -> tuple[int, float]:
    """The tag of the mining base with the most room for workers, and that room."""
    best, most_room = game.units[0], -FAR
    for unit in game.units[1 : game.slots]:
        if is_town_hall(unit, player):
            assigned, ideal = harvesters_of(game, unit)
            if ideal and ideal - assigned > most_room:
                best, most_room = unit, ideal - assigned
    return best.tag, most_room


@kernel
def _send_to_mine(game: Game, worker: Unit, base: Unit) -> None:
    if is_present(worker) and is_present(base):
        tell_at(game, worker, Ability.gather, quietest_field(game, worker, base.x, base.y))


@kernel
def _resume(game: Game, site: Unit) -> None:
    """Sends a worker to a site that has none, and none on the way."""
    if not needs_builder(site) or site.busy_until >= game.loop:
        return
    for unit in game.units[1 : game.slots]:
        if unit.owner == site.owner and unit.order_count and unit.orders[0].target == site.tag:
            return
    tell_at(game, spare_worker(game, site.owner, site.x, site.y), Ability.smart, site)


@kernel
def _staff_gas_mine(game: Game, mine: Unit, base: Unit) -> None:
    assigned, ideal = harvesters_of(game, mine)
    wanted = ideal if game.players[mine.owner].gas < _ENOUGH_GAS else 0
    if assigned < wanted:
        worker = spare_worker(game, mine.owner, mine.x, mine.y)
        tell_at(game, worker, Ability.gather, mine)
    elif assigned > wanted:
        for unit in game.units[1 : game.slots]:
            if is_own(unit, mine.owner) and workplace_of(unit) == mine.tag and not unit.cargo:
                _send_to_mine(game, unit, base)
                return
