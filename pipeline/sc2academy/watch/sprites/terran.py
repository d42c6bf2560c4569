"""Terran's sprites."""

from sc2academy.watch.pen import Pen, around
from sc2academy.watch.sprites.look import DARK_STEEL, LAMP, SIDES, STEEL, Look
from sc2academy.watch.style import GAS, MINERALS, Colour, shade
from sc2sim.rules.kinds import Kind


def _marine(pen: Pen, side: Colour) -> None:
    pen.box((-0.85, -0.4), (-0.2, 0.4), DARK_STEEL)
    pen.box((0.1, 0.2), (1.4, 0.52), STEEL)
    for y in SIDES:
        pen.oval(-0.05, 0.58 * y, (0.52, 0.44), side)
    pen.oval(0, 0, 0.48, shade(side, 1.4))
    pen.oval(0.2, 0, (0.2, 0.3), LAMP, edged=False)


def _marauder(pen: Pen, side: Colour) -> None:
    pen.box((-0.9, -0.55), (0.2, 0.55), DARK_STEEL)
    for y in SIDES:
        pen.box((0, 0.68 * y - 0.24), (1.15, 0.68 * y + 0.24), STEEL)
        pen.box((-0.6, 0.64 * y - 0.38), (0.35, 0.64 * y + 0.38), shade(side, 0.8), 0.22)
    pen.oval(0.05, 0, 0.36, shade(side, 1.3))
    pen.oval(0.2, 0, (0.1, 0.2), LAMP, edged=False)


def _scv(pen: Pen, side: Colour) -> None:
    pen.shape([(0.2, -0.9), (1.3, -0.62), (0.2, -0.36)], LAMP)
    pen.box((0.1, 0.42), (1.05, 0.86), LAMP)
    pen.box((-0.8, -0.72), (0.5, 0.72), shade(STEEL, 1.5), 0.2)
    pen.box((-0.35, -0.42), (0.55, 0.42), side, 0.15)


def _command_center(pen: Pen, side: Colour) -> None:
    for x, y in around(4, 1.03, 0.5):
        pen.box((x - 0.2, y - 0.2), (x + 0.2, y + 0.2), DARK_STEEL, 0.06)
    pen.shape(around(8, 1.0, 0.5), STEEL)
    pen.oval(0, 0, 0.76, DARK_STEEL)
    pen.ring(0.68, 0.14, side)
    for x, y in around(8, 0.85):
        pen.oval(x, y, 0.035, LAMP, edged=False)
    pen.oval(0, 0, 0.42, shade(STEEL, 1.3))
    pen.box((-0.2, -0.12), (0.2, 0.12), shade(side, 0.7), 0.05)


def _supply_depot(pen: Pen, side: Colour) -> None:
    pen.box((-0.95, -0.95), (0.95, 0.95), STEEL, 0.25)
    pen.oval(0, 0, 0.72, side)
    pen.oval(0, 0, 0.5, DARK_STEEL)
    for x, y in around(4, 0.45, 0.5):
        pen.stroke([(0, 0), (x, y)], 0.14, STEEL)


def _barracks(pen: Pen, side: Colour) -> None:
    pen.box((-0.95, -0.9), (0.95, 0.8), DARK_STEEL)
    for x in SIDES:
        pen.box((0.72 * x - 0.25, -0.97), (0.72 * x + 0.25, 0.9), side)
    pen.box((-0.5, -0.75), (0.5, 0.45), STEEL)
    for y in (-0.45, -0.15, 0.15):
        pen.stroke([(-0.3, y), (0.3, y)], 0.09, DARK_STEEL)
    pen.shape([(-0.28, 0.5), (0.28, 0.5), (0.38, 0.97), (-0.38, 0.97)], LAMP)


def _tech_lab(pen: Pen, side: Colour) -> None:
    pen.box((-1.1, -0.25), (0, 0.25), DARK_STEEL)
    pen.shape(around(6, 0.92), STEEL)
    pen.oval(0, 0, 0.55, side)
    pen.oval(0, 0, 0.26, shade(MINERALS, 2))


def _refinery(pen: Pen, side: Colour) -> None:
    pen.box((-0.88, -0.88), (0.88, 0.88), DARK_STEEL, 0.2)
    for x, y in around(4, 0.9, 0.5):
        pen.oval(x, y, 0.3, side)
    pen.oval(0, 0, 0.58, STEEL)
    pen.oval(0, 0, 0.36, GAS)


def _mule(pen: Pen, side: Colour) -> None:
    for y in SIDES:
        pen.box((0.1, 0.6 * y - 0.2), (1.15, 0.6 * y + 0.2), STEEL)
    pen.shape(around(6, 0.85), LAMP)
    pen.oval(0, 0, 0.4, side)


def _hellion(pen: Pen, side: Colour) -> None:
    for x, y in around(4, 0.9, 0.5):
        pen.box((x - 0.3, y - 0.18), (x + 0.3, y + 0.18), DARK_STEEL)
    pen.shape([(-0.95, -0.45), (0.5, -0.45), (1.1, 0), (0.5, 0.45), (-0.95, 0.45)], side)
    pen.box((-0.5, -0.14), (0.7, 0.14), LAMP)


def _orbital_command(pen: Pen, side: Colour) -> None:
    _command_center(pen, side)
    pen.oval(0, 0, 0.5, shade(STEEL, 2))
    pen.stroke([(0, 0), (0.4, -0.4)], 0.07, DARK_STEEL)
    pen.oval(0, 0, 0.12, LAMP)


def _factory(pen: Pen, side: Colour) -> None:
    pen.box((-0.95, -0.9), (0.95, 0.9), DARK_STEEL)
    pen.box((-0.8, -0.25), (0.8, 0.55), side)
    for x in (-0.5, 0, 0.5):
        pen.oval(x, -0.58, 0.2, STEEL)
    pen.box((-0.45, 0.55), (0.45, 0.97), LAMP)


def _reactor(pen: Pen, side: Colour) -> None:
    pen.box((-1.1, -0.25), (0, 0.25), DARK_STEEL)
    pen.box((-0.8, -0.85), (0.85, 0.85), STEEL, 0.25)
    for y in SIDES:
        pen.oval(0, 0.4 * y, 0.36, side)
        pen.oval(0, 0.4 * y, 0.14, LAMP, edged=False)


LOOKS = {
    Kind.marine: Look(_marine, 0.58, "mover"),
    Kind.marauder: Look(_marauder, 0.72, "mover"),
    Kind.hellion: Look(_hellion, 0.75, "mover"),
    Kind.scv: Look(_scv, 0.52, "mover"),
    Kind.mule: Look(_mule, 0.56, "mover"),
    Kind.command_center: Look(_command_center, 2.5, "building"),
    Kind.orbital_command: Look(_orbital_command, 2.5, "building"),
    Kind.supply_depot: Look(_supply_depot, 1, "building"),
    Kind.barracks: Look(_barracks, 1.5, "building"),
    Kind.factory: Look(_factory, 1.5, "building"),
    Kind.tech_lab: Look(_tech_lab, 1, "building"),
    Kind.barracks_reactor: Look(_reactor, 1, "building"),
    Kind.factory_reactor: Look(_reactor, 1, "building"),
    Kind.refinery: Look(_refinery, 1.5, "building"),
}
