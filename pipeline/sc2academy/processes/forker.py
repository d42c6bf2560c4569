"""A template's program: it loads what a server or an actor needs, and forks one on each request.

Nothing that it loads may start a thread, since a fork would inherit that thread's locks. So
TensorFlow and gRPC are only imported here, and each copy starts their runtimes for itself.
"""

import ctypes
import json
import logging
import multiprocessing
import os
import runpy
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from sc2academy.processes.child import command_for, exit_with_launcher
from sc2academy.processes.template import SIMULATOR_IS_READY
from sc2agent.runtime import (
    hide_unused_libraries,
    importing_for_good,
    limit_threads,
    load_tensorflow,
    reuse_freed_memory,
    run_program,
)

_MOST_REQUEST_BYTES = 2**16

log = logging.getLogger("sc2agent.template")


def main() -> None:
    role, requests = sys.argv[1], socket.socket(fileno=int(sys.argv[2]))
    _show_as(["sc2academy", "template", f"of-{role}s"])
    limit_threads(1)  # For numpy. A copy sets its own number before TensorFlow reads it.
    reuse_freed_memory()
    exit_with_launcher()  # Its thread holds no lock.
    {"server": _load_server, "actor": _load_actor}[role]()
    _fork_on_request(f"sc2agent.{role}", requests)


def _load_server() -> None:
    with importing_for_good():
        import_module("sc2agent.server.serve")
        import_module("sc2agent.rl.optimizers").warm_up_optimizers()


def _load_actor() -> None:
    """For `compact` in the simulator. This compiles any kernel that the cache doesn't have."""
    with importing_for_good():
        from sc2agent.games import warm_up
        from sc2agent.settings import GameSpec
    hide_unused_libraries()
    logging.getLogger("sc2sim").setLevel(logging.INFO)  # The launcher reads whether it compiles.
    warm_up(GameSpec.model_validate({"map": "MoveToBeacon"}))  # All maps share their kernels.
    log.info(SIMULATOR_IS_READY)
    load_tensorflow("compact")
    with importing_for_good():
        import_module("sc2agent.actor.worker")
        from sc2agent.actor.warm_up import warm_up_actor
    warm_up_actor(taught_maps=())


def _fork_on_request(module: str, requests: socket.socket) -> None:
    """A request has a copy's arguments, its log, and the socket for news of it."""
    copies: dict[BaseProcess, socket.socket] = {}
    while True:
        if requests in wait([requests, *(copy.sentinel for copy in copies)]):
            message, (output, news_file), *_ = socket.recv_fds(requests, _MOST_REQUEST_BYTES, 2)
            news = socket.socket(fileno=news_file)
            copy: BaseProcess = multiprocessing.get_context("fork").Process(
                target=_become, args=(module, json.loads(message), output, news)
            )
            copy.start()
            copies[copy] = news
            os.close(output)
        for copy in [each for each in copies if each.exitcode is not None]:
            with copies.pop(copy) as news, suppress(OSError):  # Nobody listens any more.
                news.send(json.dumps({"exit_code": copy.exitcode}).encode())
            copy.close()


def _become(module: str, arguments: Sequence[str], output: int, news: socket.socket) -> None:
    os.setsid()
    for stream in (sys.stdout, sys.stderr):
        os.dup2(output, stream.fileno())
    news.send(json.dumps({"pid": os.getpid()}).encode())  # Fails if it is no longer wanted.
    _show_as(command_for(module, arguments))
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__")


def _show_as(command: Sequence[str]) -> None:
    """Changes the command line that `ps` shows, as far as there is room in the old one."""
    with suppress(OSError):  # Only Linux has this file. proc(5) lists its fields.
        fields = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()
        start, end = map(int, fields[45:47])  # arg_start and arg_end.
        if size := end - start:
            words = b"\0".join(map(os.fsencode, command))
            ctypes.memmove(start, words[: size - 1].ljust(size, b"\0"), size)


if __name__ == "__main__":
    run_program(main)
