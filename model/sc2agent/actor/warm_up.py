"""Fills the cache with the kernels that an actor needs besides the game's."""

from collections.abc import Iterable

import numpy as np

from sc2agent.encoding.aims import no_aims
from sc2agent.inference import Policy, make_inference
from sc2agent.inference.policy import draw_uniforms
from sc2agent.settings import NetworkSpec
from sc2agent.teachers import advise
from sc2sim.interface import Observation


def warm_up_actor(taught_maps: Iterable[str]) -> None:
    """One resolution is enough: kernels are compiled for types, which all of them share."""
    policy, rows = Policy(make_inference(NetworkSpec())), 2
    policy.inference.load(np.zeros(policy.inference.layout.size, np.float32))
    interface = policy.encoding.interface
    observation = Observation.zeros(interface, rows)
    policy.act(
        observation, policy.initial_state(rows), draw_uniforms(np.random.default_rng(0), rows)
    )
    for name in taught_maps:
        advise(name, interface, observation, np.zeros(rows, np.int32), no_aims(rows))
