"""The actor's program."""

import argparse
import logging
import signal
from pathlib import Path

from sc2agent import logs
from sc2agent.cpus import usable_cpus
from sc2agent.runtime import limit_threads, reuse_freed_memory, run_program

log = logging.getLogger("sc2agent.actor")


def main() -> None:
    signal.signal(signal.SIGTERM, _stop)
    parser = argparse.ArgumentParser("python -m sc2agent.actor", add_help=False)
    parser.add_argument("--threads", type=int, default=usable_cpus(), help="default: one per CPU")
    threads = parser.parse_known_args()[0].threads
    limit_threads(threads)  # Before numpy, numba and TensorFlow load.
    reuse_freed_memory()
    from sc2agent.actor.actor import Actor
    from sc2agent.actor.watchdog import watch
    from sc2agent.metrics.endpoint import ALL_INTERFACES, Endpoint, add_port_option
    from sc2agent.runs import Assignment

    parser = argparse.ArgumentParser(parser.prog, description=__doc__, parents=[parser])
    parser.add_argument("--index", type=int, default=0, help="which of the stage's actors this is")
    parser.add_argument("--server", help="HOST:PORT; by default, the stage's on this machine")
    parser.add_argument("--patience", type=float, default=300, help="seconds to wait for a server")
    parser.add_argument("--credentials", type=Path, help="a folder: token and tls.crt")
    add_port_option(parser)
    assignment, options = Assignment.parse(parser)
    logs.label(run=assignment.location, stage=assignment.stage_name, actor=options.index)
    actor = Actor(assignment, options.index, options.server, options.credentials, options.patience)
    log.info("Actor %d starts. Threads: %d.", options.index, threads)
    watch(assignment, actor)
    if options.metrics_port is not None:
        Endpoint(actor.metrics, ALL_INTERFACES, options.metrics_port)
    actor.run()


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A second one must not cut the clean-up short.
    raise KeyboardInterrupt


if __name__ == "__main__":
    run_program(main)
