"""Draws the units on screen, with their health, progress and selection."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sc2academy.watch.pen import OUTLINE, Pen, stamp
from sc2academy.watch.recording import Ints, Moment
from sc2academy.watch.sprites import Look, look_of
from sc2academy.watch.style import HEALTH, MINERALS, SELECTION, SHIELD, SIDES, Colour, Point
from sc2academy.watch.view import View
from sc2sim.interface import Alliance, Unit
from sc2sim.rules.units import KIND_BY_TYPE_ID, UNIT_TYPES

_HEADINGS = 16
_FIGHTING_DISTANCE = 6.5  # World units.
_DEPTHS = ("scenery", "building", "mover", "flyer")
_IN_SIGHT = 1  # A `display_type`. Other units are only remembered.


@dataclass(frozen=True)
class Figure:
    """A unit, placed in the picture."""

    unit: Ints
    look: Look
    centre: Point
    radius: float
    heading: int


def place_units(moment: Moment, view: View) -> list[Figure]:
    """In the order of drawing."""
    centres = view.of_units(moment.units[:, [Unit.x, Unit.y]])
    figures = []
    for unit, centre in zip(moment.units, centres, strict=True):
        look = look_of(int(unit[Unit.unit_type]), view.radius_in_world(unit[Unit.radius]))
        heading = _heading(unit, moment, view) if look.kind in ("mover", "flyer") else 0
        radius = look.radius * view.world_unit
        figures.append(Figure(unit, look, (centre[0], centre[1]), radius, heading))
    return sorted(figures, key=lambda each: (_DEPTHS.index(each.look.kind), each.centre[1]))


def draw_units(picture: Image.Image, figures: list[Figure]) -> None:
    for figure in figures:
        if figure.unit[Unit.is_selected]:
            stamp(picture, _selection_ring(figure.radius), figure.centre)
    for figure in figures:
        unit = figure.unit
        is_ghostly = unit[Unit.build_progress] < 100 or unit[Unit.display_type] != _IN_SIGHT
        side = SIDES.get(int(unit[Unit.alliance]), SIDES[Alliance.neutral])
        sprite = _sprite(figure.look, side, figure.radius, figure.heading, bool(is_ghostly))
        stamp(picture, sprite, figure.centre)
    draw = ImageDraw.Draw(picture)
    movers = np.reshape([each.centre for each in figures if each.look.kind == "mover"], (-1, 2))
    for figure in figures:
        if _has_bars(figure, movers):
            _draw_bars(draw, figure)


def _has_bars(figure: Figure, movers: NDArray[np.float64]) -> bool:
    """In a crowd only the wounded have one, or the bars would hide the units."""
    if figure.look.kind == "scenery" or figure.unit[Unit.display_type] != _IN_SIGHT:
        return False
    unit = figure.unit
    is_wounded = unit[Unit.health_ratio] < 255 or unit[Unit.shield] < _full_shield(unit)
    if figure.look.kind == "building" or is_wounded:
        return True
    return (np.hypot(*(movers - figure.centre).T) < 2.5 * figure.radius).sum() == 1


def _full_shield(unit: Ints) -> float:
    return UNIT_TYPES[KIND_BY_TYPE_ID.get(int(unit[Unit.unit_type]), 0)].shield


def _heading(unit: Ints, moment: Moment, view: View) -> int:
    """Observations have no facing. A unit is turned to a foe nearby, or else the way it moved."""
    here = view.of_units(unit[[Unit.x, Unit.y]])

    def to_nearest(others: Ints) -> Point:
        offsets = view.of_units(others[:, [Unit.x, Unit.y]]) - here
        x, y = offsets[np.hypot(*offsets.T).argmin()] if len(others) else (math.inf, 0)
        return x, y

    foe = Alliance.self if unit[Unit.alliance] == Alliance.enemy else Alliance.enemy
    x, y = to_nearest(moment.units[moment.units[:, Unit.alliance] == foe])
    if math.hypot(x, y) > _FIGHTING_DISTANCE * view.world_unit:
        identity = [Unit.unit_type, Unit.alliance]
        alike = (moment.units_before[:, identity] == unit[identity]).all(axis=1)
        back_x, back_y = to_nearest(moment.units_before[alike])
        if 0 < math.hypot(back_x, back_y) < math.inf:
            x, y = -back_x, -back_y
    return round(math.atan2(y, x) / math.tau * _HEADINGS) % _HEADINGS


def _draw_bars(draw: ImageDraw.ImageDraw, figure: Figure) -> None:
    unit, (x, y) = figure.unit, figure.centre
    health = unit[Unit.health_ratio] / 255
    bars: list[tuple[float, Colour]] = [(health, HEALTH[min(int(health * 3), 2)])]
    if shield := _full_shield(unit):
        bars.insert(0, (unit[Unit.shield] / shield, SHIELD))
    if unit[Unit.build_progress] < 100:
        bars.append((unit[Unit.build_progress] / 100, MINERALS))
    elif figure.look.kind == "building" and unit[Unit.order_length]:
        bars.append((unit[Unit.order_progress_0] / 100, MINERALS))
    width = round(min(1.3 * figure.radius, 56))
    left, top = round(x - width / 2), round(y - figure.radius - 4)
    for share, colour in bars:
        draw.rectangle((left - 1, top - 1, left + width + 1, top + 2), OUTLINE)
        draw.rectangle((left, top, left + round(width * min(share, 1)), top + 1), colour)
        top += 4


@cache
def _sprite(look: Look, side: Colour, radius: float, heading: int, is_ghostly: bool) -> Image.Image:
    pen = Pen(radius)
    look.draw(pen, side)
    sprite = pen.finish(heading * 360 / _HEADINGS)
    if is_ghostly:
        sprite.putalpha(sprite.getchannel("A").point(lambda alpha: alpha // 2))
    return sprite


@cache
def _selection_ring(radius: float) -> Image.Image:
    pen = Pen(radius * 1.1 + 1)
    pen.ring(1, 1.3 / (radius * 1.1 + 1), SELECTION)
    return pen.finish()
