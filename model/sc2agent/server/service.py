"""The gRPC service: one stream, and one thread, for each actor."""

import hmac
import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import grpc

from sc2agent.errors import AcademyError
from sc2agent.server import training_pb2 as pb
from sc2agent.server import training_pb2_grpc, wire
from sc2agent.server.sessions import ProtocolError, TaskQueue
from sc2agent.settings.stage import MOST_ACTORS

Results = Iterator[pb.Result]
Tasks = Iterator[pb.Task]

log = logging.getLogger(__name__)


class Service(training_pb2_grpc.ParameterServerServicer):
    def __init__(self, queue: TaskQueue, token: str) -> None:
        self._queue, self._credentials = queue, wire.credentials(token)

    def listen(self, host: str, port: int) -> tuple[grpc.Server, int]:
        """Starts serving. Port 0 takes a free one, which is returned."""
        # Twice the limit, since a restarted actor may arrive before its old stream is found dead.
        streams = 2 * MOST_ACTORS
        server = grpc.server(
            ThreadPoolExecutor(streams),
            options=[*wire.KEEPALIVE, ("grpc.so_reuseport", 0)],
            maximum_concurrent_rpcs=streams,
        )
        training_pb2_grpc.add_ParameterServerServicer_to_server(self, server)
        try:
            port = server.add_insecure_port(f"{host}:{port}")
        except RuntimeError:
            raise AcademyError(f"The parameter server can't listen on {host}:{port}.") from None
        server.start()
        return server, port

    def Train(self, results: Results, context: grpc.ServicerContext) -> Tasks:
        key, expected = self._credentials
        shown = dict(context.invocation_metadata()).get(key, "")
        if not hmac.compare_digest(shown.encode(), expected.encode()):
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "That is not this run's token.")
        try:
            yield from self._relay(results, context)
        except ProtocolError as error:
            log.warning("Refused an actor. %s", error)
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        except grpc.RpcError:
            return
        if not self._queue.stage_has_ended:
            context.abort(grpc.StatusCode.UNAVAILABLE, "The server is stopping.")

    def _relay(self, results: Results, context: grpc.ServicerContext) -> Tasks:
        """Carries a session's tasks to its actor, and the results back."""
        first, stage = next(results, None), self._queue.settings.name
        if first is None or first.hello.stage != stage:
            raise ProtocolError(f"Expected a hello for the stage {stage!r}, which this one trains.")
        index, layout = first.hello.index, wire.read_layout(first.hello)
        with closing(self._queue.join(index, layout)) as session:
            log.info("Actor %d joined.", index)
            context.add_callback(session.close)  # Wakes it, if it waits.
            try:
                while task := session.next_task():
                    yield from wire.task_messages(task)
                    del task  # Or each actor would keep a vector alive here while it plays.
                    if (head := next(results, None)) is None:
                        return
                    session.submit(wire.read_result(head, results, layout.size))
            finally:
                log.info("Actor %d left.", index)
