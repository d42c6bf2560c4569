"""Scores pysc2's own agents through the protocol server, beside their scores on the real game.

    sc2sim run benchmarks/fidelity.py [--map MAP] [--seed N]

It is an ordinary pysc2 program: with SC2PATH set and `python` for `sc2sim run`, it measures the
real game. It prints a Markdown table, and exits with 1 unless every row holds.
"""

import argparse
import math
import os
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from sc2sim import compat

SIZE, STEP_MUL = 64, 8
MOST_EPISODES = 3200
# A 99% interval: wider than usual, since it is looked at again each time the episodes double.
INTERVAL_WIDTH = 2.58


@dataclass(frozen=True)
class Row:
    map: str
    agent: str  # `random`, or `scripted` for pysc2's agent of the map's name.
    real: str
    low: float
    high: float
    first_episodes: int = 25


TABLE = (
    Row("MoveToBeacon", "random", "1", 0.6, 1.6),
    Row("MoveToBeacon", "scripted", "24", 23, 28),
    Row("CollectMineralShards", "random", "17", 15, 20),
    Row("CollectMineralShards", "scripted", "94", 85, 105),
    Row("FindAndDefeatZerglings", "random", "4", 2.5, 6.5),
    Row("DefeatRoaches", "random", "1", -1.5, 4.5),
    Row("DefeatRoaches", "scripted", "97-108", 80, 125),
    Row("DefeatZerglingsAndBanelings", "random", "23", 16, 29),
    # Most episodes score nothing and a few score hundreds, so a small sample looks too sure.
    Row("CollectMineralsAndGas", "random", "12", -math.inf, 80, first_episodes=200),
    Row("BuildMarines", "random", "under 1", -math.inf, 1),
)


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float
    episodes: int
    verdict: str  # `holds`, `fails` or `undecided`.


def estimate(row: Row, scores: Iterator[float]) -> Estimate:
    """Takes scores until the mean's interval lies wholly inside the allowed range, or outside."""
    taken: list[float] = []
    while True:
        taken += islice(scores, len(taken) or row.first_episodes)
        mean = statistics.fmean(taken)
        margin = INTERVAL_WIDTH * statistics.stdev(taken) / math.sqrt(len(taken))
        if row.low <= mean - margin and mean + margin <= row.high:
            return Estimate(mean, margin, len(taken), "holds")
        if mean + margin < row.low or row.high < mean - margin:
            return Estimate(mean, margin, len(taken), "fails")
        if len(taken) >= MOST_EPISODES:
            return Estimate(mean, margin, len(taken), "undecided")


def make_agent(row: Row):
    from pysc2.agents import random_agent, scripted_agent

    is_random = row.agent == "random"
    return random_agent.RandomAgent() if is_random else getattr(scripted_agent, row.map)()


def play(row: Row, seed: int) -> Iterator[float]:
    from pysc2.env import sc2_env

    np.random.seed(seed)  # The random agent's source.
    agent = make_agent(row)
    with sc2_env.SC2Env(
        map_name=row.map,
        players=[sc2_env.Agent(sc2_env.Race.terran)],
        agent_interface_format=sc2_env.parse_agent_interface_format(SIZE, SIZE),
        step_mul=STEP_MUL,
        random_seed=seed,
    ) as env:
        agent.setup(*env.observation_spec(), *env.action_spec())
        while True:
            (timestep,) = env.reset()
            agent.reset()
            while not timestep.last():
                (timestep,) = env.step([agent.step(timestep)])
            yield float(timestep.observation.score_cumulative.score)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--map", choices=sorted({row.map for row in TABLE}))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"  # It would land in the table.
    compat.install()
    compat.ignore_command_line()
    print("| map | agent | StarCraft II | allowed | measured | episodes | verdict |")
    print("| --- " * 7 + "|")
    verdicts = set()
    for row in (row for row in TABLE if options.map in (None, row.map)):
        found = estimate(row, play(row, options.seed))
        allowed = f"under {row.high}" if row.low == -math.inf else f"{row.low} to {row.high}"
        measured = f"{found.mean:.2f} ± {found.margin:.2f}"
        cells = row.map, row.agent, row.real, allowed, measured, found.episodes, found.verdict
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
        verdicts.add(found.verdict)
    sys.exit(verdicts != {"holds"})


if __name__ == "__main__":
    main()
