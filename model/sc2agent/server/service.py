"""The gRPC service: a stream for each actor, all on one event loop.

A small update is applied on the loop itself: threads would spend longer on handing each other the
GIL. Only what waits, or has a vector of several chunks, goes to a thread.
"""

import asyncio
import hmac
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing

import grpc
from grpc.aio import ServicerContext

from sc2agent.server import training_pb2 as pb
from sc2agent.server import wire
from sc2agent.server.credentials import Credentials
from sc2agent.server.frames import CHUNK_BYTES, Incoming
from sc2agent.server.listener import Listener
from sc2agent.server.sessions import LocalSession, ProtocolError, TaskQueue
from sc2agent.server.store import PolicyVersion

log = logging.getLogger(__name__)


class Service:
    def __init__(self, queue: TaskQueue, credentials: Credentials) -> None:
        self._queue, self._credentials = queue, credentials

    def listen(self, host: str, port: int) -> tuple[Listener, int]:
        """Starts serving. Port 0 takes a free one, which is returned."""
        methods = {wire.METHOD: grpc.stream_stream_rpc_method_handler(self._train)}
        handler = grpc.method_handlers_generic_handler(wire.SERVICE, methods)
        listener = Listener(handler, f"{host}:{port}", self._credentials)
        return listener, listener.port

    async def _train(self, _: object, stream: ServicerContext) -> None:
        """Is cancelled if the stream breaks."""
        key, expected = self._credentials.header
        shown = dict(stream.invocation_metadata()).get(key, "")
        if not hmac.compare_digest(shown.encode(), expected.encode()):
            await stream.abort(grpc.StatusCode.UNAUTHENTICATED, "That is not this fleet's token.")
        try:
            await self._host(stream)
        except ProtocolError as error:
            log.warning("Refused an actor. %s", error)
            await stream.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        except (EOFError, grpc.aio.BaseError):  # The actor has left.
            pass
        if not self._queue.stage_has_ended:
            await stream.abort(grpc.StatusCode.UNAVAILABLE, "The server is stopping.")

    async def _host(self, stream: ServicerContext) -> None:
        """Gives the actor a session for as long as its stream lasts."""
        hello = Incoming(pb.Result, await _read(stream), iter(())).head.hello
        if hello.stage != (stage := self._queue.settings.name):
            raise ProtocolError(f"Expected a hello for the stage {stage!r}, which this one trains.")
        layout = wire.read_layout(hello)
        with closing(self._queue.join(hello.index, layout)) as session:
            log.info("Actor %d joined.", hello.index)
            try:
                await self._relay(session, stream, layout.size)
            finally:
                log.info("Actor %d left.", hello.index)

    async def _relay(self, session: LocalSession, stream: ServicerContext, size: int) -> None:
        """Carries a session's tasks to its actor, and the results back."""
        take = session.next_packed_task
        held = None  # The generation of the weights that the actor has. Each has one base.
        while task := take(wait=False) or await asyncio.to_thread(take):
            if isinstance(task, PolicyVersion):
                if task.base is not None and task.packed.generation != held:
                    self._queue.statistics.count(sent_bytes=task.base.nbytes)
                    await _write(stream, wire.base_frames(task.base))
                held = task.packed.generation
            else:
                held = None
            await _write(stream, wire.task_frames(task))
            del task  # Or each actor would keep a vector alive here while it plays.
            await _submit_next_result(session, stream, size)


async def _submit_next_result(session: LocalSession, stream: ServicerContext, size: int) -> None:
    first, loop = await _read(stream), asyncio.get_running_loop()

    def following() -> Iterator[bytes]:
        while True:
            yield asyncio.run_coroutine_threadsafe(_read(stream), loop).result()

    def submit(rest: Iterator[bytes]) -> None:
        session.submit(*wire.read_result(first, rest, size))

    if len(first) <= CHUNK_BYTES:
        submit(iter(()))
    else:
        await asyncio.to_thread(submit, following())


async def _read(stream: ServicerContext) -> bytes:
    frame: bytes = await stream.read()
    if frame is grpc.aio.EOF:
        raise EOFError
    return frame


async def _write(stream: ServicerContext, frames: Iterable[bytes]) -> None:
    for frame in frames:
        await stream.write(frame)
