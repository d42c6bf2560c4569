"""An actor's worker outside any fleet, and where its time goes."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from threading import Barrier
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import numpy as np

from sc2agent.checkpoints import Counters
from sc2agent.rl.schedules import Schedule
from sc2agent.runtime import limit_threads, load_tensorflow, reuse_freed_memory
from sc2agent.settings import StageSettings
from sc2agent.tasks import Learn

if TYPE_CHECKING:
    from sc2agent.actor.worker import RolloutWorker

WARM_UP_UPDATES, UPDATES = 16, 48


@contextmanager
def lone_worker(settings: StageSettings) -> Iterator["RolloutWorker"]:
    limit_threads(1)
    reuse_freed_memory()
    load_tensorflow(settings.network)
    from sc2agent.actor.worker import RolloutWorker

    with closing(RolloutWorker(settings, settings.seed_for("training"))) as worker:
        yield worker


def profile(
    settings: StageSettings, weights: Mapping[str, np.ndarray], together: Barrier
) -> dict[str, float]:
    """The seconds a step of each part of an unroll."""
    with lone_worker(settings) as worker:
        task = Learn(worker.layout.flatten(weights), Schedule.of(settings).at(Counters()))

        def play(updates: int) -> int:
            return sum(worker.learn(task).steps for _ in range(updates))

        play(WARM_UP_UPDATES)
        together.wait()
        return _time_parts(play)


def _time_parts(play: Callable[[int], int]) -> dict[str, float]:
    from sc2agent.encoding.encoding import Encoding
    from sc2agent.games.simulated import SimulatedGames
    from sc2agent.inference.compact import CompactInference
    from sc2agent.networks.compiled import Compiled

    spent: Counter[str] = Counter()

    def timed(method: Callable[..., Any], part: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            started = time.perf_counter()
            result = method(*arguments)
            spent[part] += time.perf_counter() - started
            return result

        return call

    methods = {
        (Compiled, "__call__"): "gradient",
        (CompactInference, "decide"): "acting",
        (Encoding, "encode"): "features",
        (SimulatedGames, "step"): "game",
        (SimulatedGames, "reset"): "game",
    }
    with ExitStack() as patches:
        for (owner, name), part in methods.items():
            patches.enter_context(patch.object(owner, name, timed(getattr(owner, name), part)))
        started = time.perf_counter()
        steps = play(UPDATES)
        spent["the rest"] = time.perf_counter() - started - spent.total()
    return {part: seconds / steps for part, seconds in spent.items()}
