"""Each map's teacher, behind one function."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sc2agent.encoding.aims import Aims
from sc2agent.errors import BadInputError
from sc2agent.scripts import FIRST_OPENING, Opening
from sc2agent.teachers import banelings, economy, melee, roaches, walking, zerglings
from sc2agent.teachers.minimap import LAYERS, read_minimaps
from sc2agent.teachers.scene import read_scenes
from sc2sim.catalog import MAPS
from sc2sim.interface import Interface, Observation

_BY_SCREEN = {
    "MoveToBeacon": walking.move_to_beacon,
    "CollectMineralShards": walking.collect_shards,
    "DefeatRoaches": roaches.defeat_roaches,
    "DefeatZerglingsAndBanelings": banelings.defeat_banelings,
    "CollectMineralsAndGas": economy.collect_minerals,
    "BuildMarines": economy.build_marines,
}


def advise(
    map: str,
    interface: Interface,
    observation: Observation,
    last_function: ArrayLike,
    aims: Aims,
    opening: Opening = FIRST_OPENING,
) -> NDArray[np.int32]:
    """An `Action` row for each environment, which follows from these arguments alone.

    `last_function` is the id that each called on the step before, or -1 at an episode's start.
    `aims` is where its last order pointed.
    """
    if map not in MAPS:
        raise BadInputError(f"There is no teacher for {map[:80]}, only for {', '.join(MAPS)}.")
    if not interface.max_units:
        raise BadInputError("A teacher needs feature units.")
    scenes = read_scenes(interface, observation, last_function, aims)
    if map in _BY_SCREEN:
        _BY_SCREEN[map](scenes)
    elif not set(LAYERS) <= set(interface.minimap_layers):
        raise BadInputError(f"The teacher of {map} needs the minimap layers {', '.join(LAYERS)}.")
    elif MAPS[map].players == 2:
        melee.play(scenes, read_minimaps(interface, observation, melee.MAP_SIZE), opening)
    else:
        zerglings.hunt(scenes, read_minimaps(interface, observation, zerglings.MAP_SIZE))
    return np.asarray(scenes)["advice"].copy()
