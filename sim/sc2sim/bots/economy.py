"""What a bot of any race spends its money on. A step that is saving up for something says so."""

from sc2sim.bots.basics import (
    coming,
    is_ready,
    order,
    order_anywhere,
    planned,
    spare_worker,
    tell,
    tell_at,
    town_halls,
)
from sc2sim.bots.profiles import BOT_LEVELS, OPENINGS
from sc2sim.bots.siting import find_plot, free_geyser, has_town_at
from sc2sim.engine.ledger import MAX_SUPPLY, can_afford
from sc2sim.engine.state import Game, Player
from sc2sim.jit import kernel
from sc2sim.rules.kinds import MAKE, Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import BASICS, UNIT_TYPES

_FIRST_WORKERS = 12
_EXPERTS_SHARE = 0.55
_THIRD_BASE_AT = 18_000  # By then the main base is running dry.


@kernel
def grow(game: Game, player: int, threatened: bool, producers: int) -> bool:
    """Supply, workers and bases, in that order. True while saving."""
    if _add_supply(game, player, 3 + 2 * producers):
        return True
    _train_workers(game, player)
    return not threatened and _expand(game, player)


@kernel
def producers_wanted(game: Game, me: Player) -> int:
    level = BOT_LEVELS[me.bot.level]
    return min(1 + game.loop // level.time_per_producer, level.max_producers)


@kernel
def army_wanted(game: Game, me: Player) -> float:
    """In supply."""
    pace = BOT_LEVELS[me.bot.level].time_per_army_supply
    return game.loop // pace * OPENINGS[me.bot.opening].army_size


@kernel
def army_planned(me: Player) -> float:
    """In supply, with what is in training."""
    queens = me.owned[Kind.queen] * UNIT_TYPES[Kind.queen].supply
    return me.supply_used - me.workers - me.workers_in_training - queens


@kernel
def wants_special(game: Game, player: int) -> bool:
    """Whether its opening's special unit is due, and it has the gas and the structure for one."""
    me = game.players[player]
    opening = OPENINGS[me.bot.opening]
    special = UNIT_TYPES[opening.special]
    if not me.owned[special.recipe.requires] or me.gas < special.price.gas:
        return False
    supply = planned(game, player, opening.special) * special.supply
    return supply <= special_share(me) * army_planned(me)


@kernel
def special_share(me: Player) -> float:
    """An expert gets more out of them."""
    share = OPENINGS[me.bot.opening].special_share
    return max(share, _EXPERTS_SHARE) if BOT_LEVELS[me.bot.level].is_expert else share


@kernel
def build(game: Game, player: int, kind: int) -> bool:
    """False if it lacks the money or a place."""
    if not can_afford(game.players[player], kind):
        return False
    if UNIT_TYPES[kind].traits & Trait.gas_mine:
        geyser = free_geyser(game, player)
        return tell_at(game, spare_worker(game, player, geyser.x, geyser.y), MAKE + kind, geyser)
    has_plot, x, y = find_plot(game, player, kind)
    return has_plot and tell(game, spare_worker(game, player, x, y), MAKE + kind, 0, x, y)


@kernel
def keep(game: Game, player: int, kind: int, count: int) -> bool:
    """Builds one more if it has too few. True while saving minerals."""
    me, required = game.players[player], UNIT_TYPES[kind].recipe.requires
    if (required and not me.owned[required]) or planned(game, player, kind) >= count:
        return False
    is_saving = me.minerals < UNIT_TYPES[kind].price.minerals and me.tally.mineral_rate > 0
    build(game, player, kind)
    return is_saving


@kernel
def _add_supply(game: Game, player: int, margin: int) -> bool:
    me = game.players[player]
    kind = BASICS[me.race].supply
    provided = me.supply_provided + coming(game, player, kind) * UNIT_TYPES[kind].supply_provided
    if provided >= MAX_SUPPLY or provided - me.supply_used >= margin:
        return False
    is_saving = not can_afford(me, kind)
    if UNIT_TYPES[kind].traits & Trait.structure:
        build(game, player, kind)
    else:
        order_anywhere(game, player, kind)
    return is_saving


@kernel
def _train_workers(game: Game, player: int) -> None:
    me = game.players[player]
    level, kind = BOT_LEVELS[me.bot.level], BASICS[me.race].worker
    wanted = min(_FIRST_WORKERS + 1 + game.loop // level.time_per_worker, level.max_workers)
    for unit in game.units[1 : game.slots]:
        if is_ready(game, unit, player, MAKE + kind) and planned(game, player, kind) < wanted:
            order(game, unit, kind)


@kernel
def _expand(game: Game, player: int) -> bool:
    """Builds the next town hall when it is due, or one that was lost."""
    me = game.players[player]
    kind = BASICS[me.race].town_hall
    expand_at = BOT_LEVELS[me.bot.level].expand_at * OPENINGS[me.bot.opening].expand_time
    wanted = 1 + (game.loop >= expand_at) + (game.loop >= _THIRD_BASE_AT)
    if town_halls(me) >= wanted or coming(game, player, kind):
        return False
    if not can_afford(me, kind):
        return me.tally.mineral_rate > 0
    for site in me.bot.bases[:wanted]:
        worker = spare_worker(game, player, site.x, site.y)
        if not has_town_at(game, player, site) and tell(
            game, worker, MAKE + kind, 0, site.x, site.y
        ):
            break
    return False
