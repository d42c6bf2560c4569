"""A launcher's end of a template: a process that has loaded a program, and forks copies of it.

A copy starts in milliseconds, and is as fresh as a new process, since the template never trains.
"""

import json
import os
import signal
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import psutil

from sc2academy.processes.child import FROZEN_SECONDS, Child, Process

Role = Literal["server", "actor"]

CAN_FORK = sys.platform == "linux"  # The system libraries of macOS don't survive a fork.
SIMULATOR_IS_READY = "The simulator is ready."  # Logged by the actors' template.
_ROOM_FOR_ARGUMENTS = " " * 1024  # A copy writes its own over these, for `ps` to show.
_POLL_SECONDS = 0.005


class Template:
    def __init__(self, role: Role) -> None:
        self._role = role
        self._running: tuple[Child, socket.socket] | None = None

    def start(self) -> Child:
        """Its process, which is a new one if there was none, or that has died or is frozen."""
        return self._ensure_running()[0]

    def fork(self, arguments: Sequence[str]) -> Process:
        """Like `python -m sc2agent.ROLE ARGUMENTS`. Doesn't wait for the template to load."""
        return Fork(*self._ensure_running(), arguments)

    def close(self) -> None:
        if self._running:
            (child, requests), self._running = self._running, None
            child.end()
            requests.close()

    def _ensure_running(self) -> tuple[Child, socket.socket]:
        if self._running:
            child = self._running[0]
            if child.exit_code is None and child.seconds_frozen() <= FROZEN_SECONDS:
                return self._running
            self.close()
        ours, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        with theirs:
            arguments = [self._role, str(theirs.fileno()), _ROOM_FOR_ARGUMENTS]
            self._running = Child("sc2academy.processes.forker", arguments, [theirs.fileno()]), ours
        return self._running


class Fork(Process):
    """A copy. Its id arrives on a socket when it starts, and its exit code when it has ended.

    Only the template can tell that code, so a copy shares the fate of one that dies or is frozen.
    """

    def __init__(self, template: Child, requests: socket.socket, arguments: Sequence[str]) -> None:
        super().__init__()
        self._template = template
        self._told: dict[str, int] = {}
        self._news, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        self._news.setblocking(False)
        with theirs, suppress(OSError):  # `exit_code` will tell of a dead template.
            files = [self._log.fileno(), theirs.fileno()]
            socket.send_fds(requests, [json.dumps(arguments).encode()], files)

    @property
    def pid(self) -> int | None:
        return self._hear().get("pid")

    @property
    def exit_code(self) -> int | None:
        templates = self._template.exit_code
        return self._hear().get("exit_code", templates)

    def seconds_frozen(self) -> float:
        return max(super().seconds_frozen(), self._template.seconds_frozen())

    def printed(self) -> str:
        """If it never started, its template's log may say why."""
        return super().printed() if self.pid else self._template.printed()

    def ask_to_stop(self) -> None:
        if self.pid is None:
            self._kill()
        elif self.exit_code is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGTERM)

    def wait(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self.exit_code is None and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        return self.exit_code is not None

    def end(self) -> str:
        with self._news:
            return super().end()

    def _kill(self) -> None:
        self._news.shutdown(socket.SHUT_RD)  # One that has not told its id yet now never starts.
        if self.pid:
            with suppress(ProcessLookupError, PermissionError, psutil.Error):
                os.killpg(self.pid, signal.SIGKILL)
                while psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE:
                    time.sleep(_POLL_SECONDS)
        self._told.setdefault("exit_code", -signal.SIGKILL if self.pid else -signal.SIGTERM)

    def _hear(self) -> dict[str, int]:
        with suppress(OSError):  # There is no more news.
            while news := self._news.recv(256):
                self._told |= json.loads(news)
        return self._told
