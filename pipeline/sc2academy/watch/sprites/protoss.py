"""Protoss' sprites."""

from functools import partial

from sc2academy.watch.pen import Pen, around
from sc2academy.watch.sprites.look import LAMP, SIDES, STEEL, Look
from sc2academy.watch.style import GAS, Colour, shade
from sc2sim.rules.kinds import Kind

GOLD: Colour = (214, 180, 96)
PSI: Colour = (150, 236, 255)


def _probe(pen: Pen, side: Colour) -> None:
    pen.shape([(0.4, 0), (-1.0, -0.8), (-0.6, 0), (-1.0, 0.8)], GOLD)
    pen.oval(0.2, 0, 0.6, side)
    pen.oval(0.5, 0, 0.22, PSI, edged=False)


def _zealot(pen: Pen, side: Colour) -> None:
    for y in SIDES:
        pen.shape([(0.2, 0.45 * y), (1.35, 0.5 * y), (0.2, 0.85 * y)], PSI)
        pen.oval(-0.1, 0.55 * y, (0.5, 0.4), GOLD)
    pen.oval(0, 0, 0.46, side)


def _stalker(pen: Pen, side: Colour) -> None:
    for x, y in around(4, 1.15, 0.5):
        pen.stroke([(0, 0), (x, y)], 0.17, STEEL)
    pen.shape([(0.95, 0), (0, -0.6), (-0.7, 0), (0, 0.6)], side)
    pen.oval(0.15, 0, 0.2, PSI, edged=False)


def _pylon(pen: Pen, side: Colour) -> None:
    pen.oval(0, 0, 0.85, GOLD)
    pen.oval(0, 0, 0.6, side)
    pen.shape([(0, -1.05), (0.38, 0), (0, 1.05), (-0.38, 0)], PSI)


def _temple(corners: int, core: Colour, pen: Pen, side: Colour) -> None:
    pen.shape(around(corners, 1.1 if corners < 5 else 1, 0.5), GOLD)
    pen.shape(around(corners, 0.72, 0.5), shade(GOLD, 0.55))
    pen.oval(0, 0, 0.46, side)
    pen.oval(0, 0, 0.24, core)


LOOKS = {
    Kind.probe: Look(_probe, 0.52, "mover"),
    Kind.zealot: Look(_zealot, 0.66, "mover"),
    Kind.stalker: Look(_stalker, 0.78, "mover"),
    Kind.pylon: Look(_pylon, 1, "building"),
    Kind.nexus: Look(partial(_temple, 8, PSI), 2.5, "building"),
    Kind.gateway: Look(partial(_temple, 4, PSI), 1.5, "building"),
    Kind.cybernetics_core: Look(partial(_temple, 6, PSI), 1.5, "building"),
    Kind.forge: Look(partial(_temple, 5, LAMP), 1.5, "building"),
    Kind.photon_cannon: Look(partial(_temple, 12, LAMP), 1, "building"),
    Kind.assimilator: Look(partial(_temple, 4, GAS), 1.5, "building"),
}
