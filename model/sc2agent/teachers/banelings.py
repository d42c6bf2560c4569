"""DefeatZerglingsAndBanelings: one Marine runs ahead as bait, and the rest shoot the Banelings."""

from sc2agent.teachers.calls import Call, click, gather_army
from sc2agent.teachers.scene import Piece, Scene, distance, nearest, selection_centre
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.kinds import Kind

_ROOM_TO_BAIT = 9.0
_BAIT_ARRIVED = 6.0
_OVERWHELMING = 15  # So many Marines need no bait.


@kernel
def defeat_banelings(scenes: Array[Scene]) -> None:
    for scene in scenes:
        x, y = selection_centre(scene)
        baneling = nearest(scene, Kind.baneling, x, y)
        if baneling.kind == Kind.none:
            if not gather_army(scene):
                click(scene, Call.attack, nearest(scene, Kind.zergling, x, y))
        elif not (_bait(scene, baneling, distance(baneling, x, y)) or gather_army(scene)):
            click(scene, Call.attack, baneling)


@kernel
def _bait(scene: Scene, baneling: Piece, span: float) -> bool:
    if scene.army >= _OVERWHELMING:
        return False
    if scene.selected == 1:
        return span > _BAIT_ARRIVED and click(scene, Call.move, baneling)
    foremost = nearest(scene, Kind.marine, baneling.x, baneling.y)
    return span > _ROOM_TO_BAIT and _all_idle(scene) and click(scene, Call.select_point, foremost)


@kernel
def _all_idle(scene: Scene) -> bool:
    busy = False
    for piece in scene.pieces[: scene.count]:
        busy |= piece.own and piece.order != 0
    return not busy
