"""An asyncio gRPC server in a thread of its own, for a caller that has no event loop."""

import asyncio
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import grpc

from sc2agent.errors import AcademyError
from sc2agent.server import wire
from sc2agent.server.credentials import Credentials
from sc2agent.settings.stage import MOST_ACTORS

#: Twice the limit, since a restarted actor may arrive before its old stream is found dead.
MOST_STREAMS = 2 * MOST_ACTORS


class Listener:
    """Serves from when it is made. If the address has port 0, `port` is a free one."""

    def __init__(
        self, handler: grpc.GenericRpcHandler, address: str, credentials: Credentials
    ) -> None:
        self._handler, self._address, self._credentials = handler, address, credentials
        self._bound, self._grace, self._stopped = Future[int](), Future[float](), threading.Event()
        threading.Thread(target=self._run, daemon=True).start()
        self.port = self._bound.result()

    def stop(self, grace: float) -> threading.Event:
        """Gives the streams that many seconds to end. The event is set when they all have."""
        self._grace.set_result(grace)
        return self._stopped

    def _run(self) -> None:
        try:
            asyncio.run(self._serve())
        except Exception as error:
            if self._bound.done():
                raise
            self._bound.set_exception(error)
        finally:
            self._stopped.set()

    async def _serve(self) -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MOST_STREAMS))
        server = grpc.aio.server(
            handlers=[self._handler],
            options=[*wire.OPTIONS, ("grpc.so_reuseport", 0)],
            maximum_concurrent_rpcs=MOST_STREAMS,
        )
        try:
            if certificate := self._credentials.certificate:
                tls = grpc.ssl_server_credentials([(self._credentials.key, certificate)])
                port = server.add_secure_port(self._address, tls)
            else:
                port = server.add_insecure_port(self._address)
        except RuntimeError:
            raise AcademyError(f"The parameter server can't listen on {self._address}.") from None
        await server.start()
        self._bound.set_result(port)
        grace = await asyncio.wrap_future(self._grace)
        await server.stop(grace)
        # gRPC logs an error for each stream that is still winding up when the loop ends.
        if winding_up := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(winding_up, timeout=grace)
