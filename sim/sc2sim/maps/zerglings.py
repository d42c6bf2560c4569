"""FindAndDefeatZerglings: three Marines hunt 25 Zerglings in the fog. +1 a kill, -1 a loss."""

import math

from sc2sim.engine.chance import uniform
from sc2sim.engine.lifecycle import create
from sc2sim.engine.state import Game
from sc2sim.engine.units import length
from sc2sim.jit import kernel
from sc2sim.maps.layout import Layout, Region
from sc2sim.maps.scripting import (
    AGENT,
    ENEMY,
    MAX_DRAWS,
    end_if_no_marines,
    is_any_within,
    random_point,
    select_marines,
)
from sc2sim.rules.kinds import Kind

LAYOUT = Layout(playable=(10, 12, 54, 44), camera=(32, 25), camera_locked=False, fog=True)

_ZERGLINGS = 25
_SPACING = 5.0
_MIDDLE_X, _MIDDLE_Y = 32.0, 28.0
_FIRST_REGION, _FROM_MIDDLE = (11.0, 13.0, 53.0, 43.0), 10.5
_LATER_REGION, _FROM_MARINES = (10.0, 12.0, 54.0, 44.0), 9.0


@kernel
def start(game: Game) -> None:
    for bearing in (90, 210, 330):
        angle = math.radians(bearing)
        create(game, Kind.marine, AGENT, _MIDDLE_X + math.cos(angle), _MIDDLE_Y + math.sin(angle))
    select_marines(game)
    _add_in_ring(game, 8.0, 9.0)
    _add_in_ring(game, 7.5, 9.5)
    _scatter(game, _FIRST_REGION, _FROM_MIDDLE, 0.0)


@kernel
def judge(game: Game) -> None:
    agent, enemy = game.players[AGENT], game.players[ENEMY]
    game.score = enemy.lost[Kind.zergling] - agent.lost[Kind.marine]
    if enemy.owned[Kind.zergling] == 0:
        _scatter(game, _LATER_REGION, 0.0, _FROM_MARINES)
    end_if_no_marines(game)


@kernel
def _scatter(game: Game, region: Region, from_middle: float, from_marines: float) -> None:
    """Makes up the number of Zerglings. Once the map is too full, they may stand closer."""
    for _ in range(_ZERGLINGS - game.players[ENEMY].owned[Kind.zergling]):
        for draw in range(2 * MAX_DRAWS):
            x, y = random_point(game, region)
            central = length(x - _MIDDLE_X, y - _MIDDLE_Y) < from_middle
            if central or is_any_within(game, Kind.marine, x, y, from_marines):
                continue
            if draw > MAX_DRAWS or not is_any_within(game, Kind.zergling, x, y, _SPACING):
                create(game, Kind.zergling, ENEMY, x, y)
                break


@kernel
def _add_in_ring(game: Game, inner: float, outer: float) -> None:
    while True:
        radius, angle = uniform(game, inner, outer), uniform(game, 0.0, math.tau)
        x, y = _MIDDLE_X + radius * math.cos(angle), _MIDDLE_Y + radius * math.sin(angle)
        if not is_any_within(game, Kind.zergling, x, y, _SPACING):
            create(game, Kind.zergling, ENEMY, x, y)
            return
