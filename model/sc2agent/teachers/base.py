"""The chores of a base that is on screen. Each returns True if it has advised its next call."""

import numpy as np

from sc2agent.teachers.calls import (
    MAKING,
    Call,
    click,
    click_ground,
    press,
    select_all_like,
    select_idle_workers,
)
from sc2agent.teachers.plots import Plot, find_spot, from_far_end
from sc2agent.teachers.scene import FAR, Piece, Scene, distance, nearest
from sc2sim.engine.ledger import MAX_SUPPLY
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Kind
from sc2sim.rules.unit_type import Trait
from sc2sim.rules.units import BASICS, UNIT_TYPES

_COVERED_WITHIN = 0.8  # A click this near to a unit may hit it, and not what it stands on.
_IN_THE_WAY = int(Trait.walks | Trait.flies | Trait.brood)
_BUILDS = np.zeros(1024, np.bool_)  # By pysc2's raw function.
_BUILDS[[row.recipe.raw_function for row in UNIT_TYPES if row.width and row.race]] = True


@kernel
def can_afford(scene: Scene, kind: int) -> bool:
    price = UNIT_TYPES[kind].price
    has_supply = price.supply == 0 or scene.free_supply >= price.supply
    return scene.minerals >= price.minerals and scene.gas >= price.gas and has_supply


@kernel
def finished(scene: Scene, kind: int) -> int:
    count = 0
    for piece in scene.pieces[: scene.count]:
        count += piece.own and piece.kind == kind and piece.finished
    return count


@kernel
def under_way(scene: Scene, kind: int) -> int:
    """How many are being made, or have a worker on its way to begin them."""
    count, recipe = 0, UNIT_TYPES[kind].recipe
    for piece in scene.pieces[: scene.count]:
        rises_alone = piece.kind == kind and not piece.finished and recipe.maker != Kind.scv
        count += piece.order == recipe.raw_function or (piece.own and rises_alone)
    return count


@kernel
def planned(scene: Scene, kind: int) -> int:
    return finished(scene, kind) + under_way(scene, kind)


@kernel
def _is_spare(piece: Piece) -> bool:
    is_worker = piece.own and UNIT_TYPES[piece.kind].traits & Trait.worker != 0
    return is_worker and not _BUILDS[min(piece.order, len(_BUILDS) - 1)]


@kernel
def _has_worker_in_hand(scene: Scene) -> bool:
    return scene.selected_kind == BASICS[scene.race].worker


@kernel
def _select_builder(scene: Scene) -> bool:
    """Takes the spare worker nearest to the middle of the screen. False if it has one already."""
    best, least = scene.nobody, FAR
    for piece in scene.pieces[: scene.count]:
        if _is_spare(piece):
            if piece.selected and _has_worker_in_hand(scene):
                return False
            if distance(piece, 0.0, 0.0) < least:
                best, least = piece, distance(piece, 0.0, 0.0)
    return click(scene, Call.select_point, best)


@kernel
def build_at(scene: Scene, kind: int, x: float, y: float) -> bool:
    return can_afford(scene, kind) and (
        _select_builder(scene) or click_ground(scene, MAKING[kind], x, y)
    )


@kernel
def build(scene: Scene, kind: int, plot: Plot) -> bool:
    if not can_afford(scene, kind):
        return False
    if scene.last_function == MAKING[kind]:  # That spot may have been refused.
        plot = from_far_end(plot)
    found, x, y = find_spot(scene, kind, plot)
    return found and build_at(scene, kind, x, y)


@kernel
def build_gas_mine(scene: Scene) -> bool:
    """On the westernmost free geyser, and one at a time."""
    kind = BASICS[scene.race].gas_mine
    if not can_afford(scene, kind) or under_way(scene, kind):
        return False
    site = scene.nobody
    for piece in scene.pieces[: scene.count]:
        if piece.kind == Kind.geyser and (not site.kind or piece.x < site.x):
            mine = nearest(scene, kind, piece.x, piece.y)
            if not mine.kind or distance(mine, piece.x, piece.y) > 1:
                site = piece
    return site.kind != Kind.none and (_select_builder(scene) or click(scene, MAKING[kind], site))


@kernel
def staff_gas_mines(scene: Scene) -> bool:
    """Moves one worker at a time, from among those that are farthest from any gas mine."""
    mine = worker = scene.nobody
    kind, most = BASICS[scene.race].gas_mine, 0.0
    for piece in scene.pieces[: scene.count]:
        if piece.own and piece.kind == kind and piece.harvesters_wanted > 0:
            mine = piece
    if not mine.kind:
        return False
    if scene.last_function == Call.select_point and _has_worker_in_hand(scene):
        return click(scene, Call.gather, mine)
    for piece in scene.pieces[: scene.count]:
        if _is_spare(piece):
            span = distance(nearest(scene, kind, piece.x, piece.y), piece.x, piece.y)
            if span > most:
                worker, most = piece, span
    return click(scene, Call.select_point, worker)


@kernel
def resume_building(scene: Scene) -> bool:
    """Sends an SCV to a site of a kind that nobody is building."""
    for site in scene.pieces[: scene.count]:
        ours = site.own and not site.finished
        if (
            ours
            and UNIT_TYPES[site.kind].recipe.maker == Kind.scv
            and not under_way(scene, site.kind)
        ):
            return _select_builder(scene) or (
                _has_worker_in_hand(scene) and click(scene, Call.smart, site)
            )
    return False


@kernel
def train(scene: Scene, kind: int) -> bool:
    """Keeps each of its makers busy. The next unit is ordered just before it is needed."""
    producer, function = UNIT_TYPES[kind].recipe.maker, MAKING[kind]
    if not can_afford(scene, kind):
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
        traits = UNIT_TYPES[piece.kind].traits
        reach = _COVERED_WITHIN * (2 if traits & Trait.flies else 1)
        if traits & _IN_THE_WAY and distance(piece, field.x, field.y) < reach:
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
            busy, idle = busy + (piece.order != 0), idle + (piece.order == 0)
    if field.kind == Kind.none:
        return False
    # Those that were just selected may be off the screen.
    in_hand = idle or scene.last_function == Call.select_idle_worker
    if _has_worker_in_hand(scene) and in_hand and not busy:
        return click(scene, Call.gather, field)
    return select_idle_workers(scene)


@kernel
def needs_supply(scene: Scene, margin_at_first: int, margin_with_army: int) -> bool:
    margin = margin_with_army if scene.army else margin_at_first
    return scene.free_supply <= margin and scene.supply_cap < MAX_SUPPLY
