"""Writes a scene's advice. Each way returns False, and writes nothing, if it isn't available."""

from enum import IntEnum

from sc2agent.teachers.lattice import snapped
from sc2agent.teachers.scene import SCREEN_SPAN, Kind, Piece, Scene
from sc2sim.actions import FUNCTION_IDS, Action
from sc2sim.jit import kernel

_ALL_OF_TYPE = 2  # As `select_point_act` and as `select_worker`.


class Call(IntEnum):
    """The functions that teachers use."""

    move_camera = FUNCTION_IDS["move_camera"]
    select_point = FUNCTION_IDS["select_point"]
    select_idle_worker = FUNCTION_IDS["select_idle_worker"]
    select_army = FUNCTION_IDS["select_army"]
    attack = FUNCTION_IDS["Attack_screen"]
    attack_minimap = FUNCTION_IDS["Attack_minimap"]
    move = FUNCTION_IDS["Move_screen"]
    smart = FUNCTION_IDS["Smart_screen"]
    gather = FUNCTION_IDS["Harvest_Gather_screen"]
    build_barracks = FUNCTION_IDS["Build_Barracks_screen"]
    build_command_center = FUNCTION_IDS["Build_CommandCenter_screen"]
    build_supply_depot = FUNCTION_IDS["Build_SupplyDepot_screen"]
    build_refinery = FUNCTION_IDS["Build_Refinery_screen"]
    build_tech_lab = FUNCTION_IDS["Build_TechLab_quick"]
    train_marauder = FUNCTION_IDS["Train_Marauder_quick"]
    train_marine = FUNCTION_IDS["Train_Marine_quick"]
    train_scv = FUNCTION_IDS["Train_SCV_quick"]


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
    whole = scene.selected_kind in (Kind.marine, Kind.marauder) and scene.selected == scene.army
    return not whole and press(scene, Call.select_army)
