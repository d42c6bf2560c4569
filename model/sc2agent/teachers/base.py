"""The chores of a base that is on screen. Each returns True if it has advised its next call."""

from sc2agent.teachers.calls import (
    Call,
    click,
    click_ground,
    press,
    select_all_like,
    select_idle_workers,
)
from sc2agent.teachers.plots import Plot, find_spot, from_far_end
from sc2agent.teachers.scene import FAR, Kind, Order, Piece, Scene, distance, nearest
from sc2sim.jit import kernel

DEPOT_PRICE = 100
_UNIT_PRICE = 50  # Of an SCV, and of a Marine.
_COVERED_WITHIN = 0.8  # A click this near to an SCV may hit it, and not what it stands on.


@kernel
def _recipe(kind: int) -> tuple[int, int, int]:
    """A structure's price, the call that builds it and the order that its builder shows."""
    if kind == Kind.supply_depot:
        return DEPOT_PRICE, Call.build_supply_depot, Order.build_supply_depot
    if kind == Kind.barracks:
        return 150, Call.build_barracks, Order.build_barracks
    if kind == Kind.refinery:
        return 75, Call.build_refinery, Order.build_refinery
    return 400, Call.build_command_center, Order.build_command_center


@kernel
def finished(scene: Scene, kind: int) -> int:
    count = 0
    for piece in scene.pieces[: scene.count]:
        count += piece.own and piece.kind == kind and piece.finished
    return count


@kernel
def under_way(scene: Scene, kind: int) -> int:
    """How many SCVs are building such a structure, or are on their way to."""
    count, order = 0, _recipe(kind)[2]
    for piece in scene.pieces[: scene.count]:
        count += piece.order == order
    return count


@kernel
def planned(scene: Scene, kind: int) -> int:
    return finished(scene, kind) + under_way(scene, kind)


@kernel
def _is_spare(piece: Piece) -> bool:
    building = (
        piece.order == Order.build_supply_depot
        or piece.order == Order.build_barracks
        or piece.order == Order.build_command_center
        or piece.order == Order.build_refinery
    )
    return piece.own and piece.kind == Kind.scv and not building


@kernel
def _select_builder(scene: Scene) -> bool:
    """Takes the spare SCV nearest to the middle of the screen. False if it has one already."""
    best, least = scene.nobody, FAR
    for piece in scene.pieces[: scene.count]:
        if _is_spare(piece):
            if piece.selected and scene.selected_kind == Kind.scv:
                return False
            if distance(piece, 0.0, 0.0) < least:
                best, least = piece, distance(piece, 0.0, 0.0)
    return click(scene, Call.select_point, best)


@kernel
def build_at(scene: Scene, kind: int, x: float, y: float) -> bool:
    price, function, _ = _recipe(kind)
    return scene.minerals >= price and (
        _select_builder(scene) or click_ground(scene, function, x, y)
    )


@kernel
def build(scene: Scene, kind: int, plot: Plot) -> bool:
    price, function, _ = _recipe(kind)
    if scene.minerals < price:
        return False
    if scene.last_function == function:  # That spot may have been refused.
        plot = from_far_end(plot)
    found, x, y = find_spot(scene, kind, plot)
    return found and build_at(scene, kind, x, y)


@kernel
def build_refinery(scene: Scene) -> bool:
    """On the westernmost free geyser, and one at a time."""
    if scene.minerals < _recipe(Kind.refinery)[0] or under_way(scene, Kind.refinery):
        return False
    site = scene.nobody
    for piece in scene.pieces[: scene.count]:
        if piece.kind == Kind.geyser and (not site.kind or piece.x < site.x):
            refinery = nearest(scene, Kind.refinery, piece.x, piece.y)
            if not refinery.kind or distance(refinery, piece.x, piece.y) > 1:
                site = piece
    return site.kind != Kind.none and (
        _select_builder(scene) or click(scene, Call.build_refinery, site)
    )


@kernel
def staff_refineries(scene: Scene) -> bool:
    """Moves one SCV at a time, from among those that are farthest from any Refinery."""
    refinery = worker = scene.nobody
    most = 0.0
    for piece in scene.pieces[: scene.count]:
        if piece.own and piece.kind == Kind.refinery and piece.harvesters_wanted > 0:
            refinery = piece
    if not refinery.kind:
        return False
    if scene.last_function == Call.select_point and scene.selected_kind == Kind.scv:
        return click(scene, Call.gather, refinery)
    for piece in scene.pieces[: scene.count]:
        if _is_spare(piece):
            span = distance(nearest(scene, Kind.refinery, piece.x, piece.y), piece.x, piece.y)
            if span > most:
                worker, most = piece, span
    return click(scene, Call.select_point, worker)


@kernel
def resume_building(scene: Scene) -> bool:
    """Sends an SCV to a site of a kind that nobody is building."""
    for site in scene.pieces[: scene.count]:
        ours = site.own and not site.finished
        known = site.kind in (Kind.supply_depot, Kind.barracks, Kind.command_center, Kind.refinery)
        if ours and known and not under_way(scene, site.kind):
            return _select_builder(scene) or (
                scene.selected_kind == Kind.scv and click(scene, Call.smart, site)
            )
    return False


@kernel
def train(scene: Scene, producer: int, function: int) -> bool:
    """Keeps each such structure busy. Its next unit is ordered just before it is needed."""
    if scene.minerals < _UNIT_PRICE or scene.free_supply < 1:
        return False
    idle = scene.nobody
    for piece in scene.pieces[: scene.count]:
        if piece.own and piece.kind == producer and piece.finished and piece.is_free_soon:
            if piece.selected and press(scene, function):
                return True
            idle = piece
    return select_all_like(scene, idle)


@kernel
def _is_covered(scene: Scene, field: Piece) -> bool:
    for piece in scene.pieces[: scene.count]:
        mobile = piece.kind == Kind.scv or piece.kind == Kind.marine
        if mobile and distance(piece, field.x, field.y) < _COVERED_WITHIN:
            return True
    return False


@kernel
def employ_idle_workers(scene: Scene, x: float, y: float) -> bool:
    """Sends them to the mineral field nearest to a point. They spread out by themselves."""
    if not scene.idle_workers:
        return False
    field, least = scene.nobody, FAR
    busy = idle = 0
    for piece in scene.pieces[: scene.count]:
        if piece.kind == Kind.mineral_field or piece.kind == Kind.small_mineral_field:
            if distance(piece, x, y) < least and not _is_covered(scene, piece):
                field, least = piece, distance(piece, x, y)
        elif piece.selected:
            busy, idle = busy + (piece.order != Order.none), idle + (piece.order == Order.none)
    if field.kind == Kind.none:
        return False
    # Those that were just selected may be off the screen.
    in_hand = idle or scene.last_function == Call.select_idle_worker
    if scene.selected_kind == Kind.scv and in_hand and not busy:
        return click(scene, Call.gather, field)
    return select_idle_workers(scene)
