"""A Zerg base on a melee map: a Queen, Roaches as far as the gas goes, and Zerglings."""

from sc2agent.teachers.base import (
    build,
    build_gas_mine,
    can_afford,
    employ_idle_workers,
    finished,
    needs_supply,
    planned,
    staff_gas_mines,
    train,
    under_way,
)
from sc2agent.teachers.calls import MAKING, Call, click, press
from sc2agent.teachers.plots import Plot, placed
from sc2agent.teachers.scene import Piece, Scene, distance, nearest
from sc2sim.jit import kernel
from sc2sim.rules.abilities import ABILITIES
from sc2sim.rules.kinds import Ability, Kind

ATTACK_AT = 9200

_PLOT = Plot(4.0, -5.5, 8.0, 6.5, 1.0)  # From the Hatchery, as on the screen. It is all on creep.
_DRONES = 20
_SUPPLY_IN_HAND_AT_FIRST, _SUPPLY_IN_HAND = 2, 6
_SPARE_MINERALS = 200  # With so many, it doesn't wait for gas.


@kernel
def run_base(scene: Scene, town: Piece, turn: float) -> bool:
    if not town.kind:
        return False
    if employ_idle_workers(scene, town.x, town.y) or _inject(scene, town):
        return True
    is_short = needs_supply(scene, _SUPPLY_IN_HAND_AT_FIRST, _SUPPLY_IN_HAND)
    if is_short and not under_way(scene, Kind.overlord):
        return _morph(scene, Kind.overlord)
    if scene.workers < _DRONES and _morph(scene, Kind.drone):
        return True
    if not planned(scene, Kind.spawning_pool):
        return build(scene, Kind.spawning_pool, placed(_PLOT, town, turn))
    if not planned(scene, Kind.extractor):
        return build_gas_mine(scene)
    if staff_gas_mines(scene):
        return True
    if not finished(scene, Kind.spawning_pool):
        return False
    if not planned(scene, Kind.queen):
        return train(scene, Kind.queen)
    if not planned(scene, Kind.roach_warren):
        return build(scene, Kind.roach_warren, placed(_PLOT, town, turn))
    return (finished(scene, Kind.roach_warren) > 0 and _morph(scene, Kind.roach)) or (
        scene.minerals >= _SPARE_MINERALS and _morph(scene, Kind.zergling)
    )


@kernel
def _morph(scene: Scene, kind: int) -> bool:
    if not (scene.larvae and can_afford(scene, kind)):
        return False
    return press(scene, MAKING[kind]) or press(scene, Call.select_larva)


@kernel
def _inject(scene: Scene, town: Piece) -> bool:
    queen = nearest(scene, Kind.queen, town.x, town.y)
    if not queen.own or queen.order or queen.energy < ABILITIES[Ability.inject_larva].energy:
        return False
    if scene.selected_kind == Kind.queen:
        return click(scene, Call.inject_larva, town)
    # What hovers over her would take every click.
    is_hidden = distance(nearest(scene, Kind.overlord, queen.x, queen.y), queen.x, queen.y) < 0.3
    return not is_hidden and click(scene, Call.select_point, queen)
