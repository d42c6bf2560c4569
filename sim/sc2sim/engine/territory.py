"""Creep and power: the ground that Zerg and Protoss can build on."""

from sc2sim.engine.state import Game, Ground, Unit
from sc2sim.engine.units import distance, has, is_own, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.rules.unit_type import Trait

_BARE = int(Ground.unwalkable | Ground.outside)


@kernel
def update_territory(game: Game, structure: Unit) -> None:
    """After a structure has been finished or removed."""
    if type_of(structure).creep_radius:
        _spread_creep(game)
    if type_of(structure).power_radius or has(structure, Trait.needs_power):
        for unit in game.units[1 : game.slots]:
            if is_own(unit, structure.owner) and has(unit, Trait.needs_power):
                unit.unpowered = not has_power(game, unit.owner, unit.x, unit.y)


@kernel
def has_power(game: Game, owner: int, x: float, y: float) -> bool:
    for unit in game.units[1 : game.slots]:
        if is_own(unit, owner) and gives_power(game, unit, x, y):
            return True
    return False


@kernel
def gives_power(game: Game, unit: Unit, x: float, y: float) -> bool:
    """Power doesn't reach up a cliff."""
    radius = type_of(unit).power_radius
    if radius == 0 or unit.progress < 1 or distance(unit, x, y) > radius:
        return False
    return _height(game, x, y) <= _height(game, unit.x, unit.y)


@kernel
def _height(game: Game, x: float, y: float) -> int:
    return game.ground[int(y), int(x)] & Ground.high


@kernel
def _spread_creep(game: Game) -> None:
    game.creep[:] = 0
    for unit in game.units[1 : game.slots]:
        if is_present(unit) and unit.progress == 1 and type_of(unit).creep_radius:
            _cover_around(game, unit)
    if not game.setup.fog:
        for player in game.players[:2]:
            for y in range(len(game.creep)):
                player.creep[y] = game.creep[y]


@kernel
def _cover_around(game: Game, source: Unit) -> None:
    area, height = game.setup.playable, _height(game, source.x, source.y)
    for y in range(area.bottom, area.top):
        for x in range(area.left, area.right):
            is_level = game.ground[y, x] & (_BARE | Ground.high) == height
            if is_level and distance(source, x + 0.5, y + 0.5) <= type_of(source).creep_radius:
                game.creep[y] |= 1 << (x - area.left)
