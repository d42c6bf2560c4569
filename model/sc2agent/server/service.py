"""The gRPC service: one stream, and one thread, for each actor."""

import hmac
import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import grpc

from sc2agent.errors import AcademyError
from sc2agent.server import training_pb2 as pb
from sc2agent.server import wire
from sc2agent.server.frames import Incoming
from sc2agent.server.sessions import LocalSession, ProtocolError, TaskQueue
from sc2agent.server.store import PolicyVersion
from sc2agent.settings.stage import MOST_ACTORS

Frames = Iterator[bytes]

log = logging.getLogger(__name__)


class Service:
    def __init__(self, queue: TaskQueue, token: str) -> None:
        self._queue, self._credentials = queue, wire.credentials(token)

    def listen(self, host: str, port: int) -> tuple[grpc.Server, int]:
        """Starts serving. Port 0 takes a free one, which is returned."""
        # Twice the limit, since a restarted actor may arrive before its old stream is found dead.
        streams = 2 * MOST_ACTORS
        methods = {wire.METHOD: grpc.stream_stream_rpc_method_handler(self._train)}
        server = grpc.server(
            ThreadPoolExecutor(streams),
            handlers=[grpc.method_handlers_generic_handler(wire.SERVICE, methods)],
            options=[*wire.OPTIONS, ("grpc.so_reuseport", 0)],
            maximum_concurrent_rpcs=streams,
        )
        try:
            port = server.add_insecure_port(f"{host}:{port}")
        except RuntimeError:
            raise AcademyError(f"The parameter server can't listen on {host}:{port}.") from None
        server.start()
        return server, port

    def _train(self, results: Frames, context: grpc.ServicerContext) -> Frames:
        key, expected = self._credentials
        shown = dict(context.invocation_metadata()).get(key, "")
        if not hmac.compare_digest(shown.encode(), expected.encode()):
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "That is not this run's token.")
        try:
            yield from self._host(results, context)
        except ProtocolError as error:
            log.warning("Refused an actor. %s", error)
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        except grpc.RpcError:
            return
        if not self._queue.stage_has_ended:
            context.abort(grpc.StatusCode.UNAVAILABLE, "The server is stopping.")

    def _host(self, results: Frames, context: grpc.ServicerContext) -> Frames:
        """Gives the actor a session for as long as its stream lasts."""
        hello = Incoming(pb.Result, next(results, b""), results).head.hello
        if hello.stage != (stage := self._queue.settings.name):
            raise ProtocolError(f"Expected a hello for the stage {stage!r}, which this one trains.")
        layout = wire.read_layout(hello)
        with closing(self._queue.join(hello.index, layout)) as session:
            log.info("Actor %d joined.", hello.index)
            context.add_callback(session.close)  # Wakes it, if it waits.
            try:
                yield from self._relay(session, results, layout.size)
            finally:
                log.info("Actor %d left.", hello.index)

    def _relay(self, session: LocalSession, results: Frames, size: int) -> Frames:
        """Carries a session's tasks to its actor, and the results back."""
        held = None  # The generation of the weights that the actor has. Each has one base.
        while task := session.next_packed_task():
            if isinstance(task, PolicyVersion):
                if task.base is not None and task.packed.generation != held:
                    self._queue.statistics.count(sent_bytes=task.base.nbytes)
                    yield from wire.base_frames(task.base)
                held = task.packed.generation
            else:
                held = None
            yield from wire.task_frames(task)
            del task  # Or each actor would keep a vector alive here while it plays.
            if (first := next(results, None)) is None:
                return
            session.submit(*wire.read_result(first, results, size))
            del first  # Likewise.
