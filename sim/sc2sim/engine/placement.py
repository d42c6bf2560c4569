"""Where a structure may stand. It snaps to whole cells, may touch another, and is never nudged."""

from sc2sim.engine.ground import flags_within, footprint, is_set
from sc2sim.engine.lifecycle import is_geyser_at
from sc2sim.engine.state import Game, Ground
from sc2sim.engine.territory import has_power
from sc2sim.engine.units import find, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Race
from sc2sim.rules.messages import Refusal
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

ADDON_X, ADDON_Y = 2.5, -0.5  # From the centre of its host.

_RESOURCE_CLEARANCE = 3  # Cells between a town hall and any resource.


@kernel
def check_place(game: Game, player: int, kind: int, x: float, y: float) -> int:
    """Why a structure doesn't fit with its centre here, or 0. Mobile units would be moved aside."""
    if UNIT_TYPES[kind].traits & Trait.gas_mine:
        for unit in game.units[1 : game.slots]:
            if is_geyser_at(unit, x, y) and not is_present(find(game, unit.partner)):
                return Refusal.Success
        return Refusal.CantBuildOnThat
    if flags_within(game, footprint(kind, x, y)) & (Ground.occupied | Ground.littered):
        return Refusal.CantBuildLocationInvalid
    return _check_terrain(game, kind, x, y) or check_territory(game, player, kind, x, y)


@kernel
def check_known_place(game: Game, player: int, kind: int, x: float, y: float) -> int:
    """The same, as far as a player can tell. What the fog hides is found out on arrival."""
    refusal = check_place(game, player, kind, x, y)
    if not refusal or is_set(game, game.players[player].visible, x, y):
        return refusal
    return _check_terrain(game, kind, x, y) or _check_power(game, player, kind, x, y)


@kernel
def check_territory(game: Game, player: int, kind: int, x: float, y: float) -> int:
    """Only Zerg build on creep, and most of their structures nowhere else."""
    left, bottom, right, top = footprint(kind, x, y)
    for row in range(bottom, top):
        for column in range(left, right):
            is_creep = is_set(game, game.creep, column + 0.5, row + 0.5)
            if is_creep and UNIT_TYPES[kind].race != Race.zerg:
                return Refusal.CantBuildTooCloseToCreepSource
            if not is_creep and UNIT_TYPES[kind].traits & Trait.needs_creep:
                return Refusal.CantBuildTooFarFromCreepSource
    return _check_power(game, player, kind, x, y)


@kernel
def _check_power(game: Game, player: int, kind: int, x: float, y: float) -> int:
    lacks_it = UNIT_TYPES[kind].traits & Trait.needs_power and not has_power(game, player, x, y)
    return Refusal.CantBuildTooFarFromBuildPowerSource if lacks_it else Refusal.Success


@kernel
def _check_terrain(game: Game, kind: int, x: float, y: float) -> int:
    """As if nothing else had been built."""
    area, cells = game.setup.buildable, footprint(kind, x, y)
    left, bottom, right, top = cells
    is_inside = area.left <= left and right <= area.right
    is_inside &= area.bottom <= bottom and top <= area.top
    if not is_inside or flags_within(game, cells) & (Ground.unwalkable | Ground.unbuildable):
        return Refusal.CantBuildLocationInvalid
    if UNIT_TYPES[kind].traits & Trait.town_hall and not _is_clear_of_resources(game, kind, x, y):
        return Refusal.CantBuildTooCloseToResources
    return Refusal.Success


@kernel
def _is_clear_of_resources(game: Game, kind: int, x: float, y: float) -> bool:
    half = UNIT_TYPES[kind].width / 2
    for unit in game.units[1 : game.slots]:
        if is_present(unit) and type_of(unit).contents:
            across = max(abs(unit.x - x) - half - type_of(unit).width / 2, 0.0)
            along = max(abs(unit.y - y) - half - type_of(unit).height / 2, 0.0)
            # The zone's corners are cut off, which leaves a diagonal gap of 2 by 2 allowed.
            if max(across, along) < _RESOURCE_CLEARANCE and min(across, along) < 2:
                return False
    return True
