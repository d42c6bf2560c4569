"""An actor's worker outside any fleet, and where its time goes."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from threading import Barrier
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import numpy as np

from sc2agent.actor.startup import tensorflow_loaded
from sc2agent.checkpoints import Counters
from sc2agent.cpus import limit_threads
from sc2agent.heap import reuse_freed_memory
from sc2agent.rl.schedules import Schedule
from sc2agent.settings import StageSettings
from sc2agent.tasks import Learn

if TYPE_CHECKING:
    from sc2agent.actor.worker import RolloutWorker

WARM_UP_UPDATES, UPDATES, REPLAYED_UPDATES = 32, 96, 16


@contextmanager
def lone_worker(settings: StageSettings) -> Iterator["RolloutWorker"]:
    limit_threads(1)
    reuse_freed_memory()
    with tensorflow_loaded(settings):
        from sc2agent.actor.worker import RolloutWorker

        with closing(RolloutWorker(settings, settings.seed_for("training"))) as worker:
            yield worker


def profile(
    settings: StageSettings, weights: Mapping[str, np.ndarray], together: Barrier
) -> tuple[dict[str, float], float]:
    """The seconds a step of each part of an unroll, and the steps a second of the bare network."""
    with lone_worker(settings) as worker:
        task = Learn(worker.layout.flatten(weights), Schedule.of(settings).at(Counters()))

        def play(updates: int) -> int:
            return sum(worker.learn(task).steps for _ in range(updates))

        play(WARM_UP_UPDATES)
        together.wait()
        return _time_parts(play), _bare_speed(play, together)


def _time_parts(play: Callable[[int], int]) -> dict[str, float]:
    from sc2agent.games.simulated import SimulatedGames
    from sc2agent.networks.compiled import Compiled
    from sc2agent.networks.network import Network

    spent: Counter[str] = Counter()

    def timed(method: Callable[..., Any], part: Callable[..., str]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            started = time.perf_counter()
            result = method(*arguments)
            spent[part(*arguments)] += time.perf_counter() - started
            return result

        return call

    methods = {
        (Compiled, "__call__"): lambda _, first, *__: (
            "acting" if isinstance(first, dict) else "gradient"
        ),
        (Network, "encode"): lambda *_: "features",
        (SimulatedGames, "step"): lambda *_: "game",
        (SimulatedGames, "reset"): lambda *_: "game",
    }
    with ExitStack() as patches:
        for (owner, name), part in methods.items():
            patches.enter_context(patch.object(owner, name, timed(getattr(owner, name), part)))
        started = time.perf_counter()
        steps = play(UPDATES)
        spent["the rest"] = time.perf_counter() - started - spent.total()
    return {part: seconds / steps for part, seconds in spent.items()}


def _bare_speed(play: Callable[[int], int], together: Barrier) -> float:
    """Replays the graphs that some unrolls ran, on tensors made beforehand, and nothing else."""
    from sc2agent.networks.compiled import Graph

    with patch.object(Graph, "__call__", autospec=True, side_effect=Graph.__call__) as spy:
        steps = play(REPLAYED_UPDATES)
    passes = [call.args for call in spy.call_args_list]
    repeats = UPDATES // REPLAYED_UPDATES
    together.wait()
    started = time.perf_counter()
    for graph, tensors in repeats * passes:
        graph(tensors)
    return repeats * steps / (time.perf_counter() - started)
