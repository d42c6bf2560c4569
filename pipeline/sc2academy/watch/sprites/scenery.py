"""The sprites of what belongs to nobody."""

from sc2academy.watch.pen import Pen, around
from sc2academy.watch.sprites.look import Look
from sc2academy.watch.style import GAS, MINERALS, Colour, shade
from sc2sim.rules.kinds import Kind

ROCK: Colour = (112, 104, 96)


def _crystal(pen: Pen, x: float, base: float, height: float, width: float) -> None:
    tip, shoulder, foot = (x * 1.15, base - height), base - height * 0.6, (x, base)
    pen.shape([foot, (x - width, shoulder), tip, (x + width, shoulder)], shade(MINERALS, 0.7))
    pen.shape([foot, (x - width * 0.8, shoulder), tip], shade(MINERALS, 1.4), edged=False)


def _mineral_field(pen: Pen, _: Colour) -> None:
    pen.oval(0, 0.25, (0.98, 0.3), shade(MINERALS, 0.3))
    for x, height in ((-0.68, 0.75), (0.68, 0.8), (-0.25, 1.15), (0.25, 1.0)):
        _crystal(pen, x, 0.48, height, 0.28)


def _shard(pen: Pen, _: Colour) -> None:
    _crystal(pen, 0, 0.95, 1.9, 0.62)


def _geyser(pen: Pen, _: Colour) -> None:
    pen.shape(around(9, 0.95, 0.2), shade(ROCK, 0.8))
    pen.shape(around(7, 0.68), ROCK)
    pen.oval(0, 0, 0.42, shade(GAS, 0.55))
    for x, y, size in ((0, 0, 0.27), (0.16, -0.3, 0.17), (0.34, -0.55, 0.1)):
        pen.oval(x, y, size, GAS, edged=False)


def _rocks(pen: Pen, _: Colour) -> None:
    for x, y, size in ((-0.4, -0.35, 0.55), (0.42, -0.1, 0.5), (-0.1, 0.45, 0.48)):
        pen.shape([(x + dx, y + dy) for dx, dy in around(6, size, x)], ROCK)


def _beacon(pen: Pen, _: Colour) -> None:
    teal = (60, 226, 200)
    pen.oval(0, 0, 0.98, shade(teal, 0.33), edged=False)
    pen.ring(1, 0.06, teal)
    pen.ring(0.67, 0.04, shade(teal, 0.75))
    for x, y in around(4, 0.55):
        pen.shape(
            [(x * 0.4, y * 0.4), (x - y * 0.25, y + x * 0.25), (x + y * 0.25, y - x * 0.25)], teal
        )


LOOKS = {
    Kind.mineral_field: Look(_mineral_field, 1, "scenery"),
    Kind.small_mineral_field: Look(_mineral_field, 1, "scenery"),
    Kind.geyser: Look(_geyser, 1.5, "scenery"),
    Kind.rocks: Look(_rocks, 1, "scenery"),
    Kind.beacon: Look(_beacon, 1.875, "scenery"),
    Kind.shard: Look(_shard, 0.5, "scenery"),
}
