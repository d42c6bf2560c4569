"""How one type of unit is drawn, and the colours that all share."""

from collections.abc import Callable
from dataclasses import dataclass

from sc2academy.watch.pen import Pen
from sc2academy.watch.style import Colour

STEEL: Colour = (150, 160, 174)
DARK_STEEL: Colour = (84, 92, 106)
LAMP: Colour = (255, 200, 80)
SIDES = (-1, 1)


@dataclass(frozen=True)
class Look:
    draw: Callable[[Pen, Colour], None]  # In the colour of its side.
    radius: float  # In world units. Infantry are drawn larger than they are, to be recognised.
    kind: str  # `scenery`, `building`, `mover` or `flyer`.
