"""Simple64: infantry from one base. The camera stays at home, and the army is led by minimap."""

from sc2agent.scripts import Opening
from sc2agent.teachers.base import (
    build,
    build_refinery,
    employ_idle_workers,
    finished,
    planned,
    resume_building,
    staff_refineries,
    train,
    under_way,
)
from sc2agent.teachers.calls import Call, gather_army, press, select_all_like
from sc2agent.teachers.minimap import (
    UNEXPLORED,
    Minimap,
    centre_of,
    click_minimap,
    count_around,
    minimap_of,
    nearest_of,
    visibility_at,
)
from sc2agent.teachers.plots import Plot, placed
from sc2agent.teachers.scene import FAR, Kind, Piece, Scene
from sc2sim.interface import Alliance
from sc2sim.jit import kernel
from sc2sim.records import Array

MAP_SIZE = (88, 96)

# Places are given for the start in the north-west. A half turn about the middle gives the other's.
_MIDDLE = 44.0
_HOME = (28.5, 60.5)
_POST = (44.0, 62.0)  # So near the ramp that all can shoot at those who climb it.
_MUSTER = (40.0, 42.0)  # Halfway to the enemy. The ramp strings an army out, and here it closes up.
_HIDEOUTS = (
    (59.5, 27.5), (25.5, 23.5), (50.0, 22.0), (67.0, 21.0), (66.0, 34.0), (54.0, 35.0),
    (44.0, 30.0), (34.0, 16.0), (17.0, 17.0), (18.0, 32.0), (31.0, 35.0), (62.5, 64.5),
)  # fmt: skip

# From the Command Center, as on the screen.
_DEPOT_PLOT = Plot(-6.0, 8.5, 3.5, 3.5, 0.0)
_BARRACKS_PLOT = Plot(4.0, -5.5, 13.0, 6.5, 1.0)
_ROOMY_PLOT = Plot(4.0, -9.5, 12.0, 9.0, 1.9)  # For Barracks with Tech Labs.
_SPARE_PLOT = Plot(13.0, -9.5, 3.5, 6.5, 1.0)

_SUPPLY_IN_HAND_AT_FIRST, _SUPPLY_IN_HAND, _MOST_SUPPLY = 3, 8, 200

_LEAST_ARMY = 10
_GUARDED = 16.0  # Until it attacks, it goes for an enemy this near to home: past the ramp.
_LOOPS_TO_MUSTER = 600
_MARAUDER_MINERALS, _TECH_LAB_MINERALS, _GAS_FOR_EITHER = 100, 50, 25

_CAMERA_SLACK = 5.0
# A game opens on the workers, and the Barracks' plot then runs off the screen.
_OFF_CENTRE, _SETTLED_AT = 1.4, 200
_LOOPS_PER_HIDEOUT = 400


@kernel
def play(scenes: Array[Scene], minimaps: Minimap, opening: Opening) -> None:
    for row, scene in enumerate(scenes):
        _play(scene, minimap_of(minimaps, row), opening)


@kernel
def _play(scene: Scene, minimap: Minimap, opening: Opening) -> bool:
    camera_x, camera_y = centre_of(minimap, minimap.camera, 1)
    turn = 1.0 if camera_y > _MIDDLE else -1.0
    town = _command_center(scene)
    if not town.kind:
        turn = _turn_by_presence(minimap)
    home_x, home_y = _turned(_HOME, turn)
    is_away = max(abs(camera_x - home_x), abs(camera_y - home_y)) > _CAMERA_SLACK
    if is_away or (scene.loop < _SETTLED_AT and abs(town.x) > _OFF_CENTRE):
        return click_minimap(scene, minimap, Call.move_camera, home_x, home_y)
    return _run_base(scene, town, turn, opening) or _lead_army(scene, minimap, turn, opening)


@kernel
def _turned(point: tuple[float, float], turn: float) -> tuple[float, float]:
    return _MIDDLE + turn * (point[0] - _MIDDLE), _MIDDLE + turn * (point[1] - _MIDDLE)


@kernel
def _command_center(scene: Scene) -> Piece:
    for piece in scene.pieces[: scene.count]:
        if piece.own and piece.kind == Kind.command_center:
            return piece
    return scene.nobody


