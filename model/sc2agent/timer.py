"""For things that a loop does only every so often."""

import math
import time


class Timer:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.restart()

    def restart(self) -> None:
        self._started = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._started >= self.seconds


class Backoff(Timer):
    """Due at once, and then after waits that double, from the shortest up to the longest."""

    def __init__(self, shortest: float, longest: float) -> None:
        self._shortest, self._longest = shortest, max(shortest, longest)
        super().__init__(0)

    def wait_longer(self, at_most: float = math.inf) -> None:
        wait = min(2 * self.seconds, self._longest, at_most)
        self.seconds = max(wait, self._shortest)
        self.restart()

    def hurry(self) -> None:
        self.seconds = 0
