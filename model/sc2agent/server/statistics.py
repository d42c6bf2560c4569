"""Averages over the latest updates and episodes, and totals of what they cost."""

import math
import threading
from collections import defaultdict, deque
from collections.abc import Mapping
from statistics import fmean

from sc2agent.results import Episode, Evaluation, Update

EPISODES = 128  # That the training score is the mean of.
LEAST_EPISODES = 32  # Before there is one, unless an actor plays fewer games at once.


class Statistics:
    """Filled as results arrive, from any thread, and read by the one that reports."""

    def __init__(self, totals: Mapping[str, float], games_per_actor: int) -> None:
        self._lock = threading.Lock()
        self._episodes: deque[Episode] = deque(maxlen=EPISODES)
        self._least_episodes = min(LEAST_EPISODES, games_per_actor)
        self._figures: dict[str, list[float]] = defaultdict(list)
        self._totals = defaultdict(float, totals)
        self._steps, self._busy_seconds = 0, 0.0  # Since this server began.

    def add(self, update: Update, diagnostics: Mapping[str, float]) -> None:
        seconds = {f"{name}_seconds": value for name, value in update.seconds.items()}
        figures = {**diagnostics, **seconds}
        if not update.rehearsed:  # Another map's would blur the stage's own.
            figures |= {f"{name}_loss": value for name, value in update.losses.items()}
            figures |= update.diagnostics
        self.count(**seconds)
        busy = update.seconds.get("game", 0) + update.seconds.get("network", 0)
        with self._lock:
            self._episodes.extend(update.episodes)
            self._steps += update.steps
            self._busy_seconds += busy if 0 <= busy < math.inf else 0
            for name, value in figures.items():
                if math.isfinite(value):
                    self._figures[name].append(value)

    def count(self, **amounts: float) -> None:
        with self._lock:
            for name, amount in amounts.items():
                if 0 <= amount < math.inf:
                    self._totals[name] += amount

    def totals(self) -> dict[str, float]:
        with self._lock:
            return dict(self._totals)

    def seconds_per_step(self) -> float:
        """What one actor takes to play a step and learn from it, or 0 before any has."""
        with self._lock:
            return self._busy_seconds / self._steps if self._steps else 0.0

    def episodes(self) -> Evaluation | None:
        with self._lock:
            is_enough = len(self._episodes) >= self._least_episodes
            return Evaluation(list(self._episodes)) if is_enough else None

    def take_means(self) -> dict[str, float]:
        """Each figure's mean per update since the last call."""
        with self._lock:
            figures, self._figures = self._figures, defaultdict(list)
        return {name: fmean(values) for name, values in figures.items()}
