"""Describes the player's situation as one vector: resources, supply, selection and clock."""

import math

import numpy as np

from sc2agent.encoding.compact.units import Floats, Ints
from sc2sim.interface import Observation, Panel, Player
from sc2sim.jit import kernel

WIDTH = 34
# A log scale blurs thresholds, so what decides a purchase or an ending also comes on linear scales.
_MINERAL_SCALES = np.array([150, 500])
_PRICES = np.array([50, 100, 150, 400])
_GAS_SCALES = np.array([100])
_FREE_SUPPLY_SCALES = np.array([2, 10])
_LOOP_SCALES = np.array([1920, 2880, 6720, 14400, 28800])


def describe_player(observation: Observation) -> Floats:
    """[B, WIDTH]"""
    out = np.empty((len(observation.player), WIDTH), np.float32)
    groups, loops = observation.control_groups, observation.game_loop
    _describe(observation.player, observation.panel, groups, loops, out)
    return out


@kernel
def _describe(players: Ints, panels: Ints, groups: Ints, loops: Ints, out: Floats) -> None:
    for row, player in enumerate(players):
        scalars, minerals = out[row], player[Player.minerals]
        at = _on_a_log_scale(player[Player.minerals : Player.army_count + 1], scalars, 0)
        at = _on_a_log_scale(panels[row, Panel.selected :], scalars, at)
        at = _on_a_log_scale(groups[row, :, 1], scalars, at)
        at = _saturated(minerals, _MINERAL_SCALES, scalars, at)
        for price in _PRICES:
            scalars[at], at = minerals >= price, at + 1
        at = _saturated(player[Player.vespene], _GAS_SCALES, scalars, at)
        free_supply = player[Player.food_cap] - player[Player.food_used]
        at = _saturated(free_supply, _FREE_SUPPLY_SCALES, scalars, at)
        _saturated(loops[row], _LOOP_SCALES, scalars, at)


@kernel
def _on_a_log_scale(counts: Ints, out: Floats, at: int) -> int:
    """Writes from `at` on, and returns where it stopped, as the next does too."""
    for i, count in enumerate(counts):
        out[at + i] = math.log(1 + count) / 3 if count else 0
    return at + len(counts)


@kernel
def _saturated(value: int, scales: Ints, out: Floats, at: int) -> int:
    for i, scale in enumerate(scales):
        out[at + i] = min(value / scale, 1)
    return at + len(scales)
