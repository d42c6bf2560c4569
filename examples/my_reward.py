"""A reward term that pays for nearing the beacon.

sc2academy train beacon.yaml --out runs/reward --set 'reward_terms={my_reward:approach: 0.01}'
"""

import numpy as np

from sc2sim.interface import Observation, Score, Unit


def approach(before: Observation, after: Observation) -> np.ndarray:
    """The pixels gained in each game. A step that scores moves the beacon, and so doesn't count."""
    has_scored = after.score[:, Score.score] > before.score[:, Score.score]
    return np.where(has_scored, 0, distance(before) - distance(after))


def distance(seen: Observation) -> np.ndarray:
    places = seen.units[:, :2, [Unit.x, Unit.y]]  # The map has only the Marine and the beacon.
    return np.linalg.norm(places[:, 0] - places[:, 1], axis=1)
