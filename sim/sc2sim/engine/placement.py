"""Where a structure may stand. It snaps to whole cells, may touch another, and is never nudged."""

from sc2sim.engine.ground import flags_within, footprint
from sc2sim.engine.lifecycle import is_geyser_at
from sc2sim.engine.state import Game, Ground
from sc2sim.engine.units import find, is_present, type_of
from sc2sim.engine.vision import is_set
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Kind
from sc2sim.rules.messages import Refusal
from sc2sim.rules.units import UNIT_TYPES

ADDON_X, ADDON_Y = 2.5, -0.5  # From the centre of its barracks.

_RESOURCE_CLEARANCE = 3  # Cells between a Command Center and any resource.


@kernel
def check_place(game: Game, kind: int, x: float, y: float) -> int:
    """Why a structure doesn't fit with its centre here, or 0. Mobile units would be moved aside."""
    if kind == Kind.refinery:
        for unit in game.units[1 : game.slots]:
            if is_geyser_at(unit, x, y) and not is_present(find(game, unit.partner)):
                return Refusal.Success
        return Refusal.CantBuildOnThat
    if flags_within(game, footprint(kind, x, y)) & (Ground.occupied | Ground.littered):
        return Refusal.CantBuildLocationInvalid
    return _check_terrain(game, kind, x, y)


@kernel
def check_known_place(game: Game, player: int, kind: int, x: float, y: float) -> int:
    """The same, as far as a player can tell. What the fog hides is found out on arrival."""
    if is_set(game, game.players[player].visible, x, y):
        return check_place(game, kind, x, y)
    return _check_terrain(game, kind, x, y) if check_place(game, kind, x, y) else Refusal.Success


@kernel
def _check_terrain(game: Game, kind: int, x: float, y: float) -> int:
    """As if nothing else had been built."""
    area, cells = game.setup.buildable, footprint(kind, x, y)
    left, bottom, right, top = cells
    is_inside = area.left <= left and right <= area.right
    is_inside &= area.bottom <= bottom and top <= area.top
    if not is_inside or flags_within(game, cells) & (Ground.unwalkable | Ground.unbuildable):
        return Refusal.CantBuildLocationInvalid
    if kind == Kind.command_center and not _is_clear_of_resources(game, x, y):
        return Refusal.CantBuildTooCloseToResources
    return Refusal.Success


@kernel
def _is_clear_of_resources(game: Game, x: float, y: float) -> bool:
    half = UNIT_TYPES[Kind.command_center].width / 2
    for unit in game.units[1 : game.slots]:
        if is_present(unit) and type_of(unit).contents:
            across = max(abs(unit.x - x) - half - type_of(unit).width / 2, 0.0)
            along = max(abs(unit.y - y) - half - type_of(unit).height / 2, 0.0)
            # The zone's corners are cut off, which leaves a diagonal gap of 2 by 2 allowed.
            if max(across, along) < _RESOURCE_CLEARANCE and min(across, along) < 2:
                return False
    return True
