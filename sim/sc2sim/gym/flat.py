"""Small spaces, on which a trainer's stock network can learn."""

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from sc2sim.actions import FUNCTION_IDS, Action
from sc2sim.batch import Batch
from sc2sim.interface import Alliance, Interface, Player, Unit
from sc2sim.rules.units import KIND_BY_TYPE_ID

FUNCTION_NAMES = (
    "no_op",
    "select_army",
    "select_point",
    "select_idle_worker",
    "move_camera",
    "Move_screen",
    "Attack_screen",
    "Attack_minimap",
    "Harvest_Gather_screen",
    "Build_SupplyDepot_screen",
    "Build_Barracks_screen",
    "Train_SCV_quick",
    "Train_Marine_quick",
)
#: How many units of each side are shown: those nearest to the selected ones.
SLOTS = {Alliance.self: 8, Alliance.enemy: 8, Alliance.neutral: 4}
GRID = 8

_IDS = np.array([FUNCTION_IDS[name] for name in FUNCTION_NAMES])
_SIDES = np.repeat(list(SLOTS), list(SLOTS.values()))
_RANKS = np.concatenate([np.arange(count) for count in SLOTS.values()])
_TYPE_IDS = np.array(list(KIND_BY_TYPE_ID))
_CELLS = (np.indices((GRID, GRID))[::-1].reshape(2, -1).T + 0.5) / GRID  # (x, y), row by row.
_PLAYER = [Player.minerals, Player.vespene, Player.food_used, Player.food_cap, Player.army_count]


class FlatSpaces:
    """One vector from -1 to 1. An action is a function, and a target: a unit's slot, or a cell."""

    def __init__(self, batch: Batch, interface: Interface, step_mul: int) -> None:
        if not interface.max_units or interface.screen[0] != interface.screen[1]:
            raise ValueError("flat spaces need units and a square screen")
        self._seen, self._loops, self._interface = batch.observation, batch.map.loops, interface
        self._rows = np.arange(len(self._seen.game_loop))
        self.observation = spaces.Box(-1, 1, self.observe().shape[1:], np.float32)
        self.action = spaces.MultiDiscrete([len(_IDS), len(_SIDES) + len(_CELLS)])

    def observe(self) -> NDArray[np.float32]:
        seen, (units, present, focus) = self._seen, self._slots()
        self._units, self._present = units, present  # For the action that follows.
        places = (units[..., [Unit.x, Unit.y]] + 0.5) / self._interface.screen
        by_unit = [
            np.ones_like(places[..., :1]),
            2 * places - 1,
            places - focus[:, None] / self._interface.screen,
            units[..., [Unit.health_ratio]] / 255,
            units[..., [Unit.is_selected, Unit.weapon_cooldown, Unit.order_length]] > 0,
            units[..., [Unit.unit_type]] == _TYPE_IDS,
        ]
        parts = [
            (np.concatenate(by_unit, axis=2) * present[..., None]).reshape(len(units), -1),
            seen.available[:, _IDS],
            np.log1p(seen.player[:, _PLAYER]) / 8,
            seen.game_loop[:, None] / self._loops,
        ]
        return np.concatenate(parts, axis=1, dtype=np.float32).clip(-1, 1)

    def calls(self, actions: ArrayLike) -> NDArray[np.int32]:
        """An empty slot is the middle of the screen, and any slot is that of the minimap."""
        chosen = np.asarray(actions)
        if (
            chosen.shape != (len(self._rows), 2)
            or ((chosen < 0) | (chosen >= self.action.nvec)).any()
        ):
            raise ValueError(f"each game's action must be in {self.action}")
        units, present, (function, target) = self._units, self._present, chosen.T
        slot, is_cell = np.minimum(target, len(_SIDES) - 1), target >= len(_SIDES)
        place = np.where(is_cell[:, None], _CELLS[np.maximum(target - len(_SIDES), 0)], 0.5)
        screen, is_unit = np.array(self._interface.screen), ~is_cell & present[self._rows, slot]
        at_unit = units[self._rows, slot][:, [Unit.x, Unit.y]].clip(0, screen - 1)
        calls = np.zeros((len(chosen), len(Action)), np.int32)
        calls[:, Action.function] = _IDS[function]
        calls[:, [Action.screen_x, Action.screen_y]] = np.where(
            is_unit[:, None], at_unit, place * screen
        )
        calls[:, [Action.minimap_x, Action.minimap_y]] = place * self._interface.minimap
        return calls

    def masks(self) -> NDArray[np.bool_]:
        cells = np.ones((len(self._rows), len(_CELLS)), np.bool_)
        return np.concatenate([self._seen.available[:, _IDS], self._present, cells], axis=1)

    def _slots(self) -> tuple[NDArray[np.int32], NDArray[np.bool_], NDArray[np.float64]]:
        """Each slot's unit, whether it has one, and the middle of the selected units or screen."""
        units = self._seen.units[:, : max(self._seen.unit_count.max(), 1)]
        places, selected = units[..., [Unit.x, Unit.y]], units[..., [Unit.is_selected]]
        count, middle = selected.sum(axis=1), np.divide(self._interface.screen, 2)
        focus = np.where(count > 0, (places * selected).sum(axis=1) / np.maximum(count, 1), middle)
        distances = np.linalg.norm(places - focus[:, None], axis=2)
        order = np.lexsort((distances, units[..., Unit.alliance]))
        sides = units[:, None, :, Unit.alliance]
        first, counts = (sides < _SIDES[:, None]).sum(2), (sides == _SIDES[:, None]).sum(2)
        index = np.take_along_axis(order, np.minimum(first + _RANKS, units.shape[1] - 1), axis=1)
        return units[self._rows[:, None], index], counts > _RANKS, focus
