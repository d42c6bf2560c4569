"""The time, score, speed and memory of one stage, trained by `sc2academy train`.

    python -m benchmarks.training MAP STEPS [--goal SCORE] [--out RUN] [KEY=VALUE ...]

Each KEY=VALUE is a curriculum key. Linux only, since it reads peak memory from /proc.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from sc2agent.agents import evaluate_agent
from sc2agent.runs import Run, Stage

ROLES = ("sc2agent.actor", "sc2agent.server")
FRESH_EPISODES = 300
WORKING_TREE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Training:
    run: Run
    started: float  # Unix time of the command's start.
    seconds: float  # Until its exit.
    peak_bytes: dict[str, int]  # The most that one process of each role held.

    @property
    def stage(self) -> Stage:
        return self.run.stage("stage")

    @property
    def steps_per_second(self) -> float:
        """From the first checkpoint on: with the actors' start, checkpoints and evaluations."""
        counters = self.stage.status().counters
        return counters.steps / counters.seconds


def as_yaml(keys: list[str]) -> str:
    """A mapping, from KEY=VALUE arguments."""
    return "{" + ", ".join(keys).replace("=", ": ") + "}"


def environment_of(tree: Path) -> dict[str, str]:
    """In which Python imports that tree's packages."""
    packages = os.pathsep.join(str(tree / part) for part in ("pipeline", "model", "sim"))
    return os.environ | {"PYTHONPATH": packages}


def train(folder: Path, map: str, steps: str, keys: list[str]) -> Training:
    return train_stages(folder, [as_yaml(["name=stage", f"map={map}", f"steps={steps}", *keys])])


def train_stages(folder: Path, stages: list[str], tree: Path = WORKING_TREE) -> Training:
    """The first of the stages is named `stage`."""
    curriculum, out = folder / "benchmark.yaml", folder / "run"
    curriculum.write_text(f"stages: [{', '.join(stages)}]")
    command = [sys.executable, "-m", "sc2academy", "train", curriculum, "--out", out]
    started, peaks = time.time(), dict.fromkeys(ROLES, 0)
    launcher = psutil.Popen(
        [*command, "--report=none"], stdout=subprocess.DEVNULL, env=environment_of(tree)
    )
    while launcher.poll() is None:
        with suppress(psutil.Error, OSError):  # Any of them may exit at any moment.
            for child in launcher.children(recursive=True):
                for role in peaks.keys() & child.cmdline():
                    peaks[role] = max(peaks[role], peak_bytes(child))
        with suppress(psutil.TimeoutExpired):
            launcher.wait(1)
    if launcher.returncode:
        sys.exit(launcher.returncode)
    return Training(Run(str(out)), started, time.time() - started, peaks)


def peak_bytes(process: psutil.Process) -> int:
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())
    return 1024 * int(peak[1]) if peak else 0  # A process that has exited has none.


def print_costs(training: Training) -> None:
    status = training.stage.status()
    print(f"the whole command: {training.seconds:.1f} s, {status.counters.steps:,} steps")
    print(f"{training.steps_per_second:,.1f} steps/s, by {status.actors_wanted} actors")
    spent = {name: total for name, total in status.totals.items() if name.endswith("_seconds")}
    shares = (f"{name} {total / sum(spent.values()):.0%}" for name, total in spent.items())
    print("the actors' time:", ", ".join(shares).replace("_seconds", ""))
    for role, peak in training.peak_bytes.items():
        print(f"peak resident memory of one {role.removeprefix('sc2agent.')}: {peak / 1e6:,.0f} MB")


def print_goal(training: Training, goal: float) -> None:
    """By the measure that benchmarks.peer takes: the mean of the latest training episodes."""
    progress = (event for event in training.stage.history() if event.kind == "progress")
    reached = next((event for event in progress if event.values.get("score", 0) >= goal), None)
    if reached is None:
        print(f"training episodes never reached {goal:g}")
    else:
        print(f"training episodes reached {goal:g}", end=" ")
        print(f"{reached.time - training.started:.1f} s from the start, at {reached.steps:,} steps")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map")
    parser.add_argument("steps")
    parser.add_argument("keys", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("--goal", type=float, help="also tell when training episodes reached this")
    parser.add_argument("--out", type=Path, help="a new folder in which to keep the run")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as temporary:
        if options.out:
            options.out.mkdir()
        training = train(options.out or Path(temporary), options.map, options.steps, options.keys)
        print(f"{options.map} in the simulator", *options.keys, sep=", ")
        print_costs(training)
        if options.goal is not None:
            print_goal(training, options.goal)
        best = training.stage.storage.location
        fresh = evaluate_agent(best, options.map, episodes=FRESH_EPISODES).evaluation
    error = fresh.std / FRESH_EPISODES**0.5
    print(f"its best checkpoint on {FRESH_EPISODES} fresh episodes: {fresh.mean:.1f} ± {error:.1f}")


if __name__ == "__main__":
    main()
