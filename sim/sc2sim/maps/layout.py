"""What is fixed about a map: its ground, camera, fog and command cards."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sc2sim.engine.state import GRID, Box, Game, Ground
from sc2sim.rules.abilities import meanings_on, usual_card
from sc2sim.rules.kinds import Card, Kind

Grid = NDArray[np.uint8]
Region = tuple[float, float, float, float]  # Left, bottom, right, top.

_USUAL_CARDS = np.array([meanings_on(usual_card(kind)) for kind in Kind])


def flat_terrain() -> tuple[Grid, Grid]:
    """The minigames' ground flags and heights."""
    ground = np.full((GRID, GRID), Ground.unwalkable | Ground.unbuildable, np.uint8)
    ground[9:44, 11:54] = 0
    return ground, np.zeros_like(ground)


@dataclass(frozen=True)
class Layout:
    """The defaults are those of the small minigames."""

    size: tuple[int, int] = (64, 64)
    playable: Region = (22, 20, 44, 36)
    revealed: Region | None = None  # Where that isn't all of the playable area.
    camera: tuple[float, float] = (33, 25)
    camera_locked: bool = True
    fog: bool = False
    melee: bool = False
    terrain: Callable[[], tuple[Grid, Grid]] = flat_terrain
    cards: Mapping[Kind, Card] = field(default_factory=dict)  # Where they aren't the usual ones.

    def lay_out(self, game: Game) -> None:
        setup, area = game.setup, game.setup.playable
        setup.width, setup.height = self.size
        left, bottom, right, top = self.playable
        _fill(area, self.playable)
        _fill(setup.revealed, self.revealed or self.playable)
        # A structure may cover any cell into which the playable area reaches.
        _fill(setup.buildable, (int(left), int(bottom), math.ceil(right), math.ceil(top)))
        setup.camera_x, setup.camera_y = self.camera
        setup.camera_locked, setup.fog, setup.melee = self.camera_locked, self.fog, self.melee
        setup.cards[:] = _USUAL_CARDS
        for kind, card in self.cards.items():
            setup.cards[kind] = meanings_on(card)

        ground, game.elevation[:] = self.terrain()
        inside = np.s_[area.bottom : area.top, area.left : area.right]
        game.ground[:] = ground | np.uint8(Ground.outside)
        game.ground[inside] = ground[inside]
        high = (ground[:, area.left : area.right] & Ground.high != 0).astype(np.int64)
        setup.high_ground[:] = (high << np.arange(high.shape[1])).sum(axis=1)


def _fill(box: Box, region: Region) -> None:
    box.left, box.bottom, box.right, box.top = map(round, region)
