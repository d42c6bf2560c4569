"""Where a player last sent its units. The game shows that a unit moves, but not where to."""

import numpy as np
from numpy.typing import NDArray

from sc2sim.actions import FUNCTIONS, Action

#: [envs, (SCREEN, MINIMAP), (x, y)] in pixels, or NOWHERE. An order sets one and clears the other.
Aims = NDArray[np.int32]
SCREEN, MINIMAP = 0, 1
NOWHERE = -1

_AIMED_AT = np.array(
    [[f.ability > 0 and name in f.arguments for name in ("screen", "minimap")] for f in FUNCTIONS]
)
_POINTS = slice(Action.screen_x, Action.minimap_y + 1)


def no_aims(num_envs: int) -> Aims:
    return np.full((num_envs, 2, 2), NOWHERE, np.int32)


def aims_after(aims: Aims, actions: NDArray[np.int32]) -> Aims:
    aimed = _AIMED_AT[actions[:, Action.function], :, None]
    ordered = np.where(aimed, actions[:, _POINTS].reshape(-1, 2, 2), NOWHERE)
    return np.where(aimed.any(axis=1, keepdims=True), ordered, aims)
