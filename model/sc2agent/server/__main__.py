"""The parameter server's program."""

import argparse
import signal
import threading
from pathlib import Path

from sc2agent import logs
from sc2agent.runtime import limit_threads, reuse_freed_memory, run_program

LOOPBACK = "127.0.0.1"


def main() -> None:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    reuse_freed_memory()
    limit_threads(1)  # Before numpy loads. Its vectors are too short to gain from more.
    from sc2agent.errors import BadInputError
    from sc2agent.metrics.endpoint import add_port_option
    from sc2agent.rl.optimizers import warm_up_optimizers
    from sc2agent.runs import Assignment
    from sc2agent.server.credentials import Credentials
    from sc2agent.server.serve import listening, serve

    parser = argparse.ArgumentParser("python -m sc2agent.server", description=__doc__)
    parser.add_argument("--host", default=LOOPBACK, help="the address to listen on")
    parser.add_argument("--port", type=int, default=0, help="by default, any free one")
    parser.add_argument("--credentials", type=Path, help="a folder: token, tls.crt and tls.key")
    add_port_option(parser)
    assignment, options = Assignment.parse(parser)
    logs.label(run=assignment.location, stage=assignment.stage_name)
    if options.host != LOOPBACK and not options.credentials:
        raise BadInputError("--host needs --credentials, so that nothing travels in the clear.")

    def credentials() -> Credentials:
        if options.credentials:
            return Credentials.read(options.credentials, with_key=True)
        return Credentials(assignment.run.token())

    warm_up_optimizers()
    serve(
        assignment,
        lambda queue: listening(queue, credentials(), options.host, options.port),
        options.metrics_port,
        stop,
    )


if __name__ == "__main__":
    run_program(main)
