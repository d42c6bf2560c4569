"""Describes each unit on screen, alone and in relation to the others.

Positions run from -1 to 1 across the screen, so nothing here depends on resolution.
"""

import math
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from sc2agent.encoding.aims import NOWHERE
from sc2agent.encoding.walks import Walk
from sc2agent.unit_kinds import FLIES, type_rows
from sc2sim.interface import Alliance, Observation, Unit
from sc2sim.jit import kernel
from sc2sim.rules.abilities import RAW_FUNCTIONS
from sc2sim.rules.kinds import Ability

SCREEN_WIDTH = 24.0  # World units.
HALF_SCREEN = SCREEN_WIDTH / 2
_LANES = 8

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]


class Feature(IntEnum):
    """A unit's columns. Checkpoints depend on this order."""

    own = 0
    enemy = auto()
    neutral = auto()
    selected = auto()
    x = auto()
    y = auto()
    radius = auto()
    health = auto()
    damage = auto()
    unbuilt = auto()
    remembered = auto()
    cooldown = auto()
    orders = auto()
    order_progress = auto()
    harvesters_wanted = auto()
    has_addon = auto()
    idle = auto()
    moving = auto()
    attacking = auto()
    gathering = auto()
    returning = auto()
    working = auto()
    offset_x = auto()  # These four are measured from the focus.
    offset_y = auto()
    distance = auto()
    nearness = auto()
    nearest = auto()  # Among the units that are not ours, as is the next.
    weakest = auto()
    aimed_at = auto()  # By the last order.
    crowding = auto()  # By its own side.
    isolation = auto()  # From its own side.
    contact = auto()  # With the nearest unit of another side.
    cover = auto()  # By the nearest of our units that are not selected.
    shield = auto()
    energy = auto()
    flying = auto()
    walk = auto()  # The first of the figures of a `Walk` toward it.


FEATURES = Feature.walk + len(Walk)


# pysc2 reports an order as the id of its raw function, general or specific.
_ORDER_FEATURE = np.full(1024, Feature.working, np.int32)
_ORDER_FEATURE[[13, 15, 17, 543, 547, 548, 551, 552]] = Feature.moving
_ORDER_FEATURE[[2, 3, 4, 5]] = Feature.attacking
_ORDER_FEATURE[[102, *RAW_FUNCTIONS[:, Ability.gather]]] = Feature.gathering
_ORDER_FEATURE[[103, *RAW_FUNCTIONS[:, Ability.return_cargo]]] = Feature.returning


@dataclass(frozen=True)
class Units:
    types: Ints  # [B, slots]: the game's ids, and 0 in empty slots.
    features: Floats  # [B, slots, FEATURES], zero in empty slots.
    pixels: Ints  # [B, slots, (x, y)]: where to click, always on screen.
    focus: Floats  # [B, (x, y)]: the centre of the selected units, or else of all our own.
    counts: Ints  # [B]: how many slots are filled.


def describe_units(
    observation: Observation, aim: Ints, screen: tuple[int, int], slots: int
) -> Units:
    """The features that don't depend on pairs of units."""
    rows = len(observation.units)
    described = Units(
        type_rows(observation.units[:, :slots, Unit.unit_type]),
        np.zeros((rows, slots, FEATURES), np.float32),
        np.zeros((rows, slots, 2), np.int32),
        np.zeros((rows, 2), np.float32),
        observation.unit_count,
    )
    _describe(observation.units, aim, *screen, *vars(described).values())
    return described


@kernel
def _describe(
    units: Ints,
    aim: Ints,
    width: int,
    height: int,
    types: Ints,
    features: Floats,
    pixels: Ints,
    focus: Floats,
    counts: Ints,
) -> None:
    for row in range(len(units)):
        present = features[row, : counts[row]]
        for slot in range(counts[row]):
            unit = units[row, slot]
            present[slot, Feature.flying] = FLIES[types[row, slot]]
            _describe_alone(unit, present[slot])
            _locate(unit, width, height, present[slot], pixels[row, slot])
            present[slot, Feature.aimed_at] = _aimed_at(pixels[row, slot], aim[row], width, height)
        _find_focus(present, focus[row])
        _relate_to_focus(present, focus[row])


@kernel
def _locate(unit: Ints, width: int, height: int, out: Floats, pixel: Ints) -> None:
    # pysc2 scales a unit's position as if both axes spanned the camera's width, but the game's
    # pixels are square, so only the shorter one does.
    shorter = min(width, height)
    out[Feature.x] = (2 * (unit[Unit.x] + 0.5) / width - 1) * shorter / width
    out[Feature.y] = (2 * (unit[Unit.y] + 0.5) / height - 1) * shorter / height
    out[Feature.radius] = (unit[Unit.radius] + 0.5) * SCREEN_WIDTH / width
    pixel[0] = min(max(int((out[Feature.x] + 1) * width / 2), 0), width - 1)
    pixel[1] = min(max(int((out[Feature.y] + 1) * height / 2), 0), height - 1)


@kernel
def _aimed_at(pixel: Ints, aim: Ints, width: int, height: int) -> float:
    if aim[0] == NOWHERE:
        return 0.0
    dx, dy = (pixel[0] - aim[0]) * 2 / width, (pixel[1] - aim[1]) * 2 / height
    return 1 / (1 + 64 * (dx * dx + dy * dy))  # A half at 1.5 world units.


