"""MoveToBeacon and CollectMineralShards."""

from sc2agent.encoding.compact.walks import REACH, STRIDE, distance_to_walk
from sc2agent.teachers.calls import Call, click, gather_army
from sc2agent.teachers.scene import FAR, Kind, Piece, Scene, distance, nearest
from sc2sim.jit import kernel
from sc2sim.records import Array

# What makes a shard a worse or a better target, in world units of walking.
_WAITING = 4.0  # For each unit by which it is nearer than a stride, since the Marine would wait.
_POACHING = 8.0  # If it is nearer to the other Marine.
_KEEPING_APART = 1.3  # For each unit of its distance from that one.
_PASSED, _PASSED_APART = 5.0, 0.6  # For each shard on the way, and for that one's distance too.


@kernel
def move_to_beacon(scenes: Array[Scene]) -> None:
    for scene in scenes:
        if not gather_army(scene):
            click(scene, Call.move, nearest(scene, Kind.beacon, 0.0, 0.0))


@kernel
def collect_shards(scenes: Array[Scene]) -> None:
    """The Marines take turns: one is selected, then sent, then the other."""
    for scene in scenes:
        walker = other = scene.nobody
        for piece in scene.pieces[: scene.count]:
            if piece.own and piece.selected and not walker.kind:
                walker = piece
            elif piece.own:
                other = piece
        alone = walker.kind != Kind.none and scene.selected == 1
        if alone and scene.last_function != Call.move:
            click(scene, Call.move, _next_shard(scene, walker, other))
        else:
            click(scene, Call.select_point, other)


@kernel
def _next_shard(scene: Scene, walker: Piece, other: Piece) -> Piece:
    best, least = scene.nobody, FAR
    for shard in scene.pieces[: scene.count]:
        if shard.kind == Kind.shard and _cost(scene, shard, walker, other) < least:
            best, least = shard, _cost(scene, shard, walker, other)
    return best


@kernel
def _cost(scene: Scene, shard: Piece, walker: Piece, other: Piece) -> float:
    mine, theirs = distance(walker, shard.x, shard.y), distance(other, shard.x, shard.y)
    cost = mine + _WAITING * max(STRIDE - mine, 0)
    cost += _POACHING * (theirs < mine) - _KEEPING_APART * theirs
    goal = (shard.x - walker.x, shard.y - walker.y)
    for each in scene.pieces[: scene.count]:
        offset = (each.x - walker.x, each.y - walker.y)
        if each.kind == Kind.shard and distance_to_walk(offset, goal) < REACH:
            cost -= _PASSED + _PASSED_APART * distance(other, each.x, each.y)
    return cost
