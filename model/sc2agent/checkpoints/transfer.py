"""Starting a network from another's weights."""

from collections.abc import Mapping

from sc2agent.checkpoints.checkpoint import Checkpoint
from sc2agent.checkpoints.layout import Vector
from sc2agent.checkpoints.manifest import Transfer


def inherit(fresh: Mapping[str, Vector], parent: Checkpoint) -> tuple[dict[str, Vector], Transfer]:
    """Lays the parent's arrays over fresh ones, wherever both name and shape agree."""
    weights, copied, reset = dict(fresh), [], {}
    for name in sorted(fresh):
        theirs = parent.weights.get(name)
        if theirs is None:
            reset[name] = "new"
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
        unused=tuple(sorted(parent.weights.keys() - fresh.keys())),
        copied_weights=sum(fresh[name].size for name in copied),
        total_weights=sum(array.size for array in fresh.values()),
    )


def _shape(array: Vector) -> str:
    return "x".join(map(str, array.shape))
