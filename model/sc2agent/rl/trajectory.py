"""What a rollout hands to an algorithm."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]


def as_rows(array: NDArray[Any]) -> NDArray[Any]:
    """[T * B, ...] from [T, B, ...], also of an array with no elements."""
    return array.reshape(array.shape[0] * array.shape[1], *array.shape[2:])


@dataclass(frozen=True)
class Trajectory:
    """T steps of B environments. Arrays are [T, B, ...] unless they say otherwise.

    An environment starts a new episode after a step that is `done`. The end of the trajectory
    truncates the episodes that are under way, so `values` has a last row to bootstrap from.
    """

    inputs: dict[str, NDArray[Any]]  # The observations, as the network encodes them.
    functions: Ints  # [slots]: the function that each option of the first choice stands for.
    initial_state: Floats  # [B, state_size]: the LSTM's, before the first step.
    choices: Ints  # [T, B, choices]: the actions, as the network chose them.
    log_mu: Floats  # Their log-probabilities under the behaviour policy.
    values: Floats  # [T + 1, B]: the critic's, when the steps were played.
    rewards: Floats  # As they are learned from: shaped and scaled.
    terminated: Flags  # The game gave a result, or reached its map's time limit.
    crashed: Flags  # The game's process failed, so the step means nothing.
    teacher_choices: Ints | None = None  # What a teacher would have chosen.
    teacher_valid: Flags | None = None  # Where the network is allowed to choose that.

    @property
    def done(self) -> Flags:
        return self.terminated | self.crashed

    @property
    def steps(self) -> int:
        return int((~self.crashed).sum())

    def sequences(self) -> NDArray[np.intp]:
        """[length, count]: the steps, by flat index, in columns that can be scored apart.

        With an LSTM each column is one environment's steps. Without one each step stands alone.
        """
        length = len(self.rewards) if self.initial_state.size else 1
        return np.arange(self.rewards.size).reshape(length, -1)
