"""Compiles every kernel that a pod may need, so that the image has them."""

from sc2agent.actor.warm_up import warm_up_actor
from sc2agent.games import warm_up
from sc2agent.rl.optimizers import warm_up_optimizers
from sc2agent.settings import GameSpec
from sc2sim.api.warm_up import warm_up as warm_up_stand_in
from sc2sim.catalog import MAPS

warm_up(GameSpec(map="MoveToBeacon"))  # All maps share their kernels.
warm_up_stand_in()
warm_up_optimizers()
warm_up_actor(MAPS)
