"""The melee maps, from one base. The camera stays at home, and the army is led by minimap."""

from sc2agent.scripts import Opening
from sc2agent.teachers import protoss, terran, zerg
from sc2agent.teachers.calls import Call, gather_army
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
from sc2agent.teachers.scene import FAR, Piece, Scene
from sc2sim.interface import Alliance
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.kinds import Race
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import UNIT_TYPES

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

_LEAST_ARMY = 10
_GUARDED = 16.0  # Until it attacks, it goes for an enemy this near to home: past the ramp.
_LOOPS_TO_MUSTER = 600
_STALLED_AFTER, _LOOPS_PER_SWEEP = 3000, 1200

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
    town = _town_hall(scene)
    if not town.kind:
        turn = _turn_by_presence(minimap)
    home_x, home_y = _turned(_HOME, turn)
    is_away = max(abs(camera_x - home_x), abs(camera_y - home_y)) > _CAMERA_SLACK
    if is_away or (scene.loop < _SETTLED_AT and abs(town.x) > _OFF_CENTRE):
        return click_minimap(scene, minimap, Call.move_camera, home_x, home_y)
    if scene.race == Race.zerg:
        return zerg.run_base(scene, town, turn) or _lead_army(scene, minimap, turn, zerg.ATTACK_AT)
    if scene.race == Race.protoss:
        is_busy = protoss.run_base(scene, town, turn)
        return is_busy or _lead_army(scene, minimap, turn, protoss.ATTACK_AT)
    is_busy = terran.run_base(scene, town, turn, opening)
    return is_busy or _lead_army(scene, minimap, turn, opening.attack_at)


@kernel
def _turned(point: tuple[float, float], turn: float) -> tuple[float, float]:
    return _MIDDLE + turn * (point[0] - _MIDDLE), _MIDDLE + turn * (point[1] - _MIDDLE)


@kernel
def _town_hall(scene: Scene) -> Piece:
    for piece in scene.pieces[: scene.count]:
        if piece.own and UNIT_TYPES[piece.kind].traits & Trait.town_hall:
            return piece
    return scene.nobody


@kernel
def _turn_by_presence(minimap: Minimap) -> float:
    (north_x, north_y), (south_x, south_y) = _HOME, _turned(_HOME, -1.0)
    north = count_around(minimap, Alliance.self, north_x, north_y, 9.0)
    south = count_around(minimap, Alliance.self, south_x, south_y, 9.0)
    return 1.0 if north >= south else -1.0


@kernel
def _lead_army(scene: Scene, minimap: Minimap, turn: float, attack_at: int) -> bool:
    if not scene.army:
        return False
    if gather_army(scene):
        return True
    home_x, home_y = _turned(_HOME, turn)
    span, x, y = nearest_of(minimap, Alliance.enemy, home_x, home_y)
    loops_out = scene.loop - attack_at if scene.army >= _LEAST_ARMY else -1
    if loops_out < _LOOPS_TO_MUSTER and span > _GUARDED:
        x, y = _turned(_POST if loops_out < 0 else _MUSTER, turn)
    elif span == FAR or _may_be_stalled(scene, loops_out):
        x, y = _place_to_search(scene, minimap, turn)
    return click_minimap(scene, minimap, Call.attack_minimap, x, y)


@kernel
def _may_be_stalled(scene: Scene, loops_out: int) -> bool:
    """Roaches can't reach an Overlord, which on the minimap looks like any other enemy."""
    is_sweeping = loops_out > _STALLED_AFTER and scene.loop // _LOOPS_PER_SWEEP % 2 == 1
    return scene.race == Race.zerg and is_sweeping


@kernel
def _place_to_search(scene: Scene, minimap: Minimap, turn: float) -> tuple[float, float]:
    """The first that is unexplored. Once none is, only the clock can tell where to look again."""
    for hideout in _HIDEOUTS:
        x, y = _turned(hideout, turn)
        if visibility_at(minimap, x, y) == UNEXPLORED:
            return x, y
    return _turned(_HIDEOUTS[scene.loop // _LOOPS_PER_HIDEOUT % len(_HIDEOUTS)], turn)
