"""What metrics and history cost a training fleet.

    python -m benchmarks.observation_cost [--seconds 120]

One real fleet trains throughout, while both are switched on and off in turn, so that drift in the
machine or the policy falls on both sides alike. "On" is far busier than by default: in each turn
every process is scraped, and history is written, as TensorBoard events too.
"""

import argparse
import socket
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from typing import Any

import psutil
from benchmarks.served_stage import ServedStage

from sc2agent.cpus import usable_cpus
from sc2agent.server.reporting import Reporter
from sc2agent.server.serve import listening, serve
from sc2agent.server.statistics import Statistics
from sc2agent.server.store import ParameterStore
from sc2agent.settings import with_defaults

TURN_SECONDS = 2
WARM_UP_STEPS = 50_000


class Switch:
    """Stands between the server and its bookkeeping, and counts the steps that arrive."""

    def __init__(self) -> None:
        self.is_on = True
        self.arrival = (0, 0.0)  # All steps so far, and when the latest came.
        for owner, names in (
            (Statistics, ("add", "count")),
            (Reporter, ("_note_progress", "flush")),
        ):
            for name in names:
                setattr(owner, name, self._switched(getattr(owner, name)))
        apply = ParameterStore.apply

        def apply_and_note(store: ParameterStore, *arguments: Any) -> Any:
            diagnostics = apply(store, *arguments)
            self.arrival = (store.current.counters.steps, time.perf_counter())
            return diagnostics

        ParameterStore.apply = apply_and_note

    def _switched(self, method: Callable[..., None]) -> Callable[..., None]:
        return lambda *given, **named: method(*given, **named) if self.is_on else None


def start_fleet(stack: ServedStage, actors: int) -> list[int]:
    """The server runs in this process. Returns the ports that serve metrics."""
    keys = {"name": "s", "map": "CollectMineralShards", "steps": 10**12, "actors": actors}
    settings = with_defaults(keys | {"checkpoint_seconds": TURN_SECONDS})
    assignment, stop = stack.launch(settings), threading.Event()
    ports = [free_port() for _ in range(actors + 1)]
    transport = partial(listening, credentials=stack.credentials, host="127.0.0.1", port=0)
    server = threading.Thread(target=serve, args=(assignment, transport, ports[0], stop))
    server.start()
    stack.callback(server.join)
    stack.callback(stop.set)
    for index, port in enumerate(ports[1:]):
        options = [f"--index={index}", "--threads=1", f"--metrics-port={port}"]
        command = [sys.executable, "-m", "sc2agent.actor", *assignment.arguments(), *options]
        actor = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(actor.kill)
    return ports


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def scrape(port: int) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/metrics", headers={"Accept-Encoding": "gzip"})
    connection.getresponse().read()
    connection.close()


def take_turn(switch: Switch, ports: list[int], is_on: bool) -> tuple[float, float]:
    """Steps a second, and the CPU seconds of the server and the scraper."""
    switch.is_on = is_on
    (steps, then), cpu = switch.arrival, time.process_time()
    for port in ports if is_on else ():
        scrape(port)
    time.sleep(TURN_SECONDS)
    while switch.arrival[0] == steps:
        time.sleep(0.1)
    steps_now, now = switch.arrival
    return (steps_now - steps) / (now - then), time.process_time() - cpu


def mean_and_error(values: list[float]) -> str:
    error = statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.fmean(values):.2%} (standard error {error:.2%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--actors", type=int, default=usable_cpus())
    options, switch = parser.parse_args(), Switch()
    with ServedStage() as stack:
        ports = start_fleet(stack, options.actors)
        while switch.arrival[0] < WARM_UP_STEPS:
            time.sleep(0.5)
        fleet = [psutil.Process(), *psutil.Process().children()]
        cpu_before = sum(sum(process.cpu_times()[:2]) for process in fleet)
        pairs = [
            {is_on: take_turn(switch, ports, is_on) for is_on in (number % 2 == 0, number % 2 == 1)}
            for number in range(max(options.seconds // (2 * TURN_SECONDS), 2))
        ]
        cpu_a_turn = (sum(sum(each.cpu_times()[:2]) for each in fleet) - cpu_before) / (
            2 * len(pairs)
        )
    off, on = (statistics.fmean(pair[is_on][0] for pair in pairs) for is_on in (False, True))
    lost = [(pair[False][0] - pair[True][0]) / off for pair in pairs]
    spent = [(pair[True][1] - pair[False][1]) / cpu_a_turn for pair in pairs]
    print(f"{options.actors} actors, {len(pairs)} pairs of turns")
    print(f"steps a second: {off:,.0f} off, {on:,.0f} on")
    print(f"throughput lost: {mean_and_error(lost)}")
    print(f"share of the fleet's CPU time that the server and scraper add: {mean_and_error(spent)}")


if __name__ == "__main__":
    main()
