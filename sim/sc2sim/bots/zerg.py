"""What a Zerg bot builds and morphs."""

from sc2sim.bots.basics import (
    coming,
    is_ready,
    order,
    order_anywhere,
    planned,
    tell_at,
    town_halls,
)
from sc2sim.bots.economy import (
    army_planned,
    army_wanted,
    build,
    grow,
    keep,
    producers_wanted,
    wants_special,
)
from sc2sim.bots.profiles import BOT_LEVELS, OPENINGS
from sc2sim.engine.harvest import is_town_hall
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import FAR, distance
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.kinds import MAKE, Ability, Kind
from sc2sim.rules.units import UNIT_TYPES

_SPARE_MINERALS = 450  # With so many, it is short of larvae.
_MOST_HATCHERIES = 3  # An expert has one more.
_TOWERS_AT = 5000


@kernel
def run_bases(game: Game, player: int, threatened: bool) -> None:
    me = game.players[player]
    _inject(game, player)
    if grow(game, player, threatened, town_halls(me) + me.owned[Kind.queen] - 1):
        return
    if _add_technology(game, player) and not threatened:
        return
    if planned(game, player, Kind.queen) < min(producers_wanted(game, me) - 1, town_halls(me)):
        order_anywhere(game, player, Kind.queen)
    _morph_army(game, player)
    is_starved = me.minerals >= _SPARE_MINERALS and not me.owned[Kind.larva]
    may_add = 2 <= town_halls(me) < _MOST_HATCHERIES + BOT_LEVELS[me.bot.level].is_expert
    if is_starved and may_add and not coming(game, player, Kind.hatchery):
        build(game, player, Kind.hatchery)


@kernel
def _add_technology(game: Game, player: int) -> bool:
    """True while saving."""
    me = game.players[player]
    opening = OPENINGS[me.bot.opening]
    if keep(game, player, Kind.spawning_pool, 1):
        return True
    if not me.owned[Kind.spawning_pool]:
        return False
    mines = 1 + (opening.special == Kind.roach and producers_wanted(game, me) > 5)
    return (
        keep(game, player, Kind.extractor, mines)
        or keep(game, player, UNIT_TYPES[opening.special].recipe.requires, 1)
        or (game.loop >= _TOWERS_AT and keep(game, player, Kind.spine_crawler, opening.towers))
    )


@kernel
def _morph_army(game: Game, player: int) -> None:
    me = game.players[player]
    special = OPENINGS[me.bot.opening].special
    for unit in game.units[1 : game.slots]:
        is_needed = unit.kind != Kind.larva or army_planned(me) < army_wanted(game, me)
        if not is_needed or unit.victim:
            continue
        if is_ready(game, unit, player, MAKE + special) and wants_special(game, player):
            order(game, unit, special)
        elif is_ready(game, unit, player, MAKE + Kind.zergling):
            order(game, unit, Kind.zergling)


@kernel
def _inject(game: Game, player: int) -> None:
    for queen in game.units[1 : game.slots]:
        has_energy = queen.energy >= ABILITIES[Ability.inject_larva].energy
        if has_energy and not queen.victim and is_ready(game, queen, player, Ability.inject_larva):
            tell_at(game, queen, Ability.inject_larva, _hatchery_for(game, queen))


@kernel
def _hatchery_for(game: Game, queen: Unit) -> Unit:
    """The nearest that has no injection under way."""
    best, least = game.units[0], FAR
    for unit in game.units[1 : game.slots]:
        is_free = is_town_hall(unit, queen.owner) and not unit.buff
        if is_free and distance(unit, queen.x, queen.y) < least:
            best, least = unit, distance(unit, queen.x, queen.y)
    return best
