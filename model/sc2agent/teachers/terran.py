"""A Terran base on a melee map: Marines, and in one opening Marauders."""

from sc2agent.scripts import Opening
from sc2agent.teachers.base import (
    build,
    build_gas_mine,
    can_afford,
    employ_idle_workers,
    finished,
    needs_supply,
    planned,
    resume_building,
    staff_gas_mines,
    train,
    under_way,
)
from sc2agent.teachers.calls import MAKING, press, select_all_like
from sc2agent.teachers.plots import Plot, placed
from sc2agent.teachers.scene import Piece, Scene
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Kind
from sc2sim.rules.units import UNIT_TYPES

# From the Command Center, as on the screen.
_DEPOT_PLOT = Plot(-6.0, 8.5, 3.5, 3.5, 0.0)
_BARRACKS_PLOT = Plot(4.0, -5.5, 13.0, 6.5, 1.0)
_ROOMY_PLOT = Plot(4.0, -9.5, 12.0, 9.0, 1.9)  # For Barracks with Tech Labs.
_SPARE_PLOT = Plot(13.0, -9.5, 3.5, 6.5, 1.0)

_SUPPLY_IN_HAND_AT_FIRST, _SUPPLY_IN_HAND = 3, 8


@kernel
def run_base(scene: Scene, town: Piece, turn: float, opening: Opening) -> bool:
    if not town.kind:
        return train(scene, Kind.marine)
    if employ_idle_workers(scene, town.x, town.y) or resume_building(scene):
        return True
    short = needs_supply(scene, _SUPPLY_IN_HAND_AT_FIRST, _SUPPLY_IN_HAND)
    if short and not under_way(scene, Kind.supply_depot):
        for plot in (_DEPOT_PLOT, _SPARE_PLOT):
            if build(scene, Kind.supply_depot, placed(plot, town, turn)):
                return True
    if scene.workers < opening.workers and train(scene, Kind.scv):
        return True
    refineries, barracks = planned(scene, Kind.refinery), planned(scene, Kind.barracks)
    if refineries < min(barracks, opening.refineries) and build_gas_mine(scene):
        return True
    if _train_army(scene, opening) or staff_gas_mines(scene):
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
    if scene.gas >= UNIT_TYPES[Kind.marauder].gas:
        # After a refusal, as for want of room, that Barracks trains a Marine.
        wants_lab = labs < opening.tech_labs and scene.last_function != MAKING[Kind.tech_lab]
        if wants_lab and bare.kind and can_afford(scene, Kind.tech_lab):
            return (
                press(scene, MAKING[Kind.tech_lab])
                if bare.selected
                else select_all_like(scene, bare)
            )
        if fitted.kind and scene.free_supply >= 2:
            if not can_afford(scene, Kind.marauder):
                return False
            return (
                press(scene, MAKING[Kind.marauder])
                if fitted.selected
                else select_all_like(scene, fitted)
            )
    return train(scene, Kind.marine)
