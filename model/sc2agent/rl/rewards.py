"""What is added to the game's reward for learning. Scores never include it."""

from collections.abc import Mapping

import numpy as np

from sc2agent.games.behaviour import head_counts
from sc2agent.rl.trajectory import Flags, Floats, Ints
from sc2agent.settings import Hyperparameters
from sc2agent.settings.population import COUNTED_UNITS
from sc2sim.interface import Observation, Player, Score


def potential(observation: Observation, hyper: Hyperparameters) -> Floats:
    """[B]: what each state is taken to be worth, in units of the raw reward."""
    player, score = observation.player, observation.score
    worth = (
        hyper.shaping_workers * player[:, Player.food_workers]
        + hyper.shaping_army * player[:, Player.food_army]
        + hyper.shaping_supply * player[:, Player.food_cap]
        + hyper.shaping_structures * score[:, Score.total_value_structures]
        + hyper.shaping_kills * _destroyed(observation)
    )
    return worth.astype(np.float32)


def earnings(observation: Observation, hyper: Hyperparameters) -> Floats:
    """[B]: the episode's bonuses so far. Unlike a potential, they are never taken back."""
    if not (hyper.kill_bonus or hyper.production_bonus):
        return np.zeros(len(observation.score), np.float32)
    trained = observation.score[:, Score.total_value_units]
    earned = hyper.kill_bonus * _destroyed(observation) + hyper.production_bonus * trained
    return earned.astype(np.float32)


def _destroyed(observation: Observation) -> Ints:
    score = observation.score
    return score[:, Score.killed_value_units] + score[:, Score.killed_value_structures]


def shaped(r_t: Floats, phi: Floats, discount_t: Floats) -> Floats:
    """r + discount * phi(after) - phi(before), which leaves the best policy as it is.

    This is potential-based shaping (Ng, Harada and Russell 1999). `phi` is [T + 1, B], and the
    others are [T, B]. Where an episode ends, `discount_t` is 0.
    """
    return r_t + discount_t * phi[1:] - phi[:-1]


class UnitBonus:
    """Pays for having more units of a type than ever before in the episode.

    It may also pay for coming nearer to target numbers, and fine going past them, as AlphaStar's
    pseudo-rewards did. Unlike shaping, it is meant to change the best policy.
    """

    def __init__(self, num_envs: int) -> None:
        self._weights, self._targets, self._pulls = np.zeros((3, len(COUNTED_UNITS)), np.float32)
        self._most = np.zeros((num_envs, len(COUNTED_UNITS)), np.int64)

    def set_weights(self, weights: Mapping[str, float], observation: Observation) -> None:
        self._weights[:] = [weights.get(name, 0) for name in COUNTED_UNITS]
        self.reward(observation)  # What is there already earns nothing.

    def set_targets(
        self, targets: Mapping[str, int], weight: float, observation: Observation
    ) -> None:
        self._targets[:] = [targets.get(name, 0) for name in COUNTED_UNITS]
        self._pulls[:] = [weight * (name in targets) for name in COUNTED_UNITS]
        self.reward(observation)

    def reset(self, envs: Flags, observation: Observation) -> None:
        self._most[envs] = 0
        self.reward(observation)

    def reward(self, observation: Observation) -> Floats:
        """[B]: the bonus for the records set since the last call."""
        before = self._most
        if self._weights.any() or self._pulls.any():
            self._most = np.maximum(before, head_counts(observation))
        nearer = np.abs(before - self._targets) - np.abs(self._most - self._targets)
        return ((self._most - before) @ self._weights + nearer @ self._pulls).astype(np.float32)
