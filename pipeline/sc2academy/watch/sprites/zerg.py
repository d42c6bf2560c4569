"""Zerg's sprites."""

from functools import partial

from sc2academy.watch.pen import Pen, around
from sc2academy.watch.sprites.look import LAMP, SIDES, Look
from sc2academy.watch.style import GAS, Colour, shade
from sc2sim.rules.kinds import Kind

BONE: Colour = (238, 222, 186)
HIDE: Colour = (134, 84, 118)
ACID: Colour = (158, 240, 60)


def _zergling(pen: Pen, side: Colour) -> None:
    for y in SIDES:
        pen.shape([(0.1, 0.15 * y), (-1.05, 0.9 * y), (-0.5, 0.1 * y)], shade(side, 1.3))
        pen.stroke([(0.1, 0.25 * y), (0.55, 0.8 * y), (1.2, 0.45 * y)], 0.17, BONE)
    pen.shape([(-1.3, 0), (-0.4, -0.2), (-0.4, 0.2)], HIDE)
    pen.oval(-0.05, 0, (0.65, 0.38), side)
    pen.oval(0.6, 0, (0.36, 0.28), HIDE)


def _baneling(pen: Pen, side: Colour) -> None:
    for y in SIDES:
        pen.stroke([(0.3, 0.3 * y), (0.7, 0.85 * y), (1.05, 0.7 * y)], 0.17, side)
    pen.oval(0.6, 0, (0.45, 0.5), side)
    pen.oval(-0.2, 0, 0.82, shade(ACID, 0.72))
    for x, down, size in ((-0.4, -0.28, 0.32), (0.15, 0.05, 0.27), (-0.42, 0.36, 0.24)):
        pen.oval(x, down, size, shade(ACID, 1.3), edged=False)


def _roach(pen: Pen, side: Colour) -> None:
    for y in SIDES:
        for x in (-0.55, -0.05, 0.45):
            pen.stroke([(x, 0.4 * y), (x * 1.2, 0.95 * y), (x * 1.2 + 0.3, 1.05 * y)], 0.13, BONE)
    pen.oval(0.75, 0, (0.36, 0.34), HIDE)
    pen.oval(0.92, 0, 0.13, ACID, edged=False)
    for x, width, tone in ((-0.5, 0.58, 0.65), (-0.15, 0.72, 0.82), (0.25, 0.62, 1.0)):
        pen.oval(x, 0, (0.48, width), shade(side, tone))
    pen.stroke([(-0.8, 0), (0.6, 0)], 0.1, BONE)


def _drone(pen: Pen, side: Colour) -> None:
    for y in SIDES:
        pen.shape([(0.2, 0.2 * y), (-0.7, 0.95 * y), (-0.8, 0.1 * y)], shade(HIDE, 1.5))
        pen.stroke([(0.3, 0.3 * y), (0.9, 0.6 * y), (1.2, 0.2 * y)], 0.2, BONE)
    pen.oval(-0.1, 0, (0.75, 0.45), side)


def _queen(pen: Pen, side: Colour) -> None:
    for x, y in around(6, 1.05):
        pen.stroke([(0, 0), (x, y)], 0.11, BONE)
    pen.oval(-0.3, 0, (0.7, 0.48), HIDE)
    pen.shape([(0.1, -0.6), (1.0, 0), (0.1, 0.6), (0.3, 0)], side)


def _overlord(pen: Pen, side: Colour) -> None:
    for y in SIDES:
        pen.oval(-0.15, 0.6 * y, (0.5, 0.36), shade(HIDE, 1.4))
    pen.oval(0.7, 0, 0.28, BONE)
    pen.oval(-0.05, 0, (0.8, 0.58), side)


def _larva(pen: Pen, side: Colour) -> None:
    for x, size in ((-0.6, 0.35), (-0.1, 0.5)):
        pen.oval(x, 0, size, BONE)
    pen.oval(0.5, 0, 0.45, side)


def _egg(pen: Pen, side: Colour) -> None:
    pen.oval(0, 0, 0.95, side)
    pen.oval(0, 0, 0.62, shade(ACID, 0.6))


def _mound(spikes: int, core: Colour, pen: Pen, side: Colour) -> None:
    for x, y in around(spikes, 1.05, 0.25):
        pen.shape([(x, y), (-y * 0.35, x * 0.35), (y * 0.35, -x * 0.35)], BONE)
    pen.oval(0, 0, 0.8, HIDE)
    pen.ring(0.66, 0.16, side)
    pen.oval(0, 0, 0.42, core)


LOOKS = {
    Kind.zergling: Look(_zergling, 0.58, "mover"),
    Kind.baneling: Look(_baneling, 0.55, "mover"),
    Kind.roach: Look(_roach, 0.72, "mover"),
    Kind.drone: Look(_drone, 0.52, "mover"),
    Kind.queen: Look(_queen, 0.95, "mover"),
    Kind.overlord: Look(_overlord, 1, "flyer"),
    Kind.larva: Look(_larva, 0.35, "mover"),
    Kind.egg: Look(_egg, 0.45, "mover"),
    Kind.baneling_cocoon: Look(_egg, 0.45, "mover"),
    Kind.hatchery: Look(partial(_mound, 6, shade(HIDE, 0.5)), 2.5, "building"),
    Kind.spawning_pool: Look(partial(_mound, 12, shade(ACID, 0.6)), 1.5, "building"),
    Kind.roach_warren: Look(partial(_mound, 5, BONE), 1.5, "building"),
    Kind.baneling_nest: Look(partial(_mound, 3, ACID), 1.5, "building"),
    Kind.spine_crawler: Look(partial(_mound, 4, LAMP), 1, "building"),
    Kind.extractor: Look(partial(_mound, 4, GAS), 1.5, "building"),
}
