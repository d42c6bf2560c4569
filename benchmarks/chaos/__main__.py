"""Trains a curriculum through seeded faults, and audits what became of it.

    python -m benchmarks.chaos [--rounds N] [--seed N]

Each round is ten kills and freezes, a hung actor, a cut in the network, a full disk, a damaged
checkpoint and damaged statuses.
It all happens in Linux namespaces, on a network and a disk of its own. It needs `unshare` and `ip`.
"""

import argparse
import logging
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.chaos.audit import Audit
from benchmarks.chaos.faults import ROUND, Faults
from benchmarks.chaos.training import Training

from sc2agent.agents import evaluate_agent

INSIDE = "SC2_CHAOS_IN_NAMESPACES"
STEPS_PER_ROUND = 240_000
FLOORS = {"MoveToBeacon": 20, "CollectMineralShards": 30}  # Random play scores 1 and 17.


def suffer(training: Training, audit: Audit, rounds: int, rng: random.Random) -> Counter[str]:
    """Spreads the faults over the budget. Between two of them, some training must be saved."""
    faults, dealt = Faults(training, audit, rng), Counter[str]()
    deck = [fault for _ in range(rounds) for fault in rng.sample(ROUND, len(ROUND))]
    due = sorted(rng.uniform(0, 0.8 * training.budget) for _ in deck)
    saved = 0
    while deck or not training.has_succeeded:
        training.keep_going()
        audit.look()
        if deck and training.has_succeeded:
            training.extend()
        elif deck and training.saved_steps > max(saved, due[-len(deck)]) and faults.deal(deck[0]):
            print(f"At step {training.saved_steps:,}: {deck[0]}", file=sys.stderr)
            dealt[deck.pop(0)] += 1
            saved = training.saved_steps
        time.sleep(0.1)
    return dealt


def run(folder: Path, rounds: int, seed: int) -> list[str]:
    began, disk = time.monotonic(), folder / "disk"
    disk.mkdir()
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256m", "chaos", disk], check=True)
    training = Training(folder, disk / "run", rounds * STEPS_PER_ROUND)
    audit = Audit(training.run)
    try:
        dealt = suffer(training, audit, rounds, random.Random(seed))
        print(f"{training.budget:,} steps in {time.monotonic() - began:.0f} seconds")
        print(*(f"{count:4} {fault}" for fault, count in sorted(dealt.items())), sep="\n")
        print(f"`train` gave up, and was run again: {training.failures or 'never'}")
        print(audit.summary())
        findings = audit.findings(training.output, [training.run.token()])
        findings += [f"{each} was left running" for each in training.survivors()]
        for stage in training.run.plan().stages:
            agent = training.run.stage(stage.name).storage.location
            score = evaluate_agent(agent, stage.map, episodes=64).evaluation.mean
            print(f"{stage.name}: {score:.1f} on {stage.map} in the simulator")
            findings += [f"{stage.name} has not learned"] * (score < FLOORS[stage.map])
        return findings
    finally:
        print(training.output, file=sys.stderr)
        training.end()
        subprocess.run(["umount", "--lazy", disk], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if INSIDE not in os.environ:
        command = ["unshare", "--map-root-user", "--net", "--mount", *sys.orig_argv]
        os.execvpe(command[0], command, os.environ | {INSIDE: "yes"})
    logging.getLogger("sc2agent").setLevel(logging.ERROR)  # It would remark on our own damage.
    with tempfile.TemporaryDirectory() as folder:
        findings = run(Path(folder), options.rounds, options.seed)
    print("\n".join(findings) or "The audit found nothing.")
    sys.exit(bool(findings))


main()
