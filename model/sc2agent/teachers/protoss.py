"""A Protoss base on a melee map: Stalkers as far as the gas goes, and Zealots."""

from sc2agent.teachers.base import (
    build,
    build_at,
    build_gas_mine,
    employ_idle_workers,
    finished,
    needs_supply,
    planned,
    staff_gas_mines,
    train,
    under_way,
)
from sc2agent.teachers.plots import Plot, is_free, placed
from sc2agent.teachers.scene import Piece, Scene
from sc2sim.jit import kernel
from sc2sim.rules.kinds import Kind
from sc2sim.rules.units import UNIT_TYPES

ATTACK_AT = 9200

# From the Nexus, as on the screen. One Pylon powers all of the Gateways' plot.
_MAIN_PYLON = (8.0, 0.5)
_GATEWAY_PLOT = Plot(3.5, -6.0, 13.0, 7.0, 0.6)
_PYLON_PLOT = Plot(-6.0, 8.5, 3.5, 3.5, 0.0)
_SPARE_PLOT = Plot(13.0, -9.5, 3.5, 6.5, 1.0)

_PROBES, _GATEWAYS = 20, 3
_SUPPLY_IN_HAND_AT_FIRST, _SUPPLY_IN_HAND = 3, 7


@kernel
def run_base(scene: Scene, town: Piece, turn: float) -> bool:
    if not town.kind:
        return train(scene, Kind.zealot)
    if employ_idle_workers(scene, town.x, town.y) or _add_pylon(scene, town, turn):
        return True
    if scene.workers < _PROBES and train(scene, Kind.probe):
        return True
    gateways, plot = planned(scene, Kind.gateway), placed(_GATEWAY_PLOT, town, turn)
    if gateways and not planned(scene, Kind.assimilator):
        return build_gas_mine(scene)
    needs_core = finished(scene, Kind.gateway) > 0 and not planned(scene, Kind.cybernetics_core)
    if needs_core and build(scene, Kind.cybernetics_core, plot):
        return True
    has_gas = (
        scene.gas >= UNIT_TYPES[Kind.stalker].gas and finished(scene, Kind.cybernetics_core) > 0
    )
    if train(scene, Kind.stalker if has_gas else Kind.zealot) or staff_gas_mines(scene):
        return True
    has_power = finished(scene, Kind.pylon) > 0
    return has_power and gateways < _GATEWAYS and build(scene, Kind.gateway, plot)


@kernel
def _add_pylon(scene: Scene, town: Piece, turn: float) -> bool:
    if under_way(scene, Kind.pylon):
        return False
    x, y = town.x + turn * _MAIN_PYLON[0], town.y + turn * _MAIN_PYLON[1]
    if is_free(scene, Kind.pylon, x, y, 0.0):
        return build_at(scene, Kind.pylon, x, y)
    return needs_supply(scene, _SUPPLY_IN_HAND_AT_FIRST, _SUPPLY_IN_HAND) and (
        build(scene, Kind.pylon, placed(_PYLON_PLOT, town, turn))
        or build(scene, Kind.pylon, placed(_SPARE_PLOT, town, turn))
    )
