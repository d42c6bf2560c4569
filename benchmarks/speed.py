"""Whole training's speed, beside the bare network's and the paper's set-up, and where time goes.

    python -m benchmarks.speed [--map DefeatRoaches] [--steps 2e6]

Each of the three keeps every core busy.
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

PAPER_STEPS = "800"
# One short evaluation, so that the time is the training's.
PAPER = ["network=Baseline", "games_per_actor=1", "unroll=40", "eval_every=800", "eval_episodes=1"]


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

    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(cores, context) as pool:
        together = manager.Barrier(cores)
        jobs = [pool.submit(profile, settings, weights, together) for _ in range(cores)]
        profiles = [job.result() for job in jobs]
    print("an unroll, in microseconds a step:")
    for part, seconds in sum((Counter(parts) for parts, _ in profiles), Counter()).most_common():
        print(f"  {part}: {1e6 * seconds / cores:.1f}")
    bare = sum(speed for _, speed in profiles)
    print(f"the bare network: {bare:,.0f} steps/s, of which training gets {whole / bare:.0%}")

    with tempfile.TemporaryDirectory() as folder:
        paper = train(Path(folder), options.map, PAPER_STEPS, PAPER).steps_per_second
    print(f"the paper's set-up: {paper:.1f} steps/s, which training beats {whole / paper:.0f}-fold")


if __name__ == "__main__":
    main()
