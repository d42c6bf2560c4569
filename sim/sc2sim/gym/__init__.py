"""The batched API for Gymnasium. Importing this registers `sc2sim/MAP-v0` for every map."""

import gymnasium

from sc2sim.catalog import MAPS
from sc2sim.gym.single import SimEnv
from sc2sim.gym.vector import SimVectorEnv

__all__ = ["SimEnv", "SimVectorEnv"]

for _map in MAPS:
    gymnasium.register(
        f"sc2sim/{_map}-v0",
        entry_point="sc2sim.gym:SimEnv",
        vector_entry_point="sc2sim.gym:SimVectorEnv",
        kwargs={"map": _map},
    )
