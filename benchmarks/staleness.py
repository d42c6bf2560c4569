"""Whether learning survives the staleness of many actors, through a real parameter server.

    python -m benchmarks.staleness [--actors 64] [--target 25] [--steps 2e6] [KEY=VALUE ...]

One process plays for every actor in turn, so each gradient is computed from weights that all the
other actors have updated since. Each actor keeps a trajectory of its own for as long as its
algorithm wants it. They share one batch of games. Each KEY=VALUE is a curriculum key.
"""

import argparse
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import TYPE_CHECKING

from benchmarks.lone_worker import lone_worker
from benchmarks.served_stage import ServedStage
from benchmarks.training import FRESH_EPISODES, as_yaml
from pydantic import ValidationError
from ruamel.yaml import YAML

from sc2agent.actor.client import RemoteSession
from sc2agent.checkpoints.checkpoint import WEIGHTS
from sc2agent.checkpoints.store import best_of
from sc2agent.results import Evaluation
from sc2agent.settings import StageSettings, with_defaults
from sc2agent.tasks import Evaluate, Task

if TYPE_CHECKING:
    from sc2agent.actor.worker import RolloutWorker

EVAL_EVERY = 100_000


def serve_in_turn(worker: "RolloutWorker", actors: list[RemoteSession]) -> None:
    """The server answers a gradient at once, and its answer grows stale until the actor's turn.

    Once the budget is spent, only the actor that is to evaluate gets a task. So each waits in a
    thread, and turns go by the tasks' arrival.
    """
    arrivals: SimpleQueue[Future[Task | None]] = SimpleQueue()
    waiting: dict[Future[Task | None], RemoteSession] = {}
    unused = {actor: iter(()) for actor in actors}  # What is left of each one's trajectory.
    with ThreadPoolExecutor(len(actors)) as threads, ExitStack() as sessions:

        def await_task(actor: RemoteSession) -> None:
            future = threads.submit(actor.next_task)
            waiting[future] = actor
            future.add_done_callback(arrivals.put)

        for actor in actors:
            await_task(sessions.enter_context(actor))  # Closing it frees its thread.
        while task := (arrival := arrivals.get()).result():
            actor = waiting.pop(arrival)
            worker._updates = unused[actor]
            actor.submit(result := worker.answer(task))
            unused[actor] = worker._updates
            if isinstance(result, Evaluation):
                print(f"evaluation: {result.mean:.1f}", file=sys.stderr)
            await_task(actor)


def read_settings() -> StageSettings:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", default="MoveToBeacon")
    parser.add_argument("--actors", type=int, default=64)
    parser.add_argument("--target", type=float, default=25)
    parser.add_argument("--steps", type=float, default=2e6)
    parser.add_argument("keys", nargs="*", metavar="KEY=VALUE")
    options = vars(parser.parse_args())
    keys = YAML(typ="safe").load(as_yaml(options.pop("keys")))
    try:
        return with_defaults({"name": "stale", "eval_every": EVAL_EVERY, **options, **keys})
    except ValidationError as error:
        parser.error(str(error))


def main() -> None:
    settings = read_settings()
    with lone_worker(settings) as worker, ServedStage() as served:
        layout = worker.layout
        served.start(settings)
        serve_in_turn(worker, [served.connect(index, layout) for index in range(settings.actors)])
        status, staleness = served.stop(), served.mean_staleness()
        if status.best is None:
            sys.exit(f"The stage is {status.state}: {status.reason}")
        weights = layout.flatten(best_of(served.stage.checkpoints.all()).read(WEIGHTS))
        score = worker.evaluate(Evaluate(weights, FRESH_EPISODES, settings.seed))

    counters = status.counters
    dropped = counters.stale_gradients + counters.non_finite_gradients
    print(f"{settings.map} in the simulator, {settings.actors} actors, {counters.seconds:.0f} s")
    print(f"mean staleness: {staleness:.1f} updates")
    print(f"{counters.updates:,} gradients applied, {dropped:,} dropped,", end=" ")
    print(f"{counters.rollbacks} rollbacks, {counters.steps:,} steps")
    print(f"best evaluation: {status.best.score.mean:.1f}, at {status.best.steps:,} steps")
    print(f"those weights on {FRESH_EPISODES} fresh episodes: {score.mean:.2f}")
    if score.mean < settings.target:
        sys.exit(f"That is short of {settings.target:g}.")


if __name__ == "__main__":
    main()