@kernel
def _turn_by_presence(minimap: Minimap) -> float:
    (north_x, north_y), (south_x, south_y) = _HOME, _turned(_HOME, -1.0)
    north = count_around(minimap, Alliance.self, north_x, north_y, 9.0)
    south = count_around(minimap, Alliance.self, south_x, south_y, 9.0)
    return 1.0 if north >= south else -1.0


@kernel
def _run_base(scene: Scene, town: Piece, turn: float, opening: Opening) -> bool:
    if not town.kind:
        return train(scene, Kind.barracks, Call.train_marine)
    if employ_idle_workers(scene, town.x, town.y) or resume_building(scene):
        return True
    short = scene.free_supply <= (_SUPPLY_IN_HAND if scene.army else _SUPPLY_IN_HAND_AT_FIRST)
    if short and scene.supply_cap < _MOST_SUPPLY and not under_way(scene, Kind.supply_depot):
        for plot in (_DEPOT_PLOT, _SPARE_PLOT):
            if build(scene, Kind.supply_depot, placed(plot, town, turn)):
                return True
    if scene.workers < opening.workers and train(scene, Kind.command_center, Call.train_scv):
        return True
    refineries, barracks = planned(scene, Kind.refinery), planned(scene, Kind.barracks)
    if refineries < min(barracks, opening.refineries) and build_refinery(scene):
        return True
    if _train_army(scene, opening) or staff_refineries(scene):
        return True
    return (
        finished(scene, Kind.supply_depot) > 0
        and barracks < opening.barracks
        and build(
            scene,
            Kind.barracks,
            placed(_ROOMY_PLOT if opening.tech_labs else _BARRACKS_PLOT, town, turn),
        )
    )


@kernel
def _train_army(scene: Scene, opening: Opening) -> bool:
    """Gas goes into Tech Labs, and then into Marauders."""
    labs, bare, fitted = 0, scene.nobody, scene.nobody
    for piece in scene.pieces[: scene.count]:
        labs += piece.own and piece.kind == Kind.tech_lab
        if piece.own and piece.kind == Kind.barracks and piece.finished and piece.is_free_soon:
            if piece.has_addon:
                fitted = piece
            elif not piece.order:
                bare = piece
    if scene.gas >= _GAS_FOR_EITHER:
        # After a refusal, as for want of room, that Barracks trains a Marine.
        wants_lab = labs < opening.tech_labs and scene.last_function != Call.build_tech_lab
        if wants_lab and bare.kind and scene.minerals >= _TECH_LAB_MINERALS:
            return (
                press(scene, Call.build_tech_lab) if bare.selected else select_all_like(scene, bare)
            )
        if fitted.kind and scene.free_supply >= 2:
            if scene.minerals < _MARAUDER_MINERALS:
                return False
            return (
                press(scene, Call.train_marauder)
                if fitted.selected
                else select_all_like(scene, fitted)
            )
    return train(scene, Kind.barracks, Call.train_marine)


@kernel
def _lead_army(scene: Scene, minimap: Minimap, turn: float, opening: Opening) -> bool:
    if not scene.army:
        return False
    if gather_army(scene):
        return True
    home_x, home_y = _turned(_HOME, turn)
    span, x, y = nearest_of(minimap, Alliance.enemy, home_x, home_y)
    loops_out = scene.loop - opening.attack_at if scene.army >= _LEAST_ARMY else -1
    if loops_out < _LOOPS_TO_MUSTER and span > _GUARDED:
        x, y = _turned(_POST if loops_out < 0 else _MUSTER, turn)
    elif span == FAR:
        x, y = _place_to_search(scene, minimap, turn)
    return click_minimap(scene, minimap, Call.attack_minimap, x, y)


@kernel
def _place_to_search(scene: Scene, minimap: Minimap, turn: float) -> tuple[float, float]:
    """The first that is unexplored. Once none is, only the clock can tell where to look again."""
    for hideout in _HIDEOUTS:
        x, y = _turned(hideout, turn)
        if visibility_at(minimap, x, y) == UNEXPLORED:
            return x, y
    return _turned(_HIDEOUTS[scene.loop // _LOOPS_PER_HIDEOUT % len(_HIDEOUTS)], turn)
