"""How many updates one parameter server takes from clients that do nothing but send gradients.

    python -m benchmarks.server_load [--clients 64] [--seconds 20] [--dense] [--weights N]

Each client has a connection of its own, and answers all weights at once with a gradient that was
serialised beforehand. That is a real actor's on --map, and so is zero wherever the map leaves the
network unused. With --dense or --weights it is zero nowhere.

The clients share this process. Linux only, since it reads peak memory from /proc.
"""

import argparse
import asyncio
import multiprocessing
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import replace

import grpc
import numpy as np
import psutil
from benchmarks.lone_worker import lone_worker
from benchmarks.served_stage import ServedStage
from benchmarks.training import peak_bytes

from sc2agent.actor.client import CHANNEL_OPTIONS
from sc2agent.checkpoints import Counters, Layout
from sc2agent.results import Episode, Evaluation, Update
from sc2agent.rl.schedules import Schedule
from sc2agent.runtime import reuse_freed_memory
from sc2agent.server import training_pb2 as pb
from sc2agent.server import wire
from sc2agent.server.blocks import Blocks
from sc2agent.server.credentials import Credentials
from sc2agent.server.frames import CHUNK_BYTES, Incoming
from sc2agent.settings import NetworkSpec, StageSettings, with_defaults
from sc2agent.tasks import Learn

ENDLESS = 10**13  # Steps, so that no evaluation falls due.
UNROLLS = 16  # Enough to meet nearly all that a minigame offers.
EPISODES = [Episode(score=25, steps=240, outcome=1)] * 4


def layout_of(spec: NetworkSpec) -> Layout:
    from sc2agent.networks import build_network  # Loads TensorFlow.
    from sc2agent.networks.weights import Weights

    return Weights(build_network(spec)).layout


def real_update(settings: StageSettings) -> tuple[Layout, Update]:
    """Its gradient is a sum of several, since any block that ever has one stays live."""
    with lone_worker(settings) as worker:
        task = Learn(worker.initial_weights(), Schedule.of(settings).at(Counters()))
        total = np.zeros(worker.layout.size, np.float32)
        for _ in range(UNROLLS):
            update = worker.learn(task)
            total += update.gradient
        return worker.layout, replace(update, gradient=total, episodes=EPISODES)


def made_up_update(settings: StageSettings, size: int) -> Update:
    """A dense gradient, with as much beside it as an actor sends."""
    return Update(
        gradient=np.random.default_rng(0).standard_normal(size, np.float32),
        steps=settings.games_per_actor * settings.unroll,
        episodes=EPISODES,
        losses=dict.fromkeys(("policy", "value", "entropy", "balance", "total"), 0.1),
        seconds=dict.fromkeys(("game", "network", "waiting", "evaluation"), 0.01),
        functions_seen=frozenset(range(20)),
        game_restarts=0,
    )


class Client:
    def __init__(self, channel: grpc.aio.Channel, credentials: Credentials, size: int) -> None:
        self._call = channel.stream_stream(wire.PATH)(metadata=[credentials.header])
        self._size = size

    async def join(self, hello: Iterable[bytes]) -> None:
        """The first to join gives fresh weights, and is then asked to score them."""
        if await self._exchange(hello) == "init_weights":
            for result in (np.zeros(self._size, np.float32), Evaluation([Episode(0, 1, 0)])):
                await self._exchange(wire.result_frames(result, Blocks(self._size)))

    async def load(self, gradient: list[bytes], deadline: float) -> int:
        """Returns how many gradients it sent. Each has been answered."""
        sent = 0
        while time.monotonic() < deadline:
            if await self._exchange(gradient) != "learn":
                sys.exit("The server stopped asking for gradients.")
            sent += 1
        return sent

    async def _exchange(self, result: Iterable[bytes]) -> str:
        """Sends a result, receives the whole of the next task, and returns its kind."""
        for frame in result:
            await self._call.write(frame)
        while (kind := await self._receive()) == "base":
            pass
        return kind

    async def _receive(self) -> str:
        task = Incoming(pb.Task, await self._call.read(), iter(())).head
        kind = task.WhichOneof("kind")
        size = 0 if kind == "init_weights" else self._size
        if kind == "learn":
            size = Blocks(size, int.from_bytes(task.learn.blocks, "little")).packed_size
        for _ in range(CHUNK_BYTES, 4 * size, CHUNK_BYTES):
            await self._call.read()
        return kind


async def load(
    served: ServedStage,
    settings: StageSettings,
    layout: Layout,
    gradient: list[bytes],
    seconds: float,
) -> tuple[int, np.ndarray]:
    """The gradients sent, and how far the `clocks` ran meanwhile."""
    async with AsyncExitStack() as channels:
        clients = []
        for index in range(settings.actors):
            channel = grpc.aio.insecure_channel(served.address, CHANNEL_OPTIONS)
            await channels.enter_async_context(channel)
            clients.append(Client(channel, served.credentials, layout.size))
            await clients[-1].join(wire.hello(settings.name, index, layout))
        before, deadline = clocks(served.server), time.monotonic() + seconds
        sent = await asyncio.gather(*(client.load(gradient, deadline) for client in clients))
        return sum(sent), clocks(served.server) - before


def clocks(server: psutil.Process) -> np.ndarray:
    """Seconds on the wall, of the server's CPU and of the clients'."""
    return np.array([time.monotonic(), sum(server.cpu_times()[:2]), time.process_time()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--network", default="compact", help="whose layout the gradients have")
    parser.add_argument("--map", default="DefeatRoaches", help="on which the gradient is made")
    parser.add_argument("--dense", action="store_true", help="a gradient for every weight")
    parser.add_argument("--weights", type=int, help="a number of weights, in place of a network's")
    options = parser.parse_args()
    reuse_freed_memory()  # As an actor does.
    keys = {"network": options.network, "actors": options.clients, "steps": ENDLESS}
    keys["eval_episodes"] = 1
    settings = with_defaults({"name": "load", "map": options.map, **keys})
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as elsewhere:
        if options.weights:
            layout = Layout({"all": (options.weights,)})
            update = made_up_update(settings, layout.size)
        elif options.dense:
            layout = elsewhere.submit(layout_of, settings.part(NetworkSpec)).result()
            update = made_up_update(settings, layout.size)
        else:
            layout, update = elsewhere.submit(real_update, settings).result()
    blocks = Blocks(layout.size).covering(update.gradient)
    gradient = list(wire.result_frames(update, blocks))

    with ServedStage() as served:
        served.start(settings)
        sent, spent = asyncio.run(load(served, settings, layout, gradient, options.seconds))
        peak = peak_bytes(served.server)
        counters, staleness = served.stop().counters, served.mean_staleness()

    seconds, server_cpu, client_cpu = spent
    applied, dropped = counters.updates, counters.stale_gradients + counters.non_finite_gradients
    print(f"{options.clients} clients, {layout.size:,} weights,", end=" ")
    print(f"{blocks.packed_size:,} of them in a gradient, {seconds:.1f} s")
    print(f"{applied / seconds:,.1f} updates/s applied, at a mean staleness of {staleness:.1f}")
    print(f"CPU per update: {1e3 * server_cpu / sent:.2f} ms in the server,", end=" ")
    print(f"{1e3 * client_cpu / sent:.2f} ms in the clients")
    print(f"the server's peak resident memory: {peak / 1e6:,.0f} MB")
    print(f"sent {sent:,}, applied {applied:,}, counted as dropped {dropped:,}")
    if sent != applied + dropped:
        sys.exit("These don't add up.")


if __name__ == "__main__":
    main()
