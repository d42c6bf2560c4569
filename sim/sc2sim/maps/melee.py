"""Simple64 and Flat64: two players, four bases. Whoever has no structure left has lost."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from sc2sim.engine.chance import choice
from sc2sim.engine.commands import set_rally
from sc2sim.engine.harvest import quietest_field
from sc2sim.engine.larvae import FREE_LARVAE, LARVA_PERIOD, spawn_larvae
from sc2sim.engine.lifecycle import create
from sc2sim.engine.orders import add_order
from sc2sim.engine.state import BASES, GRID, NEUTRAL, Game
from sc2sim.jit import kernel
from sc2sim.maps.layout import Grid, Layout
from sc2sim.maps.scripting import end
from sc2sim.maps.simple64_terrain import LOWLAND_ELEVATION, SPAN, terrain
from sc2sim.rules.kinds import Ability, Kind, Race
from sc2sim.rules.units import BASICS

SIMPLE64 = Layout(
    size=(88, 96),
    playable=(12, 12, 76, 76),
    camera_locked=False,
    fog=True,
    melee=True,
    terrain=terrain,
)


def _level_ground() -> tuple[Grid, Grid]:
    return np.zeros((GRID, GRID), np.uint8), np.full((GRID, GRID), LOWLAND_ELEVATION, np.uint8)


#: No recording shows the real one, so this is Simple64 with no cliffs and no rocks.
FLAT64 = replace(SIMPLE64, terrain=_level_ground)

#: Where town halls fit, from one start location round to the other.
TOWN_SITES = ((28.5, 60.5), (62.5, 64.5), (25.5, 23.5), (59.5, 27.5))

# The rest is for the northern half: the main base in the west, then the base in the east.
_LARGE_FIELDS = (
    (22.0, 60.5), (22.0, 62.5), (23.0, 65.5), (27.0, 66.5),
    (62.0, 70.5), (66.0, 71.5), (69.0, 64.5), (70.0, 67.5),
)  # fmt: skip
_SMALL_FIELDS = (
    (21.0, 61.5), (22.0, 64.5), (24.0, 66.5), (28.0, 67.5),
    (63.0, 71.5), (67.0, 70.5), (69.0, 68.5), (70.0, 65.5),
)  # fmt: skip
_GEYSERS = ((21.5, 57.5), (31.5, 67.5), (58.5, 71.5), (69.5, 61.5))
_ROCKS = (48.0, 69.0)
_WORKERS = (
    (25.5, 57.5), (25.5, 58.5), (25.5, 59.5), (25.5, 60.5), (25.5, 61.5), (25.5, 62.5),
    (25.5, 63.5), (26.5, 63.5), (27.5, 63.5), (28.5, 63.5), (29.5, 63.5), (30.5, 63.5),
)  # fmt: skip
_FIRST_CAMERA = (fmean(x for x, _ in _WORKERS), fmean(y for _, y in _WORKERS))
_FIRST_OVERLORD = (32.5, 57.5)
_FIRST_RALLY = _LARGE_FIELDS[2]  # In the middle of the mineral line.


@kernel
def start(game: Game, has_rocks: bool) -> None:
    for south in range(2):
        for point in _LARGE_FIELDS:
            _add_neutral(game, Kind.mineral_field, point, south)
        for point in _SMALL_FIELDS:
            _add_neutral(game, Kind.small_mineral_field, point, south)
        for point in _GEYSERS:
            _add_neutral(game, Kind.geyser, point, south)
        if has_rocks:
            _add_neutral(game, Kind.rocks, _ROCKS, south)
    first_in_south = choice(game, 2)
    for player in range(2):
        _settle(game, player, first_in_south ^ player)


@kernel
def judge(game: Game) -> None:
    first_stands, second_stands = game.players[0].structures > 0, game.players[1].structures > 0
    if not (first_stands and second_stands):
        end(game, int(first_stands) - int(second_stands))


@kernel
def _turned(point: tuple[float, float], south: int) -> tuple[float, float]:
    x, y = point
    return (SPAN - x, SPAN - y) if south else point


@kernel
def _add_neutral(game: Game, kind: int, point: tuple[float, float], south: int) -> None:
    x, y = _turned(point, south)
    create(game, kind, NEUTRAL, x, y).remembered_progress[:] = 1  # Everyone knows the map.


@kernel
def _settle(game: Game, owner: int, south: int) -> None:
    player = game.players[owner]
    player.minerals, player.race = 50, game.setup.races[owner]
    if player.race == Race.random:
        player.race = Race.terran + choice(game, 3)
    for index in range(BASES):
        base = player.bot.bases[index]
        base.x, base.y = _turned(TOWN_SITES[index], south)
    home = player.bot.bases[0]
    player.camera_x, player.camera_y = _turned(_FIRST_CAMERA, south)
    town_hall = create(game, BASICS[player.race].town_hall, owner, home.x, home.y)
    for point in _WORKERS:
        x, y = _turned(point, south)
        worker = create(game, BASICS[player.race].worker, owner, x, y)
        field = quietest_field(game, worker, x, y)
        add_order(game, worker, Ability.gather, field.tag, field.x, field.y, False)
    x, y = _turned(_FIRST_RALLY, south)
    for field in game.units[1 : game.slots]:
        if (field.x, field.y) == (x, y):
            set_rally(town_hall.worker_rally, field, x, y)
    if player.race == Race.zerg:
        town_hall.larva_due_in = LARVA_PERIOD
        spawn_larvae(game, town_hall, FREE_LARVAE)
        x, y = _turned(_FIRST_OVERLORD, south)
        create(game, Kind.overlord, owner, x, y)
