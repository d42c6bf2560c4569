import os
import subprocess
import sys
import types

import pytest
from filelock import FileLock
from numba.core import event

from sc2sim.jit import cache, kernel

CALLER = """
from sc2sim.jit import kernel
from toy.callee import step

@kernel
def twice(value):
    return step(step(value))
"""
CALLEE = """
from enum import IntEnum
from sc2sim.jit import kernel

class Size(IntEnum):
    step = {}

@kernel
def step(value):
    return value + Size.step
"""
REPORT = """
from numba.core import event
from toy.caller import twice
with event.install_recorder("numba:compile") as compiles:
    print(twice(0), "compiled" if compiles.buffer else "loaded")
"""


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/caller.py").write_text(CALLER)
    (tmp_path / "toy/callee.py").write_text(CALLEE.format(1))
    return tmp_path


def run(folder, processes=1, **environment):
    environment = os.environ | {"SC2SIM_CACHE": str(folder / "cache"), **environment}
    command = [sys.executable, "-B", "-c", REPORT]
    started = [
        subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)
        for _ in range(processes)
    ]
    return sorted(process.communicate()[0].strip() for process in started)


def test_one_of_several_processes_compiles_and_an_edited_callee_is_noticed(toy):
    assert run(toy, processes=3) == ["2 compiled", "2 loaded", "2 loaded"]
    (toy / "toy/callee.py").write_text(CALLEE.format(5))
    assert run(toy) == ["10 compiled"]
    assert run(toy, NUMBA_BOUNDSCHECK="1") == ["10 compiled"]


def test_a_cache_works_moved_and_read_only_and_is_never_in_the_package(toy, tmp_path_factory):
    assert run(toy) == ["2 compiled"]
    moved = toy.rename(tmp_path_factory.mktemp("moved") / "image")
    for lock in moved.rglob("lock"):
        lock.unlink()
    for folder in (moved / "cache").iterdir():
        (folder / "lock").mkdir()  # No lock can be taken, even by root, whom modes don't stop.
        folder.chmod(0o555)
    assert run(moved) == ["2 loaded"]
    assert sorted(path.name for path in (moved / "toy").iterdir()) == ["callee.py", "caller.py"]


def add_one(value):
    return value + 1


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Calls a kernel as a new process would, and tells whether it had to be compiled."""
    monkeypatch.setenv("SC2SIM_CACHE", str(tmp_path))

    def compiles():
        with event.install_recorder("numba:compile") as recorded:
            assert kernel(add_one)(1) == 2
        return bool(recorded.buffer)

    return compiles


def with_a_flipped_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("files", ["*.nbc", "*.nbi"])
@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-9], lambda _: b"rot" * 99, with_a_flipped_bit]
)
def test_a_damaged_cache_is_rebuilt(compiles, tmp_path, files, damage):
    assert compiles()
    [file] = tmp_path.rglob(files)
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_frozen_process_that_holds_the_lock_is_not_waited_for(compiles, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "HEARTBEAT_SECONDS", 0.01)
    assert compiles()
    [folder] = tmp_path.iterdir()
    next(folder.glob("*.nbc")).unlink()
    os.utime(folder / "heartbeat", (0, 0))
    with FileLock(folder / "lock"):
        assert [compiles(), compiles()] == [True, False]


def test_kernels_run_where_no_cache_can_be_written_and_say_so_once(compiles, monkeypatch, caplog):
    monkeypatch.setenv("SC2SIM_CACHE", f"{__file__}/cache")
    monkeypatch.setattr(cache._Cache, "_has_warned", False)
    assert [compiles(), compiles()] == [True, True]
    assert caplog.text.count("Can't write the simulator's cache") == 1


@pytest.mark.parametrize(
    "statement",
    [
        "import {0}.callee",
        "import os, {0}.callee as other",
        "from . import callee",
        "from .callee import step",
        "from {0} import \\\n    callee",
        "try:\n    from {0}.callee import *\nexcept ImportError:\n    pass",
        "def later():\n    from {0}.callee import step",
    ],
)
def test_the_key_sees_every_form_of_import(toy, monkeypatch, statement):
    package = types.ModuleType(toy.name)
    package.__path__ = [str(toy / "toy")]
    monkeypatch.setitem(sys.modules, toy.name, package)
    (toy / "toy/caller.py").write_text(statement.format(toy.name))
    assert cache._sources(f"{toy.name}.caller")[f"{toy.name}.callee"] == CALLEE.format(1).encode()
