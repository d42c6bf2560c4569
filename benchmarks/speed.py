"""Whole training's speed, beside the bare network's, and where time goes.

    python -m benchmarks.speed [--map DefeatRoaches] [--steps 2e6]

Every core is kept busy throughout. The bare network only acts and takes gradients.
"""

import argparse
import multiprocessing
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.lone_worker import profile
from benchmarks.training import print_costs, train

from sc2agent.checkpoints.checkpoint import WEIGHTS
from sc2agent.checkpoints.store import best_of
from sc2agent.cpus import usable_cpus
from sc2agent.runtime import limit_threads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", default="DefeatRoaches")
    parser.add_argument("--steps", default="2e6")
    options, cores = parser.parse_args(), usable_cpus()

    with tempfile.TemporaryDirectory() as folder:
        training = train(Path(folder), options.map, options.steps, [])
        print(f"{options.map} in the simulator")
        print_costs(training)
        whole, settings = training.steps_per_second, training.stage.settings()
        weights = best_of(training.stage.checkpoints.all()).read(WEIGHTS)

    limit_threads(1)  # For the new processes, which load numpy before any code of ours runs.
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(cores, context) as pool:
        together = manager.Barrier(cores)
        jobs = [pool.submit(profile, settings, weights, together) for _ in range(cores)]
        profiles = [job.result() for job in jobs]
    print("an unroll, in microseconds a step:")
    parts = sum(map(Counter, profiles), Counter())
    for part, seconds in parts.most_common():
        print(f"  {part}: {1e6 * seconds / cores:.1f}")
    bare = cores * cores / (parts["acting"] + parts["gradient"])
    print(f"the bare network: {bare:,.0f} steps/s, of which training gets {whole / bare:.0%}")


if __name__ == "__main__":
    main()
