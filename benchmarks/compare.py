"""The working tree's speed beside a release's, as ratios. Run it on an idle machine.

    python -m benchmarks.compare [--release COMMIT] [--pairs 3] [--scale 1] [MEASURE ...]

The two take turns, and each is first run once unmeasured, to fill its caches. Both use the packages
of this environment. All measures together take about half an hour on two cores.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.training import WORKING_TREE, Training, as_yaml, environment_of, train_stages

RELEASE = "5cc46c9"
TINY = ["map=MoveToBeacon", "steps=1", "eval_episodes=32"]
# One short evaluation, so that the time is the training's.
PAPER = ["network=Baseline", "games_per_actor=1", "unroll=40", "eval_every=1e6", "eval_episodes=1"]


def _trained(tree: Path, folder: Path, *stages: list[str]) -> Training:
    named = [as_yaml([f"name=stage{i or ''}", *keys]) for i, keys in enumerate(stages)]
    return train_stages(folder, named, tree)


def steps_per_second(
    steps: float, keys: list[str], tree: Path, folder: Path, scale: float
) -> float:
    return _trained(tree, folder, [f"steps={round(steps * scale)}", *keys]).steps_per_second


def tiny_run(tree: Path, folder: Path, scale: float) -> float:
    return _trained(tree, folder, TINY).seconds


def hand_over(tree: Path, folder: Path, scale: float) -> float:
    """From the end of one stage to the next one's first update, which spends its budget."""
    run = _trained(tree, folder, TINY, ["map=CollectMineralShards", "steps=1"]).run
    first, second = run.stage("stage"), run.stage("stage1")
    end = next(event for event in first.history() if event.kind == "end")
    start = next(event for event in second.history() if event.kind == "start")
    return start.time + second.status().counters.seconds - end.time


def server_updates(tree: Path, folder: Path, scale: float) -> float:
    command = [sys.executable, "-m", "benchmarks.server_load", f"--seconds={max(10 * scale, 2)}"]
    printed = subprocess.check_output(command, cwd=tree, env=environment_of(tree), text=True)
    return float(re.findall(r"([\d,.]+) updates/s", printed)[0].replace(",", ""))


class Measure(NamedTuple):
    unit: str
    take: Callable[[Path, Path, float], float]  # Of a tree, in a folder, at a share of its length.


def _training(steps: float, *keys: str) -> Measure:
    return Measure("steps/s", partial(steps_per_second, steps, list(keys)))


MEASURES = {
    "roaches": _training(1e6, "map=DefeatRoaches"),
    "simple64": _training(5e5, "map=Simple64"),
    "fine-tuning": _training(2e5, "map=DefeatRoaches", "init_from='pretrained:DefeatRoaches'"),
    "paper": _training(480, "map=DefeatRoaches", *PAPER),
    "server": Measure("updates/s", server_updates),
    "tiny": Measure("s", tiny_run),
    "hand-over": Measure("s", hand_over),
}


def compare(name: str, release: Path, pairs: int, scale: float) -> str:
    def take(tree: Path, scale: float = scale) -> float:
        with tempfile.TemporaryDirectory() as folder:
            return MEASURES[name].take(tree, Path(folder), scale)

    for tree in (release, WORKING_TREE):
        take(tree, 0.02)
    old, new = zip(*((take(release), take(WORKING_TREE)) for _ in range(pairs)), strict=True)
    ratios = [ours / theirs for theirs, ours in zip(old, new, strict=True)]
    spread = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    return f"| {name}, {MEASURES[name].unit} | {median(old):,.1f} | {median(new):,.1f} | {spread} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    parser.add_argument("--release", default=RELEASE, metavar="COMMIT")
    parser.add_argument("--pairs", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the runs' lengths")
    options = parser.parse_args()
    if unknown := set(options.measures) - set(MEASURES):
        parser.error(f"there is no measure {min(unknown)!r}")
    with tempfile.TemporaryDirectory() as release:
        archive = subprocess.check_output(["git", "archive", options.release], cwd=WORKING_TREE)
        subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        print(f"| median | {options.release} | working tree | ratio (range) |\n|---|--:|--:|--:|")
        for name in options.measures or MEASURES:
            print(compare(name, Path(release), options.pairs, options.scale), flush=True)


if __name__ == "__main__":
    main()
