"""What a Protoss bot builds and trains."""

from sc2sim.bots.basics import (
    coming,
    is_ready,
    order,
    planned,
    tell_at,
)
from sc2sim.bots.economy import (
    army_planned,
    army_wanted,
    build,
    grow,
    keep,
    producers_wanted,
    special_share,
    wants_special,
)
from sc2sim.bots.profiles import BOT_LEVELS, OPENINGS
from sc2sim.engine.cards import is_producing
from sc2sim.engine.harvest import is_town_hall
from sc2sim.engine.state import Game
from sc2sim.engine.units import is_own
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.kinds import MAKE, Ability, Kind

_SPARE_MINERALS = 400  # With so many, it has found no powered ground.
_TOWERS_AT = 5000


@kernel
def run_bases(game: Game, player: int, threatened: bool) -> None:
    me = game.players[player]
    if BOT_LEVELS[me.bot.level].is_expert:
        _chrono_boost(game, player)
    if grow(game, player, threatened, me.owned[Kind.gateway]) or not me.owned[Kind.pylon]:
        return
    if _add_technology(game, player) and not threatened:
        return
    for unit in game.units[1 : game.slots]:
        is_needed = army_planned(me) < army_wanted(game, me)
        if is_needed and is_ready(game, unit, player, MAKE + Kind.zealot):
            order(game, unit, Kind.stalker if wants_special(game, player) else Kind.zealot)
    if planned(game, player, Kind.gateway) < producers_wanted(game, me):
        is_built = build(game, player, Kind.gateway)
        if not is_built and me.minerals >= _SPARE_MINERALS and not coming(game, player, Kind.pylon):
            build(game, player, Kind.pylon)


@kernel
def _add_technology(game: Game, player: int) -> bool:
    """True while saving."""
    me = game.players[player]
    opening = OPENINGS[me.bot.opening]
    if me.owned[Kind.gateway]:
        mines = 1 + (special_share(me) > 0.5 and producers_wanted(game, me) > 4)
        if keep(game, player, Kind.assimilator, mines) or keep(
            game, player, Kind.cybernetics_core, 1
        ):
            return True
    if not opening.towers or game.loop < _TOWERS_AT:
        return False
    return keep(game, player, Kind.forge, 1) or keep(
        game, player, Kind.photon_cannon, opening.towers
    )


@kernel
def _chrono_boost(game: Game, player: int) -> None:
    """On the first structure that is at work."""
    for nexus in game.units[1 : game.slots]:
        if is_town_hall(nexus, player) and nexus.energy >= ABILITIES[Ability.chrono_boost].energy:
            for unit in game.units[1 : game.slots]:
                is_at_work = is_own(unit, player) and is_producing(unit) and not unit.buff
                if is_at_work and tell_at(game, nexus, Ability.chrono_boost, unit):
                    break
