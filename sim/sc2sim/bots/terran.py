"""What a Terran bot builds and trains."""

import math

from sc2sim.bots.basics import (
    is_ready,
    order,
    order_anywhere,
    planned,
    tell_at,
)
from sc2sim.bots.economy import (
    army_wanted,
    grow,
    keep,
    producers_wanted,
)
from sc2sim.bots.profiles import BOT_LEVELS, OPENINGS
from sc2sim.engine.harvest import is_town_hall, quietest_field
from sc2sim.engine.state import Game
from sc2sim.engine.units import addon_of, has, is_own, is_present
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.kinds import MAKE, Ability, Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

_FACTORY_AT = 7000


@kernel
def run_bases(game: Game, player: int, threatened: bool) -> None:
    me = game.players[player]
    is_expert = BOT_LEVELS[me.bot.level].is_expert
    if is_expert and _run_orbitals(game, player):
        return
    if grow(game, player, threatened, me.owned[Kind.barracks]):
        return
    if me.owned[Kind.barracks] and (is_expert or OPENINGS[me.bot.opening].special):
        keep(game, player, Kind.refinery, 1)
    if is_expert:
        _add_technology(game, player)
    _run_barracks(game, player, is_expert)
    keep(game, player, Kind.barracks, producers_wanted(game, me))


@kernel
def _run_orbitals(game: Game, player: int) -> bool:
    """Morphs each Command Center, and calls down MULEs. True while saving."""
    me, is_saving = game.players[player], False
    for unit in game.units[1 : game.slots]:
        if not is_town_hall(unit, player):
            continue
        if unit.energy >= ABILITIES[Ability.call_down_mule].energy:
            tell_at(game, unit, Ability.call_down_mule, quietest_field(game, unit, unit.x, unit.y))
        elif me.owned[Kind.barracks] and is_ready(game, unit, player, MAKE + Kind.orbital_command):
            is_saving |= not order(game, unit, Kind.orbital_command)
    return is_saving and me.tally.mineral_rate > 0


@kernel
def _add_technology(game: Game, player: int) -> None:
    me = game.players[player]
    for upgrade in (Kind.stimpack, Kind.combat_shield):
        if not me.owned[upgrade]:
            order_anywhere(game, player, upgrade)
    if game.loop >= _FACTORY_AT and game.players[player].owned[Kind.combat_shield]:
        keep(game, player, Kind.factory, 1)
        order_anywhere(game, player, Kind.hellion)


@kernel
def _run_barracks(game: Game, player: int, is_expert: bool) -> None:
    me = game.players[player]
    opening = OPENINGS[me.bot.opening]
    labs = max(math.ceil(me.owned[Kind.barracks] * opening.special_share), int(is_expert))
    # An expert's gas goes into its upgrades first.
    has_spare_gas = not is_expert or planned(game, player, Kind.combat_shield) > 0
    for unit in game.units[1 : game.slots]:
        addon = addon_of(game, unit)
        has_lane = has(addon, Trait.reactor) and unit.order_count == 1
        if not (unit.kind == Kind.barracks and is_own(unit, player) and unit.progress == 1):
            continue
        if unit.order_count and not has_lane:
            continue
        if not is_present(addon) and me.gas > 0:
            wants_lab = planned(game, player, Kind.tech_lab) < labs
            if wants_lab and order(game, unit, Kind.tech_lab):
                continue
            wants_reactor = is_expert and has_spare_gas and not opening.special
            if wants_reactor and order(game, unit, Kind.barracks_reactor):
                continue
        if me.army_supply < army_wanted(game, me):
            has_gas = has_spare_gas and me.gas >= UNIT_TYPES[Kind.marauder].gas
            is_heavy = addon.kind == Kind.tech_lab and has_gas
            order(game, unit, Kind.marauder if is_heavy else Kind.marine)
