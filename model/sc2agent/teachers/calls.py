"""Writes a scene's advice. Each way returns False, and writes nothing, if it isn't available."""

from enum import IntEnum

import numpy as np

from sc2agent.teachers.lattice import snapped
from sc2agent.teachers.scene import SCREEN_SPAN, Piece, Scene
from sc2sim.actions import FUNCTION_IDS, Action
from sc2sim.jit import kernel
from sc2sim.rules.abilities import general_ability
from sc2sim.rules.kinds import Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES
from sc2sim.view.functions import FUNCTION_NAMES, Way

_ALL_OF_TYPE = 2  # As `select_point_act` and as `select_worker`.


class Call(IntEnum):
    """The functions that teachers use, besides those that make something."""

    move_camera = FUNCTION_IDS["move_camera"]
    select_point = FUNCTION_IDS["select_point"]
    select_idle_worker = FUNCTION_IDS["select_idle_worker"]
    select_army = FUNCTION_IDS["select_army"]
    attack = FUNCTION_IDS["Attack_screen"]
    attack_minimap = FUNCTION_IDS["Attack_minimap"]
    move = FUNCTION_IDS["Move_screen"]
    smart = FUNCTION_IDS["Smart_screen"]
    gather = FUNCTION_IDS["Harvest_Gather_screen"]
    select_larva = FUNCTION_IDS["select_larva"]
    inject_larva = FUNCTION_IDS["Effect_InjectLarva_screen"]


def _function_that_makes(kind: Kind) -> int:
    ability = general_ability(int(UNIT_TYPES[kind].recipe.ability_id))
    name = FUNCTION_NAMES.get((ability, Way.screen)) or FUNCTION_NAMES.get((ability, Way.quick))
    return FUNCTION_IDS[name or "no_op"]


#: By kind: the function that builds or trains it.
MAKING = np.array([_function_that_makes(kind) for kind in Kind])


@kernel
def press(scene: Scene, function: int) -> bool:
    if scene.available[function]:
        scene.advice[Action.function] = function
    return scene.available[function] != 0


@kernel
def _in_pixels(scene: Scene, x: float, y: float) -> tuple[float, float]:
    scale = min(scene.width, scene.height) / SCREEN_SPAN
    return x * scale + scene.width / 2, y * scale + scene.height / 2


@kernel
def click_ground(scene: Scene, function: int, x: float, y: float) -> bool:
    if not press(scene, function):
        return False
    column, row = _in_pixels(scene, x, y)
    scene.advice[Action.screen_x] = snapped(column, scene.width)
    scene.advice[Action.screen_y] = snapped(row, scene.height)
    return True


@kernel
def click(scene: Scene, function: int, piece: Piece) -> bool:
    if piece.kind == Kind.none or not press(scene, function):
        return False
    column, row = _in_pixels(scene, piece.x, piece.y)
    scene.advice[Action.screen_x] = min(max(int(column), 0), scene.width - 1)
    scene.advice[Action.screen_y] = min(max(int(row), 0), scene.height - 1)
    return True


@kernel
def select_all_like(scene: Scene, piece: Piece) -> bool:
    if not click(scene, Call.select_point, piece):
        return False
    scene.advice[Action.select_point_act] = _ALL_OF_TYPE
    return True


@kernel
def select_idle_workers(scene: Scene) -> bool:
    """All of them, which unlike taking one leaves the camera where it is."""
    if not press(scene, Call.select_idle_worker):
        return False
    scene.advice[Action.select_worker] = _ALL_OF_TYPE
    return True


@kernel
def gather_army(scene: Scene) -> bool:
    """Selects the army. False if it is selected already."""
    whole = (
        UNIT_TYPES[scene.selected_kind].traits & Trait.army != 0 and scene.selected == scene.army
    )
    return not whole and press(scene, Call.select_army)
