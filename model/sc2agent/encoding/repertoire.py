"""The functions that a game has offered so far."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sc2sim.actions import FUNCTIONS


class Repertoire:
    """Numbers functions in the order in which they first became available.

    Networks have weights for all of pysc2's 573 functions, but a map offers a few dozen. Computing
    only those gives the same policy for much less work. A function keeps its slot, so a recorded
    choice stays valid.
    """

    def __init__(self, allowed: Iterable[int] | None = None) -> None:
        """`allowed` has the ids of the only functions that may ever be available."""
        self._unseen = np.ones(len(FUNCTIONS), np.bool_)
        if allowed is not None:
            self._unseen[:] = False
            self._unseen[list(allowed)] = True
        # Slot 0 is always no_op, so that some function is available whatever the list allows.
        self._ids = np.zeros(1, np.int32)
        self._unseen[0] = False

    @property
    def seen(self) -> frozenset[int]:
        return frozenset(self._ids.tolist())

    def encode(self, available: NDArray[np.bool_]) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """Each slot's function id [slots], and which slots are available [rows, slots]."""
        if (new := available.any(axis=0) & self._unseen).any():
            self._unseen[new] = False
            self._ids = np.append(self._ids, np.flatnonzero(new)).astype(np.int32)
        return self._ids, available.take(self._ids, axis=1)