@kernel
def _describe_alone(unit: Ints, out: Floats) -> None:
    alliance = unit[Unit.alliance]
    own, enemy = alliance == Alliance.self, alliance == Alliance.enemy
    out[Feature.own] = own
    out[Feature.enemy] = enemy
    out[Feature.neutral] = not (own or enemy)
    out[Feature.selected] = unit[Unit.is_selected]
    out[Feature.unbuilt] = 1 - unit[Unit.build_progress] / 100
    out[Feature.remembered] = unit[Unit.display_type] != 1
    if own or enemy:
        out[Feature.health] = math.sqrt(unit[Unit.health]) / 16
        out[Feature.shield] = math.sqrt(unit[Unit.shield]) / 16
        out[Feature.energy] = unit[Unit.energy] / 200
        out[Feature.damage] = 1 - unit[Unit.health_ratio] / 255
    if own:
        orders = unit[Unit.order_length]
        order = _ORDER_FEATURE[min(unit[Unit.order_id_0], len(_ORDER_FEATURE) - 1)]
        out[order if orders else Feature.idle] = 1
        out[Feature.orders] = min(orders, 5) / 3
        out[Feature.order_progress] = unit[Unit.order_progress_0] / 100
        out[Feature.cooldown] = min(unit[Unit.weapon_cooldown], 32) / 16
        wanted = unit[Unit.ideal_harvesters] - unit[Unit.assigned_harvesters]
        out[Feature.harvesters_wanted] = min(max(wanted, -4), 4) / 3
        out[Feature.has_addon] = unit[Unit.addon_unit_type] != 0


@kernel
def _find_focus(units: Floats, focus: Floats) -> None:
    for group in (Feature.selected, Feature.own):
        members = x = y = 0.0
        for unit in units:
            members += unit[group]
            x += unit[group] * unit[Feature.x]
            y += unit[group] * unit[Feature.y]
        if members:
            focus[0], focus[1] = x / members, y / members
            return


@kernel
def _relate_to_focus(units: Floats, focus: Floats) -> None:
    nearest = weakest = math.inf
    for unit in units:
        dx, dy = unit[Feature.x] - focus[0], unit[Feature.y] - focus[1]
        distance = math.sqrt(dx * dx + dy * dy)
        unit[Feature.offset_x] = 2 * dx
        unit[Feature.offset_y] = 2 * dy
        unit[Feature.distance] = 2 * distance
        unit[Feature.nearness] = 2 / (1 + 4 * distance)
        if not unit[Feature.own]:
            nearest = min(nearest, unit[Feature.distance])
        if unit[Feature.enemy]:
            weakest = min(weakest, unit[Feature.health])
    for unit in units:
        if not unit[Feature.own]:
            unit[Feature.nearest] = unit[Feature.distance] == nearest
        if unit[Feature.enemy]:
            unit[Feature.weakest] = unit[Feature.health] == weakest


class _Column(IntEnum):
    """One number for each unit. Side by side like this, eight units are worked on at once."""

    x = 0
    y = auto()
    own = auto()
    crowding = auto()
    least_square = auto()  # Of the distance to another of its side.
    contact = auto()
    cover = auto()


def relate_to_each_other(features: Floats, counts: Ints) -> None:
    columns = np.zeros((len(_Column), -(-features.shape[1] // _LANES) * _LANES), np.float32)
    _relate_to_each_other(features, counts, columns)


@kernel
def _relate_to_each_other(features: Floats, counts: Ints, columns: Floats) -> None:
    for row in range(len(features)):
        for slot in range(counts[row]):
            columns[_Column.x, slot] = features[row, slot, Feature.x]
            columns[_Column.y, slot] = features[row, slot, Feature.y]
            columns[_Column.own, slot] = features[row, slot, Feature.own]
            columns[_Column.crowding, slot] = columns[_Column.contact, slot] = 0
            columns[_Column.cover, slot], columns[_Column.least_square, slot] = 0, 1
        for slot in range(counts[row]):
            covers = features[row, slot, Feature.own] > features[row, slot, Feature.selected]
            _relate_to(slot, covers, columns, -(-counts[row] // _LANES) * _LANES)
        for slot in range(counts[row]):
            unit = features[row, slot]
            unit[Feature.crowding] = columns[_Column.crowding, slot] / 4
            unit[Feature.isolation] = 4 * math.sqrt(columns[_Column.least_square, slot])
            unit[Feature.contact] = 2 * columns[_Column.contact, slot]
            unit[Feature.cover] = 2 * columns[_Column.cover, slot]


@kernel
def _relate_to(other: int, covers: bool, columns: Floats, count: int) -> None:
    """Adds one unit's effect on all the others."""
    x, y, own = columns[_Column.x, other], columns[_Column.y, other], columns[_Column.own, other]
    zero, one, sixteen = np.float32(0), np.float32(1), np.float32(16)
    crowding, least_square = columns[_Column.crowding], columns[_Column.least_square]
    contact, cover = columns[_Column.contact], columns[_Column.cover]
    its_own = crowding[other], least_square[other], cover[other]
    for i in range(count):
        dx, dy = columns[_Column.x, i] - x, columns[_Column.y, i] - y
        square, is_friend = dx * dx + dy * dy, columns[_Column.own, i] == own
        closeness = one / (one + sixteen * square)  # A half at 3 world units.
        crowding[i] += closeness if is_friend else zero
        least_square[i] = min(least_square[i], square if is_friend else one)
        contact[i] = max(contact[i], zero if is_friend else closeness)
        cover[i] = max(cover[i], closeness if covers else zero)
    crowding[other], least_square[other], cover[other] = its_own
