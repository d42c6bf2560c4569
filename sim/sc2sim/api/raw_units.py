"""Sightings as the protocol's raw units."""

import math
from collections import namedtuple
from typing import Any

from s2clientprotocol import raw_pb2 as raw

from sc2sim.engine.spells import MOST_ENERGY
from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import SLOT_SHIFT
from sc2sim.interface import Alliance
from sc2sim.rules.abilities import ABILITIES, ABILITY_IDS, Aim
from sc2sim.rules.kinds import Ability
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES
from sc2sim.view.sightings import Display, Sighting

TYPE_IDS = [int(row.type_id) for row in UNIT_TYPES]
#: [kind][ability]
IDS_ON_CARD = ABILITY_IDS.tolist()
NEEDS_TARGET = [bool(row.aim != Aim.nothing) for row in ABILITIES]

_MINIGAME_HEIGHT = 8.0  # Their height layers show 0 instead.
_BUILT_FACING = 3.92529726  # Every structure that a player builds faces this way.
_IS_BUILT = [bool(row.width and row.race) for row in UNIT_TYPES]
_SHIELDS = [float(row.shield) for row in UNIT_TYPES]
_HAS_ENERGY = [bool(row.first_energy) for row in UNIT_TYPES]
_FLIES = [bool(row.traits & Trait.flies) for row in UNIT_TYPES]
_FLYING_HEIGHT = 3.75
#: Plain values are many times faster to read than a numpy record's.
_Seen = namedtuple("_Seen", Sighting.dtype.names or ())  # type: ignore[misc]


def unpack(sightings: Any) -> list[Sighting]:
    rows: list[Any] = [_Seen._make(row) for row in sightings.tolist()]
    return rows


def unit_of(game: Game, tag: int) -> Unit:
    return game.units[tag >> SLOT_SHIFT]


def add_abilities(kind: int, offered: Any, available: Any) -> None:
    for ability in offered.nonzero()[0].tolist():
        available.add(ability_id=IDS_ON_CARD[kind][ability], requires_point=NEEDS_TARGET[ability])


def add_raw_units(game: Game, sightings: list[Sighting], units: Any) -> None:
    records: Any = game.units
    elevation, headings_x, headings_y = game.elevation, records["heading_x"], records["heading_y"]
    for seen in sightings:
        unit = units.add(
            display_type=seen.display,
            alliance=seen.alliance,
            tag=seen.tag,
            unit_type=TYPE_IDS[seen.kind],
            owner=seen.player_id,
            radius=seen.radius,
            build_progress=seen.build_progress,
            is_on_screen=seen.is_on_screen,
        )
        slot = seen.tag >> SLOT_SHIFT
        _place(unit.pos, seen.x, seen.y, elevation)
        if seen.display == Display.visible:
            heading = math.atan2(headings_y[slot], headings_x[slot]) % math.tau
            unit.facing = _BUILT_FACING if _IS_BUILT[seen.kind] else heading
            _describe_visible(seen, unit)
        if seen.alliance == Alliance.self:
            _describe_own(seen, records[slot], unit)


def add_placeholders(game: Game, sightings: list[Sighting], units: Any) -> None:
    """The structures that the player's workers are on their way to begin. They have no tag."""
    for seen in sightings:
        worker = unit_of(game, seen.tag)
        for order in worker.orders[: min(seen.order_count, worker.order_count)]:
            kind = ABILITIES[order.ability].product
            if order.paid and NEEDS_TARGET[order.ability]:
                unit = units.add(
                    display_type=raw.Placeholder,
                    alliance=seen.alliance,
                    owner=seen.player_id,
                    unit_type=TYPE_IDS[kind],
                    radius=UNIT_TYPES[kind].radius,
                )
                _place(unit.pos, order.x, order.y, game.elevation)


def _place(position: Any, x: float, y: float, elevation: Any) -> None:
    level = int(elevation[int(y), int(x)])
    position.x, position.y = x, y
    position.z = (level - 127) / 8 if level else _MINIGAME_HEIGHT


def _describe_visible(seen: Sighting, unit: Any) -> None:
    unit.cloak, unit.is_selected, unit.is_active = raw.NotCloaked, seen.is_selected, seen.is_active
    unit.health, unit.health_max = seen.health, seen.health_max
    unit.mineral_contents, unit.vespene_contents = seen.mineral_contents, seen.vespene_contents
    if shield := _SHIELDS[seen.kind]:
        unit.shield, unit.shield_max, unit.is_powered = seen.shield, shield, seen.is_powered
    if _HAS_ENERGY[seen.kind]:
        unit.energy, unit.energy_max = seen.energy, MOST_ENERGY
    if _FLIES[seen.kind]:
        unit.is_flying, unit.pos.z = True, unit.pos.z + _FLYING_HEIGHT
    if seen.time_left:
        unit.buff_duration_remain, unit.buff_duration_max = seen.time_left, seen.time_in_all
    if seen.addon_tag:
        unit.add_on_tag = seen.addon_tag
    if seen.buff:
        unit.buff_ids.append(seen.buff)


def _describe_own(seen: Sighting, record: Any, unit: Any) -> None:
    unit.weapon_cooldown = seen.weapon_cooldown
    unit.assigned_harvesters = seen.assigned_harvesters
    unit.ideal_harvesters = seen.ideal_harvesters
    for name in ("rally", "worker_rally") if _IS_BUILT[seen.kind] else ():
        if (rally := record[name]).ability:
            target = unit.rally_targets.add(point={"x": rally.x, "y": rally.y})
            if rally.target:
                target.tag = rally.target
    if victim := record["victim"]:
        unit.engaged_target_tag = victim
    if not seen.order_count:
        return
    if not record["order_count"]:
        unit.orders.add(
            ability_id=IDS_ON_CARD[seen.kind][seen.order_ability], target_unit_tag=victim
        )
        return
    for ability, target, x, y, _, loops in record["orders"][: seen.order_count].tolist():
        order = unit.orders.add(ability_id=IDS_ON_CARD[seen.kind][ability])
        if loops:
            order.progress = loops / UNIT_TYPES[ABILITIES[ability].product].recipe.time
        if target:
            order.target_unit_tag = target
        elif NEEDS_TARGET[ability]:
            order.target_world_space_pos.x, order.target_world_space_pos.y = x, y
    if seen.order_ability == Ability.attack and unit.orders[0].target_unit_tag:
        unit.engaged_target_tag = unit.orders[0].target_unit_tag
