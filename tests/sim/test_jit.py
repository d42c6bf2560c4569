import os
import subprocess
import sys
import types
from collections import namedtuple

import numpy as np
import pytest
from filelock import FileLock
from numba.core import event

from sc2sim.jit import cache, kernel
from sc2sim.jit.fingerprint import fingerprint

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


def module_with(source, **values):
    module = types.ModuleType(__name__)
    vars(module).update(values, np=np, kernel=kernel, namedtuple=namedtuple)
    exec(source, vars(module))
    return module


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        ("", "{}"),
        ("X = {}", "X"),
        ("X = np.full(5000, 0); X[2500] = {}", "X[2500]"),
        ("X = np.zeros(1, [('a', 'i4'), ('b', 'f4', {})])", "X[0].b[0]"),
        ("X = (0, ({},))", "X[1][0]"),
        ("X = namedtuple('X', 'a', defaults=[{}])", "X().a"),
        ("X = np.dtype('i{}').type", "X(300)"),
        ("import enum; X = enum.IntEnum('X', dict(a={}))", "X.a"),
        ("other.X = {}", "other.X"),
        ("other.X = {}", "getattr(other, 'X')"),
        ("other.X = {}", "sum([other.X for _ in range(2)])"),
        ("other.inner = other; other.X = {}", "other.inner.X"),
        ("other.X = kernel(lambda: Y); Y = {}", "other.X()"),
        ("X = (lambda y: kernel(lambda: y))({})", "X()"),
        ("import numba; X = numba.njit(lambda y={}: y)", "X()"),
    ],
)
def test_the_key_sees_each_value_that_a_kernel_reads_and_no_other(definition, use):
    def key(number, unread=0):
        source = f"UNREAD = {unread}\n" * (1 + unread) + f"{definition}\ndef f(): return {use}"
        return fingerprint(module_with(source.format(number), other=module_with("")).f, {})

    assert key(1) == key(1, unread=1) != key(2)


def test_a_key_does_not_depend_on_which_kernel_was_called_first():
    module, known = module_with("def f(x): return x.g\ndef g(x): return f(x)"), {}
    fingerprint(module.f, known)
    assert fingerprint(module.g, known) == fingerprint(module.g, {})


def test_a_constant_from_a_table_in_another_package_is_noticed(toy):
    (toy / "theirs").mkdir()
    (toy / "theirs/__init__.py").write_text("import json; SIZE = json.load(open('size.json'))")
    (toy / "toy/callee.py").write_text(CALLEE.format("__import__('theirs').SIZE"))
    for size, outcome in [(1, "2 compiled"), (5, "10 compiled"), (1, "2 loaded")]:
        (toy / "size.json").write_text(str(size))
        assert run(toy) == [outcome]


def test_an_edit_after_the_import_does_not_store_old_code_under_the_new_key(toy):
    edit = f"open('toy/callee.py', 'w').write({CALLEE.format(5)!r})"
    (toy / "toy/caller.py").write_text(f"{CALLER}\n{edit}")
    assert run(toy) + run(toy) == ["2 compiled", "10 compiled"]


def test_code_is_not_stored_if_a_constant_has_changed_since_its_key_was_taken(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("SC2SIM_CACHE", str(tmp_path))
    source, other = "f = kernel(lambda x: x + other.X)", module_with("X = 1")
    first = module_with(source, other=other)
    assert first.f(0) == 1
    other.X = 2
    assert first.f(0.5) == 2.5
    assert module_with(source, other=module_with("X = 1")).f(0.5) == 1.5


def test_an_argument_whose_fields_have_changed_places_is_noticed(toy):
    caller = """
from collections import namedtuple
from sc2sim.jit import kernel
Pair = namedtuple("Pair", "{}")
first = kernel(lambda pair: pair.a)
twice = lambda _: first(Pair(a=1, b=2))
"""
    for fields in ("a b", "b a"):
        (toy / "toy/caller.py").write_text(caller.format(fields))
        assert run(toy) == ["1 compiled"]


def test_a_module_is_refused_as_an_argument():
    source = "g = kernel(lambda given: given.X); f = kernel(lambda: g(other))"
    with pytest.raises(TypeError, match="can't be given a module"):
        module_with(source, other=module_with("X = 1")).f()
