"""An actor's end of its gRPC stream to the parameter server."""

import queue
from collections.abc import Iterator
from itertools import chain
from typing import Self

import grpc

from sc2agent.alignment import aligned_empty
from sc2agent.checkpoints import Layout
from sc2agent.errors import AcademyError
from sc2agent.server import wire
from sc2agent.server.blocks import Blocks
from sc2agent.server.credentials import Credentials
from sc2agent.tasks import Result, Task

_REFUSALS = (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.INVALID_ARGUMENT)
CHANNEL_OPTIONS = [
    *wire.OPTIONS,
    ("grpc.enable_http_proxy", 0),  # The token is for the server, whatever proxy the shell names.
    ("grpc.use_local_subchannel_pool", 1),  # A new connection inherits no back-off.
    ("grpc.enable_retries", 0),  # Nothing is kept for sending again.
]


class ServerAwayError(AcademyError):
    """There is no server, or no longer. One may come."""


class ActorRefusedError(AcademyError):
    """The server won't work with this actor."""


class RemoteSession:
    """A `Session` over gRPC. Its tasks end only when the stage does.

    All tasks share one vector of weights, which `next_task` overwrites where it has changed.
    """

    def __init__(
        self, address: str, credentials: Credentials, stage: str, index: int, layout: Layout
    ) -> None:
        self._weights = aligned_empty((layout.size,), "<f4")
        self._live = Blocks(layout.size)  # As of the latest task.
        self.was_answered = False
        self.is_waiting = False  # For the server. Any thread may ask.
        self._outbox: queue.SimpleQueue[Iterator[bytes] | None] = queue.SimpleQueue()
        self._outbox.put(wire.hello(stage, index, layout))
        if credentials.certificate:
            tls = grpc.ssl_channel_credentials(credentials.certificate)
            self._channel = grpc.secure_channel(address, tls, CHANNEL_OPTIONS)
        else:
            self._channel = grpc.insecure_channel(address, CHANNEL_OPTIONS)
        results: Iterator[bytes] = chain.from_iterable(iter(self._outbox.get, None))
        train = self._channel.stream_stream(wire.PATH)
        self._tasks = train(results, metadata=[credentials.header])

    @property
    def is_open(self) -> bool:
        """Whether a server has answered, and is still there. Any thread may ask."""
        return self.was_answered and not self._tasks.done()

    def next_task(self) -> Task | None:
        self.is_waiting = True
        try:
            first = next(self._tasks, None)
            self.was_answered = True
            if first is None:
                return None
            task, self._live = wire.read_task(first, self._tasks, self._weights)
            return task
        except grpc.RpcError as error:
            if error.code() in _REFUSALS:
                refusal = f"The server refused this actor. {error.details()}"
                raise ActorRefusedError(refusal) from None
            raise ServerAwayError(error.details()) from None
        finally:
            self.is_waiting = False

    def submit(self, result: Result) -> None:
        self._outbox.put(wire.result_frames(result, self._live))

    def close(self) -> None:
        self._tasks.cancel()
        self._outbox.put(None)
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
