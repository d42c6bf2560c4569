"""pysc2's calls as the independent categorical choices that Sample Factory can make."""

from functools import cache

import numpy as np
from benchmarks.peer.features import INTERFACE
from benchmarks.peer.settings import SETTINGS

from sc2agent.encoding.compact.grid import GRID
from sc2sim.actions import (
    ARGUMENTS,
    CHOICE_ARGUMENTS,
    FUNCTION_IDS,
    FUNCTIONS,
    Action,
    call,
    columns_of,
)
from sc2sim.batch import Batch
from sc2sim.interface import Player

AXIS_BINS = 16  # Of an MLP's clicks on the screen.
_SIDES = {"screen": INTERFACE.screen, "screen2": INTERFACE.screen, "minimap": INTERFACE.minimap}


class Heads:
    """The first head is the function. What the map never offers costs no logits.

    As in our own defaults, orders are never queued.
    """

    def __init__(self, map: str, setting: str) -> None:
        self.points = SETTINGS[setting].pointer
        batch = Batch(map, 1, INTERFACE)
        self._marines = int(batch.observation.player[0, Player.army_count])
        # Only DefeatRoaches gains units, five with each wave that is beaten.
        self.slots = int(batch.observation.unit_count[0]) + 7 * (map == "DefeatRoaches")
        batch.step([call("select_army")])
        self.functions = np.flatnonzero(batch.observation.available[0])
        if names := SETTINGS[setting].functions:
            self.functions = np.array([FUNCTION_IDS[name] for name in names])
        taken = [FUNCTIONS[function].arguments for function in self.functions]
        self._arguments = [a for a in ARGUMENTS if a != "queued" and any(a in t for t in taken)]
        heads = [(name, size) for name in self._arguments for size in self._sizes_of(name)]
        self.sizes = [len(self.functions), *(size for _, size in heads)]
        #: [function, head]: whether the head's choice is part of the call.
        self.used = np.array([[True, *(name in each for name, _ in heads)] for each in taken])

    def calls(self, choices: np.ndarray, unit_pixels: np.ndarray) -> np.ndarray:
        """[games, Action], from [games, heads]."""
        calls, chosen = np.zeros((len(choices), len(Action)), np.int32), iter(choices.T)
        calls[:, Action.function] = self.functions[next(chosen)]
        for name in self._arguments:
            choice = next(chosen)
            if name in CHOICE_ARGUMENTS:
                value = choice[:, None]
            elif name == "screen" and not self.points:
                value = (np.stack([choice, next(chosen)], 1) + 0.5) / AXIS_BINS * _SIDES[name]
            else:
                value = (np.stack([choice % GRID, choice // GRID], 1) + 0.5) / GRID * _SIDES[name]
                on_unit = np.flatnonzero(choice >= GRID**2)
                value[on_unit] = unit_pixels[on_unit, choice[on_unit] - GRID**2]
            calls[:, columns_of(name)] = value
        return calls

    def _sizes_of(self, argument: str) -> list[int]:
        if argument == "screen":
            return [GRID**2 + self.slots] if self.points else [AXIS_BINS, AXIS_BINS]
        if argument == "select_unit_id":
            return [self._marines]
        return [CHOICE_ARGUMENTS.get(argument, GRID**2)]


heads_for = cache(Heads)
