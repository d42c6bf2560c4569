"""The parameter server's program."""

import argparse
import signal
import threading

from sc2agent.runtime import limit_threads, reuse_freed_memory, run_program


def main() -> None:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    reuse_freed_memory()
    limit_threads(1)  # Before numpy loads. Its vectors are too short to gain from more.
    from sc2agent.metrics.endpoint import add_port_option
    from sc2agent.rl.optimizers import warm_up_optimizers
    from sc2agent.runs import Assignment
    from sc2agent.server.serve import listening, serve

    parser = argparse.ArgumentParser("python -m sc2agent.server", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
    parser.add_argument("--port", type=int, default=0, help="by default, any free one")
    add_port_option(parser)
    assignment, options = Assignment.parse(parser)
    warm_up_optimizers()
    serve(
        assignment,
        lambda queue: listening(queue, assignment.run.token(), options.host, options.port),
        options.metrics_port,
        stop,
    )


if __name__ == "__main__":
    run_program(main)
