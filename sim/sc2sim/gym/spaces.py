"""The batched API's observation and action as Gymnasium's spaces."""

from typing import Any, Protocol

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from sc2sim.actions import CHOICE_ARGUMENTS, FUNCTIONS, Action, columns_of
from sc2sim.batch import Batch
from sc2sim.interface import Interface


class Spaces(Protocol):
    """One way to show a batch to a trainer. The spaces are one row's, and the methods serve all."""

    @property
    def observation(self) -> spaces.Space: ...

    @property
    def action(self) -> spaces.MultiDiscrete: ...

    def observe(self) -> Any:
        """The next call may overwrite it."""

    def calls(self, actions: ArrayLike) -> ArrayLike:
        """What `Batch.step` takes."""

    def masks(self) -> NDArray[np.bool_]:
        """[rows, options]: for each of the action's parts in turn, which values are allowed."""


class FullSpaces:
    """The batch's own arrays, and every call that pysc2 has."""

    def __init__(self, batch: Batch, interface: Interface, step_mul: int) -> None:
        self._available = batch.observation.available
        self._arrays = {name: part for name, part in vars(batch.observation).items() if part.size}
        self._arrays["available"] = self._available.view(np.int8)  # As masks are in Gymnasium.
        parts: dict[str, spaces.Space] = {
            name: spaces.Box(np.iinfo(a.dtype).min, np.iinfo(a.dtype).max, a.shape[1:], a.dtype)
            for name, a in self._arrays.items()
        }
        # Stable-Baselines3 can't take a Box with no axis.
        parts["game_loop"] = spaces.Discrete(batch.map.loops + step_mul)
        parts["unit_count"] = spaces.Discrete(interface.max_units + 1)
        self._scalars = {n: a.astype(np.int64) for n, a in self._arrays.items() if a.ndim == 1}
        self.observation = spaces.Dict(parts | {"available": spaces.MultiBinary(len(FUNCTIONS))})
        sizes = np.full(len(Action), len(FUNCTIONS))
        screen, minimap = interface.screen, interface.minimap
        points = {"screen": screen, "minimap": minimap, "screen2": screen}
        for argument, size in (points | CHOICE_ARGUMENTS).items():
            sizes[columns_of(argument)] = size
        self.action = spaces.MultiDiscrete(sizes)

    def observe(self) -> dict[str, NDArray[Any]]:
        for name, widened in self._scalars.items():
            widened[:] = self._arrays[name]
        return self._arrays | self._scalars

    def calls(self, actions: ArrayLike) -> ArrayLike:
        return actions

    def masks(self) -> NDArray[np.bool_]:
        arguments = int(self.action.nvec[1:].sum())
        return np.pad(self._available, [(0, 0), (0, arguments)], constant_values=True)


def copied(observation: Any, rows: int | slice = slice(None)) -> Any:
    """Some rows of what `Spaces.observe` gives. One row of a scalar is a numpy scalar."""
    if isinstance(observation, dict):
        return {name: copied(part, rows) for name, part in observation.items()}
    return observation[rows].copy()
