"""One process that a launcher has started."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress

import psutil

from sc2agent.plugins import PATH_VARIABLE
from sc2agent.timeouts import scaled

LOG_BYTES = 64 * 1024
FROZEN_SECONDS = scaled(30)  # A process that is stopped for longer is replaced.
# Each update of the paper's networks allocates a gigabyte, which small pages are slow to map.
_HUGE_PAGES = "glibc.malloc.hugetlb=1"


class Process(ABC):
    """Runs in a session of its own.

    So the terminal's Ctrl-C reaches only the launcher, which then stops things in order, and the
    process can be ended together with any game that it has started.
    """

    def __init__(self) -> None:
        self.started = self._last_awake = time.monotonic()
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115 - closed by `end`
        self._printed = ""

    @property
    @abstractmethod
    def pid(self) -> int | None:
        """None until it has started."""

    @property
    @abstractmethod
    def exit_code(self) -> int | None:
        """None while it runs, and negative if a signal ended it."""

    @abstractmethod
    def ask_to_stop(self) -> None: ...

    @abstractmethod
    def wait(self, seconds: float) -> bool:
        """Whether it exits in that time."""

    def seconds_frozen(self) -> float:
        """How long every look has found it stopped by a signal."""
        with suppress(psutil.Error):
            if not self.pid or psutil.Process(self.pid).status() != psutil.STATUS_STOPPED:
                self._last_awake = time.monotonic()
        return time.monotonic() - self._last_awake

    def printed(self) -> str:
        """The end of what it has printed so far."""
        if not self._log.closed:
            file = self._log.fileno()
            start = max(0, os.fstat(file).st_size - LOG_BYTES)
            self._printed = os.pread(file, LOG_BYTES, start).decode(errors="replace")
        return self._printed

    def end(self) -> str:
        """Kills whatever is left of it, and returns the end of what it printed."""
        self._kill()
        with self._log:
            return self.printed()

    @abstractmethod
    def _kill(self) -> None:
        """Kills its whole session, and waits until it is dead."""


class Child(Process):
    """Runs a module in a new interpreter, which inherits the open `files`."""

    def __init__(self, module: str, arguments: Sequence[str], files: Sequence[int] = ()) -> None:
        super().__init__()
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        self._process = subprocess.Popen(
            command_for(module, arguments),
            stdin=subprocess.PIPE,  # Never written. It closes when the launcher dies.
            stdout=self._log,
            stderr=subprocess.STDOUT,
            env={"GLIBC_TUNABLES": _HUGE_PAGES, **os.environ, PATH_VARIABLE: path},
            pass_fds=files,
            start_new_session=True,
        )

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def wait(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(0, seconds))
        return self.exit_code is not None

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.communicate()


def command_for(module: str, arguments: Sequence[str]) -> list[str]:
    """With -P, a file in the user's folder can't shadow one of our modules."""
    return [sys.executable, "-P", "-m", module, *arguments]


def exit_with_launcher() -> None:
    """For a child with nothing to save: ends it as soon as the launcher is gone."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def last_lines(log: str, count: int = 12) -> str:
    return "".join(f"\n  {line}" for line in log.strip().splitlines()[-count:])


def last_message(log: str) -> str:
    """The last line that is not indented, with those that continue it."""
    lines = log.strip().splitlines()
    starts = [number for number, line in enumerate(lines) if line[:1].strip()]
    return last_lines(log, len(lines) - max(starts, default=0))


def fate(exit_code: int) -> str:
    if exit_code >= 0:
        return f"exited with code {exit_code}"
    return f"was killed by signal {-exit_code}"
