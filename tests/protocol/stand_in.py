"""Ways to talk to the stand-in, and to make it misbehave."""

import shlex
import subprocess
import sys
from contextlib import suppress

import psutil

from sc2sim import installation


def sc2sim(*arguments, **options):
    command = [sys.executable, "-m", "sc2sim", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def executable_of(folder):
    return next(path for path in (folder / "Versions").rglob("SC2*") if path.is_file())


def install_with_prelude(folder, prelude):
    """An installation whose game first runs some Python, where `launch` counts from 0."""
    installation.install(folder)
    program = folder / "game.py"
    program.write_text(
        "import os, pathlib, sys\n"
        f"with open({str(folder / 'launches')!r}, 'ab', buffering=0) as tally:\n"
        "    tally.write(b'.')\n"
        "    launch = tally.tell() - 1\n"
        f"{prelude}\n"
        "from sc2sim.api.__main__ import main\n"
        "main()\n"
    )
    command = shlex.join([sys.executable, str(program)])
    executable_of(folder).write_text(f'#!/bin/sh\nexec {command} "$@"\n')


def launches_in(folder):
    return (folder / "launches").stat().st_size


def games_under(pid=None):
    """The game processes that descend from a process, oldest first."""
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            if "-dataDir" in child.cmdline():
                found.append(child)
    return sorted(found, key=lambda game: game.pid)
