"""Brings the arrays of format 1 to today's layers, without changing what they compute."""

from collections.abc import Mapping

import numpy as np

from sc2agent.checkpoints.layout import Layout, Vector
from sc2agent.errors import BadInputError
from sc2agent.unit_kinds import first_embedding

_FIRST_LAYER, _EMBEDDING = "unit_0/kernel", "unit_types/vectors"
_NEW_COLUMNS = 3  # Shields, energy and flight.


def upgraded(arrays: Mapping[str, Vector], *, are_statistics: bool = False) -> dict[str, Vector]:
    """`compact` read a unit's kind as one-hot, which is an embedding with those very rows.

    An optimiser's statistics, by the names of their weights, are zero for all that is new.
    """
    if _EMBEDDING in arrays or _FIRST_LAYER not in arrays or arrays[_FIRST_LAYER].ndim != 2:
        return dict(arrays)
    embedding = first_embedding()
    return {
        **arrays,
        _FIRST_LAYER: np.pad(arrays[_FIRST_LAYER], [(0, _NEW_COLUMNS), (0, 0)]),
        _EMBEDDING: np.zeros_like(embedding) if are_statistics else embedding,
    }


def check_fit(layout: Layout, arrays: Mapping[str, Vector]) -> None:
    """Insists that every weight is there, with its shape, and nothing else."""
    if odd := set(layout.shapes.items()) ^ set(Layout.of(arrays).shapes.items()):
        names = ", ".join(sorted({name for name, _ in odd}))
        raise BadInputError(f"These weights don't fit the network they name: {names}.")
