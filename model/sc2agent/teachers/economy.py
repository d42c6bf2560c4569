"""CollectMineralsAndGas and BuildMarines, which share a field and a fixed camera."""

from sc2agent.teachers.base import (
    build,
    build_at,
    build_gas_mine,
    can_afford,
    employ_idle_workers,
    finished,
    planned,
    resume_building,
    staff_gas_mines,
    train,
    under_way,
)
from sc2agent.teachers.calls import Call, click, gather_army
from sc2agent.teachers.plots import Plot, is_free
from sc2agent.teachers.scene import Scene, nearest, selection_centre
from sc2sim.jit import kernel
from sc2sim.records import Array
from sc2sim.rules.kinds import Kind

_FIRST_BASE, _SECOND_BASE = (-2.44, -2.5), (2.56, -2.5)
_LEFT_FIELDS, _RIGHT_FIELDS = (-10.0, -2.5), (10.0, -2.5)
_WALL_TO_WALL = -0.4  # As a lane: the second Command Center only fits touching the first.

_BELOW_THE_BASES = Plot(-5.0, 6.0, 5.0, 1.0, 0.0)
_SUPPLY_IN_HAND = 2  # For each Command Center.
_MINERS_BEFORE_GAS, _MINERS_PER_REFINERY, _MINERS_TO_SPARE = 20, 2, 22

# Filled from the far end, so that no builder is walled in.
_DEPOT_PLOT = Plot(12.0, -12.0, -5.0, 6.0, 0.0)
_BARRACKS_PLOT = Plot(12.0, 6.0, -5.0, -12.0, 0.0)
_WORKERS, _BARRACKS, _SUPPLY = 24, 7, 55
_DEPOTS_AT_ONCE, _DEPOT_SUPPLY = 2, 8
_FIRST_SUPPLY_MARGIN, _LOOPS_PER_SUPPLY_MARGIN = 5, 1700
_LAST_BARRACKS_AT = 8000


@kernel
def collect_minerals(scenes: Array[Scene]) -> None:
    for scene in scenes:
        _collect_minerals(scene)


@kernel
def _collect_minerals(scene: Scene) -> bool:
    left = nearest(scene, Kind.command_center, *_FIRST_BASE).harvesters_wanted
    right = nearest(scene, Kind.command_center, *_SECOND_BASE).harvesters_wanted
    x, y = _LEFT_FIELDS if left > min(right, 0) else _RIGHT_FIELDS
    if employ_idle_workers(scene, x, y) or resume_building(scene):
        return True
    if train(scene, Kind.scv):
        return True
    bases = planned(scene, Kind.command_center)
    if scene.free_supply <= _SUPPLY_IN_HAND * bases and not under_way(scene, Kind.supply_depot):
        return build(scene, Kind.supply_depot, _BELOW_THE_BASES)
    x, y = _SECOND_BASE
    if bases < 2 and is_free(scene, Kind.command_center, x, y, _WALL_TO_WALL):
        return build_at(scene, Kind.command_center, x, y)
    enough = _MINERS_BEFORE_GAS + _MINERS_PER_REFINERY * planned(scene, Kind.refinery)
    return (scene.workers >= enough and build_gas_mine(scene)) or (
        scene.workers >= _MINERS_TO_SPARE and staff_gas_mines(scene)
    )


@kernel
def build_marines(scenes: Array[Scene]) -> None:
    for scene in scenes:
        _build_marines(scene)


@kernel
def _build_marines(scene: Scene) -> bool:
    if employ_idle_workers(scene, *_LEFT_FIELDS) or resume_building(scene):
        return True
    if scene.workers <= _WORKERS and train(scene, Kind.scv):
        return True
    if _wants_depot(scene) and (
        not can_afford(scene, Kind.supply_depot) or build(scene, Kind.supply_depot, _DEPOT_PLOT)
    ):
        return True
    if train(scene, Kind.marine):
        return True
    wants_barracks = (
        finished(scene, Kind.supply_depot) > 0
        and planned(scene, Kind.barracks) < _BARRACKS
        and scene.loop < _LAST_BARRACKS_AT
    )
    return (wants_barracks and build(scene, Kind.barracks, _BARRACKS_PLOT)) or _free_supply(scene)


@kernel
def _free_supply(scene: Scene) -> bool:
    """A Marine scores once it is trained, so the others shoot it, which saves a Depot in eight.

    The order is given again and again, which soon mends a student's attack on a Barracks.
    """
    if scene.army < 2:
        return False
    if gather_army(scene):
        return True
    x, y = selection_centre(scene)
    return click(scene, Call.attack, nearest(scene, Kind.marine, x, y))


@kernel
def _wants_depot(scene: Scene) -> bool:
    """Just in time, since minerals are what limits the score."""
    coming = under_way(scene, Kind.supply_depot)
    margin = _FIRST_SUPPLY_MARGIN + scene.loop // _LOOPS_PER_SUPPLY_MARGIN
    return (
        coming < _DEPOTS_AT_ONCE
        and scene.supply_cap + _DEPOT_SUPPLY * coming < _SUPPLY
        and scene.free_supply + _DEPOT_SUPPLY * coming <= margin
    )
