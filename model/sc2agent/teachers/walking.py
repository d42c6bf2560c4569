"""MoveToBeacon and CollectMineralShards."""

import numpy as np

from sc2agent.encoding.walks import MOST_THINGS, STRIDE, Floats, Walk, survey
from sc2agent.teachers.calls import Call, click, gather_army
from sc2agent.teachers.scene import FAR, Piece, Scene, distance, nearest
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.kinds import Kind

# A shard's cost is a weighted sum. The weights were found by the cross-entropy method.
_BY_FIGURE = {
    Walk.apart: -0.6,
    Walk.claimed: 3.9,
    Walk.passed: -3.0,
    Walk.passed_apart: -0.23,
    Walk.passed_next: -1.05,
    Walk.remoteness: -0.1,
    Walk.scatter: 0.9,
}
_WEIGHTS = np.array([_BY_FIGURE[figure] for figure in Walk])
_DISTANCE = 0.4
_WAITING = 1.8  # For each unit by which it is nearer than a stride, since the Marine would wait.
_POACHING = 3.2  # If it is nearer to the other Marine.


@kernel
def move_to_beacon(scenes: Array[Scene]) -> None:
    for scene in scenes:
        if not gather_army(scene):
            click(scene, Call.move, nearest(scene, Kind.beacon, 0.0, 0.0))


def collect_shards(scenes: Array[Scene]) -> None:
    _collect_shards(scenes, *(np.empty((MOST_THINGS, width), "f4") for width in (2, len(Walk))))


@kernel
def _collect_shards(scenes: Array[Scene], shards: Floats, walks: Floats) -> None:
    """The Marines take turns: one is selected, then sent, then the other."""
    for scene in scenes:
        walker = other = scene.nobody
        count = 0
        for piece in scene.pieces[: scene.count]:
            if piece.own and piece.selected and not walker.kind:
                walker = piece
            elif piece.own:
                other = piece
            elif piece.kind == Kind.shard and count < MOST_THINGS:
                shards[count, 0], shards[count, 1], count = piece.x, piece.y, count + 1
        alone = walker.kind != Kind.none and scene.selected == 1
        if alone and scene.last_function != Call.move:
            goal = (scene.aim_x, scene.aim_y) if scene.has_aim else (other.x, other.y)
            survey(shards[:count], (walker.x, walker.y), (other.x, other.y), goal, walks)
            click(scene, Call.move, _best_shard(scene, walker, shards[:count], walks))
        else:
            click(scene, Call.select_point, other)


@kernel
def _best_shard(scene: Scene, walker: Piece, shards: Floats, walks: Floats) -> Piece:
    best, least = scene.nobody, FAR
    for index in range(len(shards)):
        x, y = shards[index, 0], shards[index, 1]
        span = distance(walker, x, y)
        cost = _DISTANCE * span + _WAITING * max(STRIDE - span, 0)
        cost += _POACHING * (walks[index, Walk.apart] < span)
        for figure, weight in enumerate(_WEIGHTS):
            cost += weight * walks[index, figure]
        if cost < least:
            best, least = nearest(scene, Kind.shard, x, y), cost
    return best
