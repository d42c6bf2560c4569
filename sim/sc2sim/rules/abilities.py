"""Each ability's ids in the protocol, what it aims at, what it costs and what it makes."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sc2sim.actions import FUNCTIONS
from sc2sim.catalog import LOOPS_PER_GAME_SECOND as SECOND
from sc2sim.records import Record
from sc2sim.rules.kinds import ABILITY_COUNT, KIND_COUNT, MAKE, Ability, Buff, Card, Kind, card
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES


class Aim(IntEnum):
    """What an ability needs as its target."""

    nothing = 0
    point = 1
    unit = 2
    point_or_unit = 3


class AbilityType(Record):
    id: int
    general_id: int  # The id that stands for it and its like; 0 with none.
    raw_function: int  # How pysc2 names it in a unit's orders.
    aim: int
    product: int  # A Kind, as is the next.
    requires: int
    energy: float  # What it costs its caster, as is the next.
    health: float
    range: float
    buff: int
    duration: int


_GENERAL_IDS = {function.ability: function.general_ability for function in FUNCTIONS}


def _row(id: int, raw: int, aim: Aim, **rest: Any) -> AbilityType:
    return AbilityType(id=id, general_id=_GENERAL_IDS[id], raw_function=raw, aim=aim, **rest)


def _making(kind: Kind) -> AbilityType:
    traits, recipe = UNIT_TYPES[kind].traits, UNIT_TYPES[kind].recipe
    if not recipe.maker:
        return AbilityType()
    aim = Aim.nothing
    if UNIT_TYPES[recipe.maker].traits & Trait.worker:
        aim = Aim.unit if traits & Trait.gas_mine else Aim.point
    return _row(recipe.ability_id, recipe.raw_function, aim, product=kind, requires=recipe.requires)


_STIM = {"requires": Kind.stimpack, "duration": 15 * SECOND}
_ANYWHERE = 500

ABILITIES = AbilityType.table({
    Ability.smart: _row(1, 1, Aim.point_or_unit),
    Ability.stop: _row(4, 155, Aim.nothing),
    Ability.move: _row(16, 547, Aim.point_or_unit),
    Ability.patrol: _row(17, 551, Aim.point_or_unit),
    Ability.hold: _row(18, 543, Aim.nothing),
    Ability.attack: _row(23, 4, Aim.point_or_unit),
    Ability.gather: _row(295, 359, Aim.unit),
    Ability.return_cargo: _row(296, 362, Aim.nothing),
    Ability.repair: _row(316, 329, Aim.unit),
    Ability.halt: _row(348, 355, Aim.nothing),
    Ability.rally_units: _row(195, 415, Aim.point_or_unit),
    Ability.rally_workers: _row(203, 417, Aim.point_or_unit),
    Ability.cancel_last: _row(306, 131, Aim.nothing),
    Ability.cancel_construction: _row(314, 125, Aim.nothing),
    Ability.stim: _row(380, 344, Aim.nothing, health=10, buff=Buff.Stimpack, **_STIM),
    Ability.stim_marauder: _row(
        253, 342, Aim.nothing, health=20, buff=Buff.StimpackMarauder, **_STIM,
    ),
    Ability.call_down_mule: _row(171, 297, Aim.point_or_unit, energy=50, range=_ANYWHERE),
    Ability.chrono_boost: _row(
        3755, 122, Aim.unit, energy=50, range=_ANYWHERE, buff=Buff.ChronoBoostEnergyCost,
        duration=28 * SECOND,
    ),
    Ability.inject_larva: _row(
        251, 315, Aim.unit, energy=25, range=0.1, buff=Buff.QueenSpawnLarvaTimer,
        duration=40 * SECOND,
    ),
    **{MAKE + kind: _making(kind) for kind in Kind},
})  # fmt: skip

#: The id and the raw function under which some kinds have an ability.
_OWN_NAMES = {
    Kind.probe: {Ability.gather: (298, 358), Ability.return_cargo: (299, 154)},
    Kind.drone: {Ability.gather: (1183, 356), Ability.return_cargo: (1184, 360)},
    Kind.mule: {
        Ability.gather: (166, 357), Ability.return_cargo: (167, 361), Ability.repair: (78, 325),
    },
    Kind.nexus: {Ability.rally_workers: (207, 138)},
    Kind.hatchery: {Ability.rally_units: (211, 419), Ability.rally_workers: (212, 421)},
}  # fmt: skip

#: [kind, ability]: how the protocol and pysc2 name it.
ABILITY_IDS = np.tile(np.asarray(ABILITIES)["id"], (KIND_COUNT, 1))
RAW_FUNCTIONS = np.tile(np.asarray(ABILITIES)["raw_function"], (KIND_COUNT, 1))
for _kind, _names in _OWN_NAMES.items():
    for _ability, _name in _names.items():
        ABILITY_IDS[_kind, _ability], RAW_FUNCTIONS[_kind, _ability] = _name

#: The ability that a protocol id means. A general id means the first of its like.
ABILITY_BY_ID = {
    int(id): ability
    for ability in reversed(range(ABILITY_COUNT))
    for id in (*ABILITY_IDS[:, ability], ABILITIES[ability].general_id)
    if id
}


def general_ability(id: int) -> int:
    """The first of the like of the ability with this id, which pysc2's functions stand for."""
    ability = ABILITY_BY_ID.get(id, Ability.none)
    return ABILITY_BY_ID.get(int(ABILITIES[ability].general_id), ability)


def usual_card(kind: Kind) -> Card:
    products = (each for each in Kind if kind and UNIT_TYPES[each].recipe.maker == kind)
    return UNIT_TYPES[kind].card | card(*(MAKE + product for product in products))


def meanings_on(abilities: Card) -> NDArray[np.int16]:
    """For each ability, the one on the card that it stands for: itself, its like, or none."""
    meanings = np.zeros(ABILITY_COUNT, np.int16)
    for ability in np.flatnonzero(abilities).tolist():
        meanings[[general_ability(int(ABILITIES[ability].id)), ability]] = ability
    return meanings
