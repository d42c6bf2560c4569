"""The batched API for Gymnasium. Importing this registers `sc2sim/MAP-v0` for every map.

`sc2sim/Scenario-v0` takes any as `map`. `sc2sim.gym.parallel` is for PettingZoo.
"""

import gymnasium

from sc2sim.gym.single import SimEnv
from sc2sim.gym.vector import SimVectorEnv
from sc2sim.scenarios import map_names

__all__ = ["SimEnv", "SimVectorEnv"]

for _name in (*map_names(), "Scenario"):
    gymnasium.register(
        f"sc2sim/{_name}-v0",
        entry_point="sc2sim.gym:SimEnv",
        vector_entry_point="sc2sim.gym:SimVectorEnv",
        kwargs={} if _name == "Scenario" else {"map": _name},
    )
