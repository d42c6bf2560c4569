"""Sightings as the protocol's raw units."""

import math
from collections import namedtuple
from typing import Any

from s2clientprotocol import raw_pb2 as raw

from sc2sim.engine.state import Game, Unit
from sc2sim.engine.units import SLOT_SHIFT
from sc2sim.interface import Alliance
from sc2sim.rules.abilities import ABILITIES, Aim
from sc2sim.rules.kinds import Ability
from sc2sim.rules.units import UNIT_TYPES
from sc2sim.view.sightings import Display, Sighting

TYPE_IDS = [int(row.type_id) for row in UNIT_TYPES]
ABILITY_IDS = [int(row.id) for row in ABILITIES]
NEEDS_TARGET = [bool(row.aim != Aim.nothing) for row in ABILITIES]

_MINIGAME_HEIGHT = 8.0  # Their height layers show 0 instead.
_BUILT_FACING = 3.92529726  # Every structure that a player builds faces this way.
_IS_BUILT = [bool(row.width and row.made_by) for row in UNIT_TYPES]
#: Plain values are many times faster to read than a numpy record's.
_Seen = namedtuple("_Seen", Sighting.dtype.names or ())  # type: ignore[misc]


def unpack(sightings: Any) -> list[Sighting]:
    rows: list[Any] = [_Seen._make(row) for row in sightings.tolist()]
    return rows


def unit_of(game: Game, tag: int) -> Unit:
    return game.units[tag >> SLOT_SHIFT]


def add_abilities(abilities: int, available: Any) -> None:
    for ability, id in enumerate(ABILITY_IDS):
        if abilities >> ability & 1:
            available.add(ability_id=id, requires_point=NEEDS_TARGET[ability])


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
            if order.paid and _IS_BUILT[kind]:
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
    if seen.addon_tag:
        unit.add_on_tag = seen.addon_tag
    if seen.buff:
        unit.buff_ids.append(seen.buff)


def _describe_own(seen: Sighting, record: Any, unit: Any) -> None:
    unit.weapon_cooldown = seen.weapon_cooldown
    unit.assigned_harvesters = seen.assigned_harvesters
    unit.ideal_harvesters = seen.ideal_harvesters
    if _IS_BUILT[seen.kind] and (rally := record["rally"]).ability:
        target = unit.rally_targets.add(point={"x": rally.x, "y": rally.y})
        if rally.target:
            target.tag = rally.target
    if victim := record["victim"]:
        unit.engaged_target_tag = victim
    if not seen.order_count:
        return
    if not record["order_count"]:
        unit.orders.add(ability_id=ABILITY_IDS[seen.order_ability], target_unit_tag=victim)
        return
    for ability, target, x, y, *_ in record["orders"][: seen.order_count].tolist():
        order = unit.orders.add(ability_id=ABILITY_IDS[ability])
        if target:
            order.target_unit_tag = target
        elif NEEDS_TARGET[ability]:
            order.target_world_space_pos.x, order.target_world_space_pos.y = x, y
    unit.orders[0].progress = seen.order_progress
    if seen.order_ability == Ability.attack and unit.orders[0].target_unit_tag:
        unit.engaged_target_tag = unit.orders[0].target_unit_tag
