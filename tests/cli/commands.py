"""The `sc2academy` command as a user's shell runs it."""

import io
import json
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from unittest.mock import patch

import psutil

from sc2academy.cli import main

COMMAND = [sys.executable, "-m", "sc2academy"]


def sc2academy(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options
    )


def in_process(*arguments):
    """The same as `sc2academy`, without the second that a new process takes."""
    output, errors, code = io.StringIO(), io.StringIO(), 0
    with (
        patch("sys.argv", ["sc2academy", *map(str, arguments)]),
        patch("logging.root.handlers", []),  # Then warnings go to standard error.
        redirect_stdout(output),
        redirect_stderr(errors),
    ):
        try:
            main()
        except SystemExit as exit:
            code = exit.code
    return subprocess.CompletedProcess(arguments, code, output.getvalue(), errors.getvalue())


def json_of(*arguments):
    result = sc2academy(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


class Training:
    """A `train` in the background, in a process group of its own as a shell would start it."""

    def __init__(self, process, log):
        self.process, self._log = process, log
        self.seen = set()
        self.crashes_wanted = 0

    @property
    def output(self):
        return self._log.read_text()

    def children(self, role=None):
        """The live servers and actors, or those of one role. `seen` gains all descendants."""
        roles = [role] if role else ["server", "actor"]
        assert self.process.poll() is None, self.output
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            self.seen.add(child)
            with suppress(psutil.Error):
                if {f"sc2agent.{role}" for role in roles} & set(child.cmdline()):
                    found.append(child)
        return found

    def survivors(self):
        return [child for child in self.seen if is_alive(child)]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def training(curriculum, out, *options):
    log = curriculum.with_suffix(".log")
    command = [*COMMAND, "train", str(curriculum), "--out", str(out), *options]
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True)
    running = Training(process, log)
    try:
        yield running
        # Tests kill and freeze. A process that crashes by itself is a bug, which restarts hide.
        crashes = running.output.count("which exited with code")
        assert crashes == running.crashes_wanted, running.output
    finally:
        if process.poll() is None:
            running.children()
        process.kill()
        process.wait()
        for child in running.survivors():
            child.kill()
