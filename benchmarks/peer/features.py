"""What `compact` reads of an observation, in the fixed shapes that Sample Factory needs."""

import numpy as np

from sc2agent.encoding.aims import NOWHERE, aims_after, no_aims
from sc2agent.encoding.compact.encoding import CompactEncoding
from sc2agent.settings import NetworkSpec
from sc2agent.unit_kinds import first_embedding
from sc2sim.actions import Action
from sc2sim.interface import Observation

ENCODING = CompactEncoding(NetworkSpec())
INTERFACE = ENCODING.interface
_KINDS = first_embedding()
_FIGURES = ("pool_sizes", "player", "focus", "unit_counts", "bearings")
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
        ours = ENCODING.describe(seen, self._aims)
        figures = [_KINDS[ours["selected_type"]], *(ours[name] for name in _FIGURES)]
        inputs = {
            "units": self._fitted(np.concatenate([ours["units"], _KINDS[ours["types"]]], axis=2)),
            "screen_cells": ours["screen_cells"],
            "minimap_cells": ours["minimap_cells"],
            "figures": np.hstack(figures),
            "available": seen.available[:, self._functions].astype(np.float32),
            "last_function": self._last_function,
        }
        return inputs, self._fitted(ours["pixels"])

    def _fitted(self, by_slot: np.ndarray) -> np.ndarray:
        missing = self._slots - by_slot.shape[1]
        if missing > 0:
            return np.pad(by_slot, ((0, 0), (0, missing), (0, 0)))
        return by_slot[:, : self._slots]
