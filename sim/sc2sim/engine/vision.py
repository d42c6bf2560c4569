"""The fog of war: what each player sees now, has explored, and remembers."""

import numpy as np

from sc2sim.engine.ground import is_set
from sc2sim.engine.lifecycle import release_if_forgotten
from sc2sim.engine.state import NEUTRAL, Game, Ground, Status, Unit
from sc2sim.engine.units import distance, has, is_enemy, is_own, is_present, type_of
from sc2sim.jit import kernel
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

VISION_PERIOD = 8

_SITE_SIGHT = 4  # Of a structure that isn't finished.
_MAX_SIGHT = int(max(kind.sight for kind in UNIT_TYPES))
_SPAN = range(-_MAX_SIGHT, _MAX_SIGHT + 1)

#: By sight, the cells that a unit sees, as rows of fog with the unit in the middle.
_DISCS = np.array(
    [
        [
            sum(1 << bit for bit, x in enumerate(_SPAN) if x * x + y * y <= r * (r + 1))
            for y in _SPAN
        ]
        for r in range(_MAX_SIGHT + 1)
    ]
)


@kernel
def _whole_row(game: Game) -> int:
    area = game.setup.playable
    return ~(-2 << (area.right - area.left - 1))


@kernel
def reveal_all(game: Game) -> None:
    area = game.setup.playable
    for player in game.players[:2]:
        for y in range(area.bottom, area.top):
            player.visible[y] = player.explored[y] = _whole_row(game)


@kernel
def update_vision(game: Game) -> None:
    if not game.setup.fog:
        return
    area = game.setup.playable
    for player in game.players[:2]:
        player.visible[:] = 0
        player.sees_enemy = False
    for unit in game.units[1 : game.slots]:
        if is_present(unit) and unit.owner != NEUTRAL:
            _look_around(game, unit)
    for player in game.players[:2]:
        for y in range(area.bottom, area.top):
            player.visible[y] &= _whole_row(game)
            player.explored[y] |= player.visible[y]
            player.creep[y] ^= (player.creep[y] ^ game.creep[y]) & player.visible[y]
    for unit in game.units[1 : game.slots]:
        if unit.status != Status.free:
            _notice(game, unit)


@kernel
def _sight_of(unit: Unit) -> int:
    return type_of(unit).sight if unit.progress == 1 else _SITE_SIGHT


@kernel
def _look_around(game: Game, unit: Unit) -> None:
    """Uncovers a disc. From low ground, high ground stays hidden."""
    area, visible = game.setup.playable, game.players[unit.owner].visible
    sight = _sight_of(unit)
    shift, row = int(unit.x) - area.left - _MAX_SIGHT, int(unit.y)
    hidden = 0 if game.ground[row, int(unit.x)] & Ground.high or has(unit, Trait.flies) else -1
    for y in range(max(row - sight, area.bottom), min(row + sight + 1, area.top)):
        cells = _DISCS[sight, y - row + _MAX_SIGHT] << max(shift, 0) >> max(-shift, 0)
        visible[y] |= cells & ~(game.setup.high_ground[y] & hidden)


@kernel
def _is_in_sight(game: Game, unit: Unit, player: int) -> bool:
    visible = game.players[player].visible
    if unit.owner == player or is_set(game, visible, unit.x, unit.y):
        return True
    if has(unit, Trait.flies):  # No cliff hides it.
        for other in game.units[1 : game.slots]:
            if is_own(other, player) and distance(other, unit.x, unit.y) <= _sight_of(other):
                return True
    elif has(unit, Trait.structure):
        to_side, to_top = (type_of(unit).width - 1) / 2, (type_of(unit).height - 1) / 2
        for x in (unit.x - to_side, unit.x + to_side):
            for y in (unit.y - to_top, unit.y + to_top):
                if is_set(game, visible, x, y):
                    return True
    return False


@kernel
def _notice(game: Game, unit: Unit) -> None:
    unit.seen_by = 0
    for player in range(2):
        if _is_in_sight(game, unit, player):
            unit.seen_by |= 1 << player
            game.players[player].sees_enemy |= is_enemy(unit, player)
            if has(unit, Trait.structure):
                unit.remembered_progress[player] = unit.progress if is_present(unit) else 0
    if unit.status == Status.remembered:
        release_if_forgotten(unit)
