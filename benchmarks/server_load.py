"""How many updates one parameter server takes from clients that do nothing but send gradients.

    python -m benchmarks.server_load [--clients 64] [--seconds 20] [--network compact | --weights N]

Each client has a connection of its own, and answers all weights at once with a gradient that was
serialised beforehand. They share this process. Linux only, since it reads peak memory from /proc.
"""

import argparse
import asyncio
import multiprocessing
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack

import grpc
import numpy as np
import psutil
from benchmarks.served_stage import ServedStage
from benchmarks.training import peak_bytes

from sc2agent.checkpoints import Layout
from sc2agent.heap import reuse_freed_memory
from sc2agent.results import Episode, Evaluation, Update
from sc2agent.server import training_pb2 as pb
from sc2agent.server import wire
from sc2agent.settings import NetworkSpec, StageSettings, with_defaults

ENDLESS = 10**13  # Steps, so that no evaluation falls due.
METHOD = f"/{pb.DESCRIPTOR.services_by_name['ParameterServer'].full_name}/Train"
OPTIONS = [*wire.KEEPALIVE, ("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]


def layout_of(spec: NetworkSpec) -> Layout:
    from sc2agent.networks import build_network  # Loads TensorFlow.
    from sc2agent.networks.weights import Weights

    return Weights(build_network(spec)).layout


def made_up_update(settings: StageSettings, size: int) -> Update:
    """A dense gradient, with as much beside it as an actor sends."""
    return Update(
        gradient=np.random.default_rng(0).standard_normal(size, np.float32),
        steps=settings.games_per_actor * settings.unroll,
        episodes=[Episode(score=25, steps=240, outcome=1)] * 4,
        losses=dict.fromkeys(("policy", "value", "entropy", "balance", "total"), 0.1),
        seconds=dict.fromkeys(("game", "network", "waiting", "evaluation"), 0.01),
        functions_seen=frozenset(range(20)),
        game_restarts=0,
    )


def serialised(results: Iterable[pb.Result]) -> list[bytes]:
    return [result.SerializeToString() for result in results]


class Client:
    def __init__(self, channel: grpc.aio.Channel, token: str) -> None:
        train = channel.stream_stream(METHOD, response_deserializer=pb.Task.FromString)
        self._call = train(metadata=[wire.credentials(token)])

    async def join(self, hello: pb.Result, size: int) -> None:
        """The first to join gives fresh weights, and is then asked to score them."""
        if await self._exchange(serialised([hello])) == "init_weights":
            await self._exchange(serialised(wire.result_messages(np.zeros(size, np.float32))))
            await self._exchange(serialised(wire.result_messages(Evaluation([Episode(0, 1, 0)]))))

    async def load(self, gradient: list[bytes], deadline: float) -> int:
        """Returns how many gradients it sent. Each has been answered."""
        sent = 0
        while time.monotonic() < deadline:
            if await self._exchange(gradient) != "learn":
                sys.exit("The server stopped asking for gradients.")
            sent += 1
        return sent

    async def _exchange(self, result: list[bytes]) -> str:
        """Sends a result, receives the whole of the next task, and returns its kind."""
        for message in result:
            await self._call.write(message)
        task = await self._call.read()
        for _ in range(wire.CHUNK_BYTES, task.vector_bytes, wire.CHUNK_BYTES):
            await self._call.read()
        return task.WhichOneof("kind")


async def load(
    served: ServedStage, settings: StageSettings, layout: Layout, seconds: float
) -> tuple[int, np.ndarray]:
    """The gradients sent, and how far the `clocks` ran meanwhile."""
    update = made_up_update(settings, layout.size)
    gradient = serialised(wire.result_messages(update))
    async with AsyncExitStack() as channels:
        clients = []
        for index in range(settings.actors):
            channel = grpc.aio.insecure_channel(served.address, OPTIONS)
            clients.append(Client(await channels.enter_async_context(channel), served.token))
            await clients[-1].join(wire.hello(settings.name, index, layout), layout.size)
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
    parser.add_argument("--weights", type=int, help="a number of weights, in place of a network's")
    options = parser.parse_args()
    reuse_freed_memory()  # As an actor does.
    keys = {"network": options.network, "actors": options.clients, "steps": ENDLESS}
    keys["eval_episodes"] = 1
    settings = with_defaults({"name": "load", "map": "MoveToBeacon", **keys})
    if options.weights:
        layout = Layout({"all": (options.weights,)})
    else:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as elsewhere:
            layout = elsewhere.submit(layout_of, settings.part(NetworkSpec)).result()

    with ServedStage() as served:
        served.start(settings)
        sent, spent = asyncio.run(load(served, settings, layout, options.seconds))
        peak = peak_bytes(served.server)
        counters, staleness = served.stop().counters, served.mean_staleness()

    seconds, server_cpu, client_cpu = spent
    applied, dropped = counters.updates, counters.stale_gradients + counters.non_finite_gradients
    print(f"{options.clients} clients, {layout.size:,} weights, {seconds:.1f} s")
    print(f"{applied / seconds:,.1f} updates/s applied, at a mean staleness of {staleness:.1f}")
    print(f"CPU per update: {1e3 * server_cpu / sent:.2f} ms in the server,", end=" ")
    print(f"{1e3 * client_cpu / sent:.2f} ms in the clients")
    print(f"the server's peak resident memory: {peak / 1e6:,.0f} MB")
    print(f"sent {sent:,}, applied {applied:,}, counted as dropped {dropped:,}")
    if sent != applied + dropped:
        sys.exit("These don't add up.")


if __name__ == "__main__":
    main()
