"""Starting a network from another's weights."""

from collections.abc import Mapping

import numpy as np

from sc2agent.checkpoints.checkpoint import Checkpoint
from sc2agent.checkpoints.layout import CRITIC, FUNCTION_HEAD, VALUE, Vector, has_critic
from sc2agent.checkpoints.manifest import Transfer
from sc2agent.checkpoints.migration import upgraded
from sc2agent.settings.stage import NEW_FUNCTION_HANDICAP
from sc2sim.actions import FUNCTIONS

#: The arrays whose first rows tell a torso which functions are available.
_AVAILABILITY = ("available/vectors", "flat/kernel")


def inherit(
    fresh: Mapping[str, Vector], parent: Checkpoint, handicap: float = NEW_FUNCTION_HANDICAP
) -> tuple[dict[str, Vector], Transfer]:
    """Lays the parent's arrays over fresh ones, wherever both name and shape agree.

    A separate critic that the parent lacks starts as a copy of the torso that gave its values.
    """
    arrays = _with_new_functions_rare(
        upgraded(parent.weights), parent.manifest.functions_seen, handicap
    )
    loses_critic = has_critic(arrays) and not has_critic(fresh)
    weights, copied, reset = dict(fresh), [], {}
    for name in sorted(fresh):
        theirs = arrays.get(name, arrays.get(name.removeprefix(CRITIC)))
        if theirs is None:
            reset[name] = "new"
        elif loses_critic and name.startswith(VALUE):
            reset[name] = "read a separate critic"
        elif theirs.shape != fresh[name].shape:
            reset[name] = f"was {_shape(theirs)}, is {_shape(fresh[name])}"
        else:
            weights[name] = theirs
            copied.append(name)
    return weights, Transfer(
        parent=parent.location,
        parent_sha256=parent.sha256,
        copied=tuple(copied),
        reset=reset,
        unused=tuple(sorted(arrays.keys() - fresh.keys())),
        copied_weights=sum(fresh[name].size for name in copied),
        total_weights=sum(array.size for array in fresh.values()),
    )


def _with_new_functions_rare(
    arrays: dict[str, Vector], seen: tuple[int, ...], handicap: float
) -> dict[str, Vector]:
    """Sets the rows of the functions that training never offered, which are still random.

    Training drives the other logits far below zero, so any such function would take over. Now it
    is rare in every state, as no_op is always available, and being offered changes no other logit.
    """
    if not seen:
        return arrays
    new = np.setdiff1d(np.arange(len(FUNCTIONS)), [0, *seen])
    changed = {}
    for name, array in arrays.items():
        if array.ndim == 2 and len(array) >= len(FUNCTIONS):
            if name == FUNCTION_HEAD:
                changed[name] = array.copy()
                changed[name][new] = array[0]
                changed[name][new, -1] -= handicap  # The last column is the bias.
            elif name.removeprefix(CRITIC) in _AVAILABILITY:
                changed[name] = array.copy()
                changed[name][new] = 0
    return arrays | changed


def _shape(array: Vector) -> str:
    return "x".join(map(str, array.shape))
