"""What playing yields: episodes, evaluations and gradients. Imports without TensorFlow."""

import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

#: What an actor spends its time on.
ACTIVITIES = ("game", "network", "waiting", "evaluation")


@dataclass(frozen=True)
class Episode:
    """One whole game. The score is the raw one: never scaled or shaped."""

    score: float
    steps: int
    outcome: int  # +1 won, 0 tied, -1 lost.
    opponent: str = ""  # Named in training only.


@dataclass(frozen=True)
class Evaluation:
    """The episodes that one fixed agent played."""

    episodes: list[Episode]
    game_version: str | None = None  # StarCraft II's; None on the simulator.
    game_restarts: int = 0
    behaviour: Mapping[str, float] = field(default_factory=dict)  # Means, on a two-player map.

    @property
    def scores(self) -> list[float]:
        return [episode.score for episode in self.episodes]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def std(self) -> float:
        return statistics.pstdev(self.scores)

    @property
    def min(self) -> float:
        return min(self.scores)

    @property
    def max(self) -> float:
        return max(self.scores)

    @property
    def win_rate(self) -> float:
        """A tie is no win."""
        return statistics.fmean(episode.outcome > 0 for episode in self.episodes)


@dataclass(frozen=True)
class Update:
    """A gradient, and what an actor has to tell of the play since its last one."""

    gradient: NDArray[np.float32]  # Flat, and not yet clipped.
    steps: int = 0  # 0 if the gradient is a further one from steps that have been counted.
    finished: int = 0  # How many episodes ended.
    episodes: list[Episode] = field(default_factory=list)  # An unbiased sample, and so a late one.
    losses: dict[str, float] = field(default_factory=dict)
    diagnostics: dict[str, float] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)  # Spent on each of the ACTIVITIES.
    functions_seen: frozenset[int] = frozenset()  # All that the game has offered so far.
    game_restarts: int = 0
    rehearsed: str = ""  # The map, if it is not the stage's own.
