"""The units that a player knows of, with just what the game would tell that player."""

from enum import IntEnum

import numpy as np

from sc2sim.engine.harvest import deposit_of, harvesters_of
from sc2sim.engine.orders import progress_of
from sc2sim.engine.state import NEUTRAL, Game, Unit
from sc2sim.engine.units import addon_of, has, is_known, is_seen, type_of
from sc2sim.interface import Alliance
from sc2sim.jit import kernel
from sc2sim.records import Array, Float32, Record
from sc2sim.rules.kinds import Ability, Buff
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES
from sc2sim.view.camera import Frame, shows

NEUTRAL_PLAYER_ID = 16
DEPTHS = 3

#: By race.
_CARRYING_GAS = np.array([
    Buff.none, Buff.CarryHarvestableVespeneGeyserGas, Buff.CarryHarvestableVespeneGeyserGasZerg,
    Buff.CarryHarvestableVespeneGeyserGasProtoss,
])  # fmt: skip


class Display(IntEnum):
    visible = 1
    snapshot = 2


class Sighting(Record):
    """The protocol's raw unit, with its precision. What the player isn't told is 0."""

    tag: int
    kind: int
    player_id: int
    alliance: int
    display: int
    x: Float32
    y: Float32
    radius: Float32
    build_progress: Float32
    is_on_screen: bool
    is_selected: bool
    is_active: bool

    # Not of snapshots.
    health: Float32
    health_max: Float32
    shield: Float32
    energy: Float32
    is_powered: bool
    mineral_contents: int
    vespene_contents: int
    addon_tag: int
    buff: int
    time_left: int  # Of its buff or of its life, as is the next.
    time_in_all: int

    # Of the player's own units only.
    weapon_cooldown: Float32
    order_count: int
    order_ability: int  # Of the first order, as is the next.
    order_progress: Float32
    assigned_harvesters: int
    ideal_harvesters: int


_BLANK = Sighting.zeros(1)


@kernel
def alliance_of(unit: Unit, player: int) -> int:
    if unit.owner == NEUTRAL:
        return Alliance.neutral
    return Alliance.self if unit.owner == player else Alliance.enemy


@kernel
def player_id_of(unit: Unit) -> int:
    return NEUTRAL_PLAYER_ID if unit.owner == NEUTRAL else unit.owner + 1


@kernel
def depth_of(kind: int) -> int:
    """Where units overlap, the one with the higher number is drawn and clicked."""
    if not UNIT_TYPES[kind].race:
        return 0
    return 1 if UNIT_TYPES[kind].traits & Trait.structure else 2


@kernel
def is_selected(unit: Unit, player: int) -> bool:
    return unit.selected_by >> player & 1 != 0 and is_seen(unit, player)


@kernel
def ratio(value: float, most: float) -> int:
    """Out of 255."""
    return int(value / most * 255) if most else 0


@kernel
def list_sightings(
    game: Game, player: int, screen: Frame, on_screen_only: bool, sightings: Array[Sighting]
) -> int:
    """Fills in the snapshots and then the units in sight, and returns how many there are."""
    count = 0
    for in_sight in range(2):
        for slot in game.listing[1 : game.slots]:
            unit = game.units[slot]
            if is_seen(unit, player) != in_sight or not is_known(unit, player):
                continue
            on_screen = shows(screen, unit.x, unit.y, type_of(unit).radius)
            if on_screen or not on_screen_only:
                sightings[count] = _BLANK[0]
                sightings[count].is_on_screen = on_screen
                _describe(game, player, unit, sightings[count])
                count += 1
    return count


@kernel
def _describe(game: Game, player: int, unit: Unit, sighting: Sighting) -> None:
    sighting.tag, sighting.kind, sighting.radius = unit.tag, unit.kind, type_of(unit).radius
    sighting.player_id, sighting.alliance = player_id_of(unit), alliance_of(unit, player)
    sighting.x, sighting.y = unit.x, unit.y
    if not is_seen(unit, player):
        sighting.display = Display.snapshot
        sighting.build_progress = unit.remembered_progress[player]
        return
    sighting.display, sighting.build_progress = Display.visible, unit.progress
    sighting.is_selected = is_selected(unit, player)
    sighting.health, sighting.health_max = unit.health, unit.health_max
    sighting.shield, sighting.energy, sighting.buff = unit.shield, unit.energy, unit.buff
    if unit.expires_at:
        sighting.time_left, sighting.time_in_all = unit.expires_at - game.loop, unit.duration
    if unit.cargo:
        gas = _CARRYING_GAS[type_of(unit).race]
        sighting.buff = gas if unit.cargo_is_gas else Buff.CarryMineralFieldMinerals
    elif has(unit, Trait.minerals):
        sighting.mineral_contents = unit.contents
    elif has(unit, Trait.structure):
        addon = addon_of(game, unit)
        sighting.addon_tag = addon.tag if is_seen(addon, player) else 0
        sighting.vespene_contents = deposit_of(game, unit).contents
        sighting.is_powered = has(unit, Trait.needs_power) and not unit.unpowered
    if unit.owner == player:
        _describe_own(game, unit, sighting)


@kernel
def _describe_own(game: Game, unit: Unit, sighting: Sighting) -> None:
    sighting.weapon_cooldown = max(unit.cooldown, 0.0)
    sighting.order_count = unit.order_count
    if unit.victim and not unit.order_count:  # A target that it picked itself shows as an order.
        sighting.order_count, sighting.order_ability = 1, Ability.attack
    sighting.is_active = sighting.order_count > 0
    if unit.order_count:
        sighting.order_ability = unit.orders[0].ability
        sighting.order_progress = progress_of(unit.orders[0])
    if unit.progress == 1 and has(unit, Trait.town_hall | Trait.gas_mine):
        sighting.assigned_harvesters, sighting.ideal_harvesters = harvesters_of(game, unit)
