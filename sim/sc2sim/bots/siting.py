"""Where a bot puts its structures."""

from sc2sim.engine.chance import uniform
from sc2sim.engine.ground import flags_within, footprint, is_set, snap
from sc2sim.engine.placement import ADDON_X, ADDON_Y, check_territory
from sc2sim.engine.state import Game, Ground, Point, Unit
from sc2sim.engine.units import distance, find, has, is_own, is_present, is_seen, length, type_of
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Kind
from sc2sim.rules.unit_type import Trait

_TRIES = 40
_NEAREST, _FARTHEST = 8.0, 20.0  # How far from a base it looks, at first and at last.
_FROM_RESOURCES = 5.5
_FROM_TOWN_SITES = 6.0
_ADDON_WIDTH = 2


@kernel
def find_plot(game: Game, player: int, kind: int) -> tuple[bool, float, float]:
    """A place near the main base or the second, with a lane round it so that nothing is shut in."""
    for attempt in range(_TRIES):
        base = game.players[player].bot.bases[1 if attempt > _TRIES * 3 // 4 else 0]
        reach = _NEAREST + (_FARTHEST - _NEAREST) * attempt / _TRIES
        x, y = base.x + uniform(game, -reach, reach), base.y + uniform(game, -reach, reach)
        x, y = snap(kind, x, y)
        left, bottom, right, top = footprint(kind, x, y)
        right += _ADDON_WIDTH if kind == Kind.barracks else 0
        flags = flags_within(game, (left - 1, bottom - 1, right + 1, top + 1))
        level = flags == game.ground[int(base.y), int(base.x)] & Ground.high
        seen = is_set(game, game.players[player].visible, x, y)
        is_suitable = seen and level and not check_territory(game, player, kind, x, y)
        if is_suitable and not _is_reserved(game, player, x, y):
            return True, x, y
    return False, 0.0, 0.0


@kernel
def _is_reserved(game: Game, player: int, x: float, y: float) -> bool:
    """Whether a structure here would be in the way of mining, an add-on or a later base."""
    for base in game.players[player].bot.bases:
        if length(base.x - x, base.y - y) < _FROM_TOWN_SITES:
            return True
    for unit in game.units[1 : game.slots]:
        if is_present(unit) and type_of(unit).contents and distance(unit, x, y) < _FROM_RESOURCES:
            return True
        is_barracks = unit.kind == Kind.barracks and is_own(unit, player)
        if is_barracks and max(abs(unit.x + ADDON_X - x), abs(unit.y + ADDON_Y - y)) < 3.5:
            return True
    return False


@kernel
def has_town_at(game: Game, player: int, site: Point) -> bool:
    for unit in game.units[1 : game.slots]:
        is_town = has(unit, Trait.town_hall) and is_own(unit, player)
        if is_town and distance(unit, site.x, site.y) < 1:
            return True
    return False


@kernel
def free_geyser(game: Game, player: int) -> Unit:
    """One at the main base, or else the empty unit."""
    home = game.players[player].bot.bases[0]
    for unit in game.units[1 : game.slots]:
        at_home = unit.kind == Kind.geyser and distance(unit, home.x, home.y) < _NEAREST + 1
        if at_home and is_seen(unit, player) and not is_present(find(game, unit.partner)):
            return unit
    return game.units[0]
