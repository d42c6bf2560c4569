"""Fills the cache with the kernels that an actor needs besides the game's."""

from collections.abc import Iterable

import numpy as np

from sc2agent.networks.aims import no_aims
from sc2agent.networks.compact.inputs import describe, interface_for
from sc2agent.settings import NetworkSpec
from sc2agent.teachers import advise
from sc2sim.interface import Observation


def warm_up_actor(taught_maps: Iterable[str]) -> None:
    """One resolution is enough: kernels are compiled for types, which all of them share."""
    spec, rows = NetworkSpec(), 2
    interface = interface_for(spec)
    observation = Observation.zeros(interface, rows)
    describe(observation, no_aims(rows), spec)
    for name in taught_maps:
        advise(name, interface, observation, np.zeros(rows, np.int32))
