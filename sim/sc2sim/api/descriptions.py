"""What doesn't change during a match: its map and players, and the game's rules."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import data_pb2 as data

from sc2sim.api.images import fill_image
from sc2sim.api.match import Match
from sc2sim.api.seat import Seat
from sc2sim.catalog import LOOPS_PER_GAME_SECOND
from sc2sim.engine.ground import footprint, is_set
from sc2sim.engine.state import Game, Ground
from sc2sim.engine.units import has, is_known
from sc2sim.installation import map_path_of
from sc2sim.jit import kernel
from sc2sim.maps.melee import TOWN_SITES
from sc2sim.rules.abilities import ABILITIES, ABILITY_BY_ID, Aim, general_ability
from sc2sim.rules.kinds import Buff, Kind
from sc2sim.rules.unit_type import Trait, UnitType, Weapon
from sc2sim.rules.units import KIND_BY_TYPE_ID, UNIT_TYPES, UPGRADES
from sc2sim.view.functions import FUNCTION_NAMES, Way

_ATTRIBUTES = {
    Trait.light: data.Light,
    Trait.armored: data.Armored,
    Trait.biological: data.Biological,
    Trait.mechanical: data.Mechanical,
    Trait.psionic: data.Psionic,
    Trait.structure: data.Structure,
}
_TARGETS = {Aim.nothing: "None", Aim.point: "Point", Aim.unit: "Unit"}
_NAMES_THAT_PYSC2_LACKS = {Kind.beacon: "Beacon_Terran", Kind.shard: "MineralShard"}
# The types that stand for the add-ons of every structure, and the form that an Orbital came from.
_ALIASES = {
    Kind.tech_lab: 5,
    Kind.barracks_reactor: 6,
    Kind.factory_reactor: 6,
    Kind.orbital_command: UNIT_TYPES[Kind.command_center].type_id,
}
_UPGRADE_NAMES = {Kind.stimpack: "Stimpack", Kind.combat_shield: "ShieldWall"}


def describe_match(match: Match, seat: Seat, answer: Any) -> None:
    answer.map_name = match.map.name
    answer.local_map_path = map_path_of(match.map.name, match.map.players)
    answer.options.CopyFrom(seat.options)
    for index, player in enumerate(match.players):
        info = answer.player_info.add(player_id=index + 1, type=player.type)
        if index == seat.player:
            info.race_requested, info.race_actual = (
                seat.race,
                seat.game.players[index].race or common.Terran,
            )
            info.player_name = seat.name
        elif index in match.agents:
            info.race_requested = seat.game.setup.races[index]
        else:
            info.race_requested, info.difficulty = player.race, player.difficulty
            info.player_name = player.player_name
    if seat.options.raw:
        _describe_ground(seat, answer.start_raw)
        if seat.game.setup.melee:
            their_camera = match.first_cameras[1 - seat.player]
            x, y = min(TOWN_SITES, key=lambda site: math.dist(site, their_camera))
            answer.start_raw.start_locations.add(x=x, y=y)


def _describe_ground(seat: Seat, start: Any) -> None:
    game, setup, area = seat.game, seat.game.setup, seat.game.setup.playable
    start.map_size.x, start.map_size.y = setup.width, setup.height
    start.playable_area.p0.x, start.playable_area.p0.y = area.left, area.bottom
    start.playable_area.p1.x, start.playable_area.p1.y = area.right, area.top
    whole = np.s_[: setup.height, : setup.width]
    ground, plot = game.ground[whole], setup.buildable
    pathable = ground & int(Ground.unwalkable | Ground.outside) == 0
    _block_structures(game, seat.player, pathable)
    buildable = np.zeros_like(pathable)
    inside = np.s_[plot.bottom : plot.top, plot.left : plot.right]
    buildable[inside] = ground[inside] & int(Ground.unbuildable) == 0
    fill_image(start.pathing_grid, pathable, bits=1)
    fill_image(start.placement_grid, buildable, bits=1)
    fill_image(start.terrain_height, game.elevation[whole], bits=8)


@kernel
def _block_structures(game: Game, player: int, pathable: NDArray[np.bool_]) -> None:
    """Those that the player has seen. The placement grid never shows any."""
    for unit in game.units[1 : game.slots]:
        is_solid = has(unit, Trait.structure) and not has(unit, Trait.walkable)
        is_explored = is_set(game, game.players[player].explored, unit.x, unit.y)
        if is_solid and is_explored and is_known(unit, player):
            left, bottom, right, top = footprint(unit.kind, unit.x, unit.y)
            pathable[bottom:top, left:right] = False


def describe_rules(request: Any, answer: Any) -> None:
    """There are no effects to describe."""
    if request.buff_id:
        for buff in list(Buff)[1:]:
            answer.buffs.add(buff_id=buff, name=buff.name)
    if request.upgrade_id:
        for kind in UPGRADES:
            row = UNIT_TYPES[kind]
            upgrade = answer.upgrades.add(upgrade_id=row.type_id, name=_UPGRADE_NAMES[kind])
            upgrade.mineral_cost, upgrade.vespene_cost = row.minerals, row.gas
            upgrade.research_time, upgrade.ability_id = row.recipe.time, row.recipe.ability_id
    if request.ability_id:
        _describe_abilities(answer.abilities)
    if request.unit_type_id:
        for type_id, kind in sorted(KIND_BY_TYPE_ID.items()):
            _describe_unit(kind, UNIT_TYPES[kind], answer.units.add(unit_id=type_id))


def _describe_abilities(abilities: Any) -> None:
    """Every ability that pysc2 can name. Those that the simulator lacks are not `available`."""
    from pysc2.lib import actions  # Most clients never ask, and needn't wait for this.

    functions = {f.ability_id: f for f in reversed([*actions.FUNCTIONS, *actions.RAW_FUNCTIONS])}
    for id, function in sorted(functions.items()):
        ability = abilities.add(ability_id=id, available=id in ABILITY_BY_ID)
        if function.general_id:
            ability.remaps_to_ability_id = function.general_id
        if id:
            name = function.name.rpartition("_")[0].replace("_", " ")
            ability.friendly_name = ability.button_name = name
        if ability.available:
            ours, row = general_ability(id), ABILITIES[ABILITY_BY_ID[id]]
            ability.cast_range = row.range
            ability.allow_minimap = (ours, Way.minimap) in FUNCTION_NAMES
            ability.allow_autocast = (ours, Way.autocast) in FUNCTION_NAMES
            ability.is_instant_placement = bool(UNIT_TYPES[row.product].traits & Trait.addon)
            ability.target = ability.Target.Value(_TARGETS.get(Aim(row.aim), "PointOrUnit"))
            if (width := UNIT_TYPES[row.product].width) and (
                row.aim or ability.is_instant_placement
            ):
                ability.is_building, ability.footprint_radius = True, width / 2


def _describe_unit(kind: Kind, row: UnitType, unit: Any) -> None:
    from pysc2.lib import units

    named = units.get_unit_type(int(row.type_id))
    unit.name = named.name if named else _NAMES_THAT_PYSC2_LACKS[kind]
    unit.available, unit.race = True, row.race
    unit.mineral_cost, unit.vespene_cost, unit.build_time = row.minerals, row.gas, row.recipe.time
    unit.food_required, unit.food_provided = row.supply, row.supply_provided
    unit.ability_id, required = row.recipe.ability_id, Kind(int(row.recipe.requires))
    unit.require_attached = bool(UNIT_TYPES[required].traits & Trait.addon)
    unit.tech_requirement = _ALIASES.get(required, UNIT_TYPES[required].type_id)
    if kind in _ALIASES:
        unit.tech_alias.append(_ALIASES[kind])
    unit.has_minerals = bool(row.traits & Trait.minerals)
    unit.has_vespene = kind == Kind.geyser or bool(row.traits & Trait.gas_mine)
    unit.sight_range, unit.armor = row.sight, row.armor
    unit.movement_speed = row.speed * LOOPS_PER_GAME_SECOND
    unit.attributes.extend(name for trait, name in _ATTRIBUTES.items() if row.traits & trait)
    is_one_weapon = row.weapon == row.air_weapon
    weapons = (
        {"Any": row.weapon} if is_one_weapon else {"Air": row.air_weapon, "Ground": row.weapon}
    )
    for target, weapon in weapons.items():
        if weapon.damage:
            _describe_weapon(weapon, unit.weapons.add(type=target))


def _describe_weapon(row: Weapon, weapon: Any) -> None:
    weapon.damage, weapon.range, weapon.attacks = row.damage, row.range, 1 + row.extra_hits
    weapon.speed = row.period / LOOPS_PER_GAME_SECOND
    if row.bonus:
        against = _ATTRIBUTES[Trait(int(row.bonus_against))]
        weapon.damage_bonus.add(attribute=against, bonus=row.bonus)
