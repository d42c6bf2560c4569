"""Describes the player's situation as one vector: resources, supply, selection and clock."""

import numpy as np

from sc2agent.networks.compact.units import Floats
from sc2sim.interface import Observation, Panel, Player

# A log scale blurs thresholds, so what decides a purchase or an ending also comes on linear scales.
_MINERAL_SCALES = np.array([150, 500])
_PRICES = np.array([50, 100, 150, 400])
_GAS_SCALES = np.array([100])
_FREE_SUPPLY_SCALES = np.array([2, 10])
_LOOP_SCALES = np.array([1920, 2880, 6720, 14400, 28800])


def describe_player(observation: Observation) -> Floats:
    """[B, scalars]"""
    player, panel = observation.player, observation.panel
    free_supply = player[:, Player.food_cap] - player[:, Player.food_used]
    counts = [
        player[:, Player.minerals : Player.army_count + 1],
        panel[:, Panel.selected :],
        observation.control_groups[:, :, 1],
    ]
    parts: list[np.ndarray] = [
        np.log1p(np.concatenate(counts, axis=1), dtype=np.float32) / 3,
        _saturate(player[:, Player.minerals], _MINERAL_SCALES),
        player[:, Player.minerals, None] >= _PRICES,
        _saturate(player[:, Player.vespene], _GAS_SCALES),
        _saturate(free_supply, _FREE_SUPPLY_SCALES),
        _saturate(observation.game_loop, _LOOP_SCALES),
    ]
    return np.concatenate(parts, axis=1, dtype=np.float32)


def _saturate(values: np.ndarray, scales: np.ndarray) -> Floats:
    return np.minimum(values[:, None] / scales, 1)
