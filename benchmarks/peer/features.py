"""What `compact` reads of an observation, in a venv that has no TensorFlow."""

import importlib.util
import sys

import numpy as np

from sc2agent.settings import NetworkSpec
from sc2sim.actions import Action
from sc2sim.interface import Observation

# The package's own __init__ loads TensorFlow, which these modules don't need.
_spec = importlib.util.find_spec("sc2agent.networks")
sys.modules.setdefault(_spec.name, importlib.util.module_from_spec(_spec))
from sc2agent.networks.compact.inputs import describe, interface_for  # noqa: E402

from sc2agent.encoding.aims import NOWHERE, aims_after, no_aims  # noqa: E402
from sc2agent.encoding.compact.grid import GRID  # noqa: E402
from sc2agent.encoding.compact.units import Feature  # noqa: E402

__all__ = ["GRID", "INTERFACE", "Encoder", "Feature"]

SPEC = NetworkSpec()
INTERFACE = interface_for(SPEC)
Arrays = dict[str, np.ndarray]


class Encoder:
    """Gives `compact`'s own inputs, for so many `slots` of units and only these `functions`."""

    def __init__(self, games: int, slots: int, functions: np.ndarray) -> None:
        self._slots, self._functions = slots, functions
        self._aims = no_aims(games)
        self._last_function = np.zeros((games, len(functions)), np.float32)

    def remember(self, calls: np.ndarray, over: np.ndarray) -> None:
        self._aims = aims_after(self._aims, calls)
        self._aims[over] = NOWHERE
        was_last = calls[:, Action.function, None] == self._functions
        self._last_function = (was_last & ~over[:, None]).astype(np.float32)

    def encode(self, arrays: Arrays) -> tuple[Arrays, np.ndarray]:
        """The inputs for the adapter's observation, and the pixel of each unit."""
        seen = Observation(**{"screen": None, **arrays})
        inputs = describe(seen, self._aims, SPEC)
        pixels = self._fitted(inputs.pop("pixels"))
        del inputs["room"]  # Only for placing structures.
        inputs["units"] = self._fitted(inputs["units"])
        inputs["available"] = seen.available[:, self._functions].astype(np.float32)
        inputs["last_function"] = self._last_function
        return inputs, pixels

    def _fitted(self, by_slot: np.ndarray) -> np.ndarray:
        missing = self._slots - by_slot.shape[1]
        if missing > 0:
            return np.pad(by_slot, ((0, 0), (0, missing), (0, 0)))
        return by_slot[:, : self._slots]
