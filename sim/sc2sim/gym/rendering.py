"""A game's whole field as a picture, for whoever watches. It shows what the fog hides."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sc2sim.engine.state import Game, Ground, Status
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

LONGEST_SIDE = 512
_GROUND, _HIGH, _BLOCKED = (52, 60, 70), (78, 88, 100), (16, 19, 25)
_SIDES = ((86, 180, 233), (230, 97, 70), (150, 200, 150))  # The first player, the second, neutral.
_SELECTED = (255, 255, 255)


def render(game: Game) -> NDArray[np.uint8]:
    """[height, width, RGB], with north at the top. A unit is filled as far as it is healthy."""
    area = game.setup.playable
    flags = game.ground[area.bottom : area.top, area.left : area.right][::-1, :, None]
    cells = np.where(
        flags & Ground.unwalkable, _BLOCKED, np.where(flags & Ground.high, _HIGH, _GROUND)
    )
    zoom = LONGEST_SIDE // max(flags.shape) // 2 * 2  # Video codecs want even sides.
    picture = Image.fromarray(cells.astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1))
    draw = ImageDraw.Draw(picture)
    present = (unit for unit in game.units[1 : game.slots] if unit.status == Status.present)
    for unit in sorted(present, key=lambda unit: -UNIT_TYPES[unit.kind].radius):
        kind, colour = UNIT_TYPES[unit.kind], _SIDES[unit.owner]
        centre = np.array([unit.x - area.left, area.top - unit.y]) * zoom
        is_structure = kind.traits & Trait.structure
        half = zoom * (np.array([kind.width, kind.height]) / 2 if is_structure else kind.radius)
        shape: Any = draw.rectangle if is_structure else draw.ellipse
        core = half * np.sqrt(max(unit.health, 0) / unit.health_max)
        shape([*(centre - core), *(centre + core)], fill=colour)
        shape(
            [*(centre - half), *(centre + half)],
            outline=_SELECTED if unit.selected_by & 1 else colour,
        )
    return np.array(picture)
