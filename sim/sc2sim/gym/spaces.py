"""The batched API's observation and action as Gymnasium's spaces."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sc2sim.actions import CHOICE_ARGUMENTS, FUNCTIONS, Action, columns_of
from sc2sim.interface import Interface, Observation

Arrays = dict[str, NDArray[Any]]


def arrays_of(observation: Observation) -> Arrays:
    """Views of the parts that the interface asks for."""
    arrays = {name: part for name, part in vars(observation).items() if part.size}
    return arrays | {"available": observation.available.view(np.int8)}  # As masks are in Gymnasium.


def row_of(arrays: Arrays, row: int) -> Arrays:
    """A copy of one game's observation."""
    return {name: np.array(part[row]) for name, part in arrays.items()}


def observation_space(interface: Interface) -> spaces.Dict:
    blank = row_of(arrays_of(Observation.zeros(interface, rows=1)), 0)
    parts: dict[str, spaces.Space] = {
        name: spaces.Box(np.iinfo(part.dtype).min, np.iinfo(part.dtype).max, part.shape, part.dtype)
        for name, part in blank.items()
    }
    return spaces.Dict(parts | {"available": spaces.MultiBinary(len(FUNCTIONS))})


def action_space(interface: Interface) -> spaces.MultiDiscrete:
    points = {"screen": interface.screen, "minimap": interface.minimap, "screen2": interface.screen}
    sizes = np.full(len(Action), len(FUNCTIONS))
    for argument, size in (points | CHOICE_ARGUMENTS).items():
        sizes[columns_of(argument)] = size
    return spaces.MultiDiscrete(sizes)
