"""What each type of unit looks like from above. Those that can turn are drawn facing right."""

from sc2academy.watch.pen import Pen, around
from sc2academy.watch.sprites import protoss, scenery, terran, zerg
from sc2academy.watch.sprites.look import DARK_STEEL, Look
from sc2academy.watch.style import Colour, shade
from sc2sim.rules.kinds import Kind
from sc2sim.rules.units import KIND_BY_TYPE_ID

__all__ = ["Look", "look_of"]

_LOOKS = terran.LOOKS | zerg.LOOKS | protoss.LOOKS | scenery.LOOKS
# The real game also has a lowered Depot, and a Tech Lab with no host.
_KINDS = KIND_BY_TYPE_ID | {47: Kind.supply_depot, 5: Kind.tech_lab}


def _other_mover(pen: Pen, side: Colour) -> None:
    pen.oval(0, 0, 0.9, side)
    pen.shape([(0.75, 0), (-0.2, -0.42), (-0.2, 0.42)], shade(side, 2.5))


def _other_building(pen: Pen, side: Colour) -> None:
    pen.shape(around(8, 0.95, 0.5), DARK_STEEL)
    pen.shape(around(8, 0.62, 0.5), side)


def look_of(unit_type: int, radius: float) -> Look:
    """The real game has many more types, which get a plain token of their size."""
    if look := _LOOKS.get(_KINDS.get(unit_type, Kind.none)):
        return look
    size = min(max(round(radius * 4) / 4, 0.5), 4)
    return (
        Look(_other_building, size, "building") if size > 1 else Look(_other_mover, size, "mover")
    )
