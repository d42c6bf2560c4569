"""Brings the arrays of format 1 to today's layers, without changing what they compute."""

from collections.abc import Mapping

import numpy as np

from sc2agent.checkpoints.layout import CRITIC, Layout, Vector
from sc2agent.errors import BadInputError
from sc2agent.unit_kinds import first_embedding

_FIRST_LAYER, _EMBEDDING = "unit_0/kernel", "unit_types/vectors"
#: The inputs of `compact`'s layers. New ones are added at the end of each.
UNIT_WIDTH, SUMMARY_WIDTH, CONTEXT_WIDTH = 61, 377, 128
#: For each layer that has grown: its inputs now, and how many of them follow the new ones.
_GROWN = {
    _FIRST_LAYER: (UNIT_WIDTH, 0),
    "context/kernel": (SUMMARY_WIDTH, 0),
    "value_hidden/kernel": (SUMMARY_WIDTH + CONTEXT_WIDTH, CONTEXT_WIDTH),
}


def upgraded(arrays: Mapping[str, Vector], *, are_statistics: bool = False) -> dict[str, Vector]:
    """Inputs that `compact` has gained get weights of 0.

    It once read a unit's kind as one-hot, which is an embedding with those very rows. An
    optimiser's statistics, by the names of their weights, are zero for all that is new.
    """
    if _FIRST_LAYER not in arrays or arrays[_FIRST_LAYER].ndim != 2:
        return dict(arrays)
    embedding = first_embedding()
    grown = {_EMBEDDING: np.zeros_like(embedding) if are_statistics else embedding, **arrays}
    for name, array in arrays.items():
        inputs, following = _GROWN.get(name.removeprefix(CRITIC), (0, 0))
        if array.ndim == 2 and following < len(array) < inputs:
            grown[name] = np.insert(array, [len(array) - following] * (inputs - len(array)), 0, 0)
    return grown


def check_fit(layout: Layout, arrays: Mapping[str, Vector]) -> None:
    """Insists that every weight is there, with its shape, and nothing else."""
    if odd := set(layout.shapes.items()) ^ set(Layout.of(arrays).shapes.items()):
        names = ", ".join(sorted({name for name, _ in odd}))
        raise BadInputError(f"These weights don't fit the network they name: {names}.")
