"""Counts a running stage's requests to its bucket, through a proxy in front of a GCS emulator.

    python -m benchmarks.bucket_requests [--seconds 240] [--latency 0] [KEY=VALUE ...]

Each KEY=VALUE is a curriculum key. Counting begins a minute after the first steps. Every server is
scraped each 10 seconds, as a pod would be.
"""

import argparse
import os
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from threading import Thread
from unittest.mock import Mock

import portpicker
import requests
from benchmarks.training import as_yaml
from tests.relay import Answer, Request, serving
from tests.storage.emulators import emulator, new_bucket, pointed_at, strict_command

from sc2academy import launcher
from sc2academy.curriculum import load_curriculum
from sc2academy.fleets.local import LocalFleet
from sc2academy.processes.template import Template
from sc2agent.runs import Run

SETTLING_SECONDS, SCRAPE_SECONDS = 60, 10
PRICES = {"A": 0.005 / 1000, "B": 0.0004 / 1000, "free": 0}  # In dollars, for a regional bucket.


def class_of(request: Request) -> str:
    if request.method == "DELETE":
        return "free"
    return "B" if request.method == "GET" and "/o/" in request.path else "A"


def with_metrics(ports: list[int]) -> None:
    """Has each server that a local fleet starts serve them."""
    fork = Template.fork

    def fork_with_port(template: Template, arguments: list[str]) -> object:
        if not any(each.startswith("--index") for each in arguments):
            ports.append(portpicker.pick_unused_port())
            arguments = [*arguments, f"--metrics-port={ports[-1]}"]
        return fork(template, arguments)

    Template.fork = fork_with_port


def slowest_scrape(ports: list[int], seconds: float) -> float:
    slowest, until = 0.0, time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        for port in ports:
            answer = requests.get(f"http://127.0.0.1:{port}/metrics", timeout=SCRAPE_SECONDS)
            slowest = max(slowest, answer.elapsed.total_seconds())
        time.sleep(min(SCRAPE_SECONDS, left))
    return slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("--seconds", type=float, default=240)
    parser.add_argument("--latency", type=float, default=0, help="seconds added to each request")
    options, counts, ports, seen = parser.parse_args(), Counter[str](), list[int](), Mock()
    os.environ["NO_GCE_CHECK"] = "true"
    with_metrics(ports)

    def relay(request: Request) -> Answer:
        counts[class_of(request)] += 1
        time.sleep(options.latency)
        return request.forward(url)

    with ExitStack() as stack:
        url = stack.enter_context(emulator(strict_command))
        stack.enter_context(pointed_at(stack.enter_context(serving(relay))))
        run, folder = (
            Run(new_bucket(url).location),
            stack.enter_context(tempfile.TemporaryDirectory()),
        )
        os.environ["XDG_STATE_HOME"] = folder
        keys = ["name=s", "map=MoveToBeacon", "steps=1e10", "actors=1", *options.keys]
        (path := Path(folder, "c.yaml")).write_text(f"stages: [{as_yaml(keys)}]")
        train = partial(launcher.train, load_curriculum(str(path)), run, LocalFleet(), seen)

        def train_until_stopped() -> None:
            with suppress(launcher.StoppedError):
                train()

        def steps() -> int:
            return (
                seen.stage_goes_on.call_args[0][0].counters.steps
                if seen.stage_goes_on.called
                else 0
            )

        (thread := Thread(target=train_until_stopped)).start()
        stack.callback(thread.join)
        stack.callback(run.ask, stop=True)
        while not steps() and thread.is_alive():
            time.sleep(1)
        slowest_scrape(ports, SETTLING_SECONDS)
        before, began = counts.copy(), time.monotonic()
        slowest = slowest_scrape(ports, options.seconds)
        a_day = {k: n * 86_400 / (time.monotonic() - began) for k, n in (counts - before).items()}
        population = run.stage("s").population()
    print(
        f"{sum(a_day.values()):,.0f} requests a day:",
        *(f"{n:,.0f} {k}" for k, n in sorted(a_day.items())),
        sep="\n  ",
    )
    print(f"${sum(PRICES[k] * n for k, n in a_day.items()):.2f} a day")
    print(f"{steps():,} steps", f"in {population.turns} turns" if population else "")
    print(f"the slowest scrape of {len(ports)} servers: {slowest:.2f} s")


if __name__ == "__main__":
    main()
