"""One seat's observation as a record, in world units from the screen's middle, with y down."""

import math
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sc2agent.encoding.aims import NOWHERE, SCREEN, Aims
from sc2agent.encoding.compact.unit_counts import is_nearly_done
from sc2agent.unit_kinds import TYPES
from sc2sim.actions import FUNCTIONS, Action
from sc2sim.interface import Alliance, Interface, Observation, Panel, Player, Unit
from sc2sim.jit import kernel
from sc2sim.records import Array, Record
from sc2sim.rules.kinds import Race
from sc2sim.rules.units import KIND_OF_TYPE, UNIT_TYPES

SCREEN_SPAN = 24.0  # World units along the screen's shorter side.
MOST_UNITS = 128
FAR = 1e9

Ints = NDArray[np.int32]


class Piece(Record):
    """A unit on screen."""

    kind: int  # The simulator's `Kind`, or 0 for a type that it lacks.
    own: bool
    enemy: bool
    selected: bool
    finished: bool
    x: float
    y: float
    health: int
    energy: int
    order: int  # The id of pysc2's raw function; 0 when idle.
    is_free_soon: bool  # Whether a structure's queue is empty, or its last unit nearly done.
    harvesters_wanted: int
    has_addon: bool


class Scene(Record):
    """What a teacher knows of a seat, and the call that it advises."""

    advice: Annotated[NDArray[np.int32], len(Action)]
    available: Annotated[NDArray[np.uint8], len(FUNCTIONS)]
    last_function: int
    has_aim: bool  # Whether its last order pointed at the screen, and then where.
    aim_x: float
    aim_y: float
    width: int  # Of the screen, in pixels.
    height: int
    race: int  # That of its units on screen, or else Terran.
    loop: int
    minerals: int
    gas: int
    supply_cap: int
    free_supply: int
    workers: int
    idle_workers: int
    army: int
    larvae: int
    selected_kind: int
    selected: int
    nobody: Piece  # What a search returns when it finds nothing. Its kind is 0.
    count: int
    pieces: Annotated[Array[Piece], MOST_UNITS]


def read_scenes(
    interface: Interface, seen: Observation, last_function: ArrayLike, aims: Aims
) -> Array[Scene]:
    scenes = Scene.zeros(len(seen.game_loop))
    columns = np.asarray(scenes)
    columns["available"], columns["last_function"] = seen.available, last_function
    columns["width"], columns["height"] = interface.screen
    columns["has_aim"] = aims[:, SCREEN, 0] != NOWHERE
    from_middle = aims[:, SCREEN] + 0.5 - np.divide(interface.screen, 2)
    columns["aim_x"], columns["aim_y"] = from_middle.T * SCREEN_SPAN / min(interface.screen)
    arrays = (seen.game_loop, seen.player, seen.panel, seen.unit_count, seen.units)
    _read(scenes, *map(np.ascontiguousarray, arrays))
    return scenes


@kernel
def _read(
    scenes: Array[Scene], loops: Ints, players: Ints, panels: Ints, counts: Ints, units: Ints
) -> None:
    for row, scene in enumerate(scenes):
        player = players[row]
        scene.loop, scene.minerals = loops[row], player[Player.minerals]
        scene.gas = player[Player.vespene]
        scene.supply_cap = player[Player.food_cap]
        scene.free_supply = player[Player.food_cap] - player[Player.food_used]
        scene.workers, scene.army = player[Player.food_workers], player[Player.army_count]
        scene.idle_workers = player[Player.idle_worker_count]
        scene.race, scene.larvae = Race.terran, player[Player.larva_count]
        scene.selected_kind = _kind_of(panels[row, Panel.unit_type])
        scene.selected = panels[row, Panel.selected]
        scene.count = min(counts[row], MOST_UNITS)
        for slot in range(scene.count):
            _read_piece(scene, units[row, slot], scene.pieces[slot])


@kernel
def _kind_of(type_id: int) -> int:
    return int(KIND_OF_TYPE[min(type_id, TYPES - 1)])


@kernel
def _read_piece(scene: Scene, unit: Ints, piece: Piece) -> None:
    piece.kind = _kind_of(unit[Unit.unit_type])
    piece.own = unit[Unit.alliance] == Alliance.self
    if piece.own and piece.kind:
        scene.race = UNIT_TYPES[piece.kind].race
    piece.enemy = unit[Unit.alliance] == Alliance.enemy
    piece.selected = unit[Unit.is_selected] != 0
    piece.finished = unit[Unit.build_progress] == 100
    # pysc2 scales a position as if both axes spanned the camera's width.
    piece.x = ((unit[Unit.x] + 0.5) / scene.width - 0.5) * SCREEN_SPAN
    piece.y = ((unit[Unit.y] + 0.5) / scene.height - 0.5) * SCREEN_SPAN
    piece.health, piece.energy = unit[Unit.health], unit[Unit.energy]
    piece.order = unit[Unit.order_id_0] if unit[Unit.order_length] else 0
    piece.is_free_soon = unit[Unit.order_length] == 0 or is_nearly_done(unit)
    piece.has_addon = unit[Unit.addon_unit_type] != 0
    piece.harvesters_wanted = unit[Unit.ideal_harvesters] - unit[Unit.assigned_harvesters]


@kernel
def distance(piece: Piece, x: float, y: float) -> float:
    return math.sqrt((piece.x - x) ** 2 + (piece.y - y) ** 2)


@kernel
def nearest(scene: Scene, kind: int, x: float, y: float) -> Piece:
    best, least = scene.nobody, FAR
    for piece in scene.pieces[: scene.count]:
        if piece.kind == kind and distance(piece, x, y) < least:
            best, least = piece, distance(piece, x, y)
    return best


@kernel
def selection_centre(scene: Scene) -> tuple[float, float]:
    """Of the selected units on screen; with none, the middle of the screen."""
    count, x, y = 0, 0.0, 0.0
    for piece in scene.pieces[: scene.count]:
        if piece.selected:
            count, x, y = count + 1, x + piece.x, y + piece.y
    return x / max(count, 1), y / max(count, 1)
