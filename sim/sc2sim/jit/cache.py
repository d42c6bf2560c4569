"""Compiled kernels on disk, outside the package and keyed on all the source that went in."""

import ast
import functools
import hashlib
import logging
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

import numba
import numpy as np
from filelock import FileLock, Timeout
from numba.core import caching
from numba.core.registry import CPUDispatcher
from platformdirs import user_cache_path

HEARTBEAT_SECONDS = 1.0
FROZEN_SECONDS = 30.0  # A compiling process that gives no heartbeat for so long is not waited for.

log = logging.getLogger(__name__)


def cache_root() -> Path:
    """`$SC2SIM_CACHE`, or else the user's cache folder."""
    return Path(os.environ.get("SC2SIM_CACHE") or user_cache_path("sc2sim"))


def _sources(module: str) -> dict[str, bytes]:
    """A module and all that it imports from its own package or this one, with their tables.

    numba's own key is the kernel's file alone, which misses edits to callees and constants.
    """
    packages = {module.partition(".")[0], "sc2sim"}
    sources: dict[str, bytes] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        if name not in sources and name.partition(".")[0] in packages and (file := _file_of(name)):
            sources[name], imported = _read_module(name, file)
            sources |= {table.name: table.read_bytes() for table in file.parent.glob("*.csv")}
            pending += imported
    return sources


@functools.cache
def _file_of(module: str) -> Path | None:
    """Looks on disk, so that the key doesn't depend on which modules a process has loaded."""
    top, *parts = module.split(".")
    if not parts:
        file = getattr(sys.modules.get(top), "__file__", None)
        return Path(file) if file else None
    stems = [Path(folder, *parts) for folder in getattr(sys.modules.get(top), "__path__", ())]
    files = (file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")))
    # Some file systems ignore case, and would take the class `Batch` for the module `batch`.
    return next((f for f in files if f.is_file() and f in f.parent.iterdir()), None)


@functools.cache
def _read_module(module: str, file: Path) -> tuple[bytes, list[str]]:
    """Its source, and the full names of all that it imports. Not each of those is a module."""
    source, imported = file.read_bytes(), []
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    pending: list[ast.AST] = [ast.parse(source)]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):  # `import a.b` gives access to `a` too.
            for parts in (alias.name.split(".") for alias in node.names):
                imported += [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            imported += [parent, *(f"{parent}.{alias.name}" for alias in node.names)]
        elif not isinstance(node, ast.expr):
            pending += ast.iter_child_nodes(node)
    return source, imported


def _folder_for(module: str) -> Path:
    toolchain = (numba.__version__, np.__version__, numba.config.BOUNDSCHECK)
    digest = hashlib.sha256(repr((toolchain, sorted(_sources(module).items()))).encode())
    return cache_root() / f"{module}-{digest.hexdigest()[:16]}"


class _Locator(caching._CacheLocator):
    """Unlike numba's locators, it accepts a read-only folder and ignores where the source lies."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = _folder_for(function.__module__)
        self._line = function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return str(self._line)


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _CheckedFiles(caching.IndexDataCacheFile):
    """numba's index and data files, each behind a checksum. A damaged one counts as missing.

    Damaged machine code may well load, and then crash or compute something else.
    """

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (key, data))

    def load(self, key: Any) -> Any:
        # A rebuilt index gives out the names of data files anew.
        stored_key, data = super().load(key) or (None, None)
        return data if stored_key == key else None

    def _load_index(self) -> Any:
        return self._load_data(self._index_name) or {}

    def _save_index(self, overloads: Any) -> None:
        self._save_data(self._index_name, overloads)

    def _load_data(self, name: str) -> Any:
        with suppress(OSError):
            content = Path(self._data_path(name)).read_bytes()
            checksum, pickled = content[:32], content[32:]
            if hashlib.sha256(pickled).digest() == checksum:
                return pickle.loads(pickled)
        return None

    def _save_data(self, name: str, data: Any) -> None:
        pickled = self._dump(data)
        with self._open_for_write(self._data_path(name)) as file:
            file.write(hashlib.sha256(pickled).digest() + pickled)


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl
    _has_warned = False

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def holds(self, signature: Any, context: Any) -> bool:
        return self._cache_file.load(self._index_key(signature, context.codegen())) is not None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            if not _Cache._has_warned:
                log.warning(
                    "Can't write the simulator's cache in %s (%s), so each process compiles for "
                    "itself. Set SC2SIM_CACHE to a folder that can be written.",
                    cache_root(),
                    error.strerror,
                )
            _Cache._has_warned = True


class CachedDispatcher(CPUDispatcher):
    """Of several processes that start at once, one compiles and the others load its work."""

    def __init__(self, function: Callable[..., Any], targetoptions: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=targetoptions)
        self._cache = _Cache(function)

    def compile(self, signature: Any) -> Any:
        with ExitStack() as held:
            if not self._cache.holds(signature, self.targetctx):
                log.info("Compiling %s.%s", self.py_func.__module__, self.py_func.__qualname__)
                with suppress(OSError):  # A read-only cache has no writer to wait for.
                    held.enter_context(_compile_lock(Path(self._cache.cache_path)))
            return super().compile(signature)


@contextmanager
def _compile_lock(folder: Path) -> Iterator[None]:
    """Waits for a process that compiles into the folder, unless it is frozen, as by Ctrl-Z."""
    lock, heartbeat, done = FileLock(folder / "lock"), folder / "heartbeat", threading.Event()
    while not lock.is_locked:
        try:
            lock.acquire(timeout=2 * HEARTBEAT_SECONDS)
        except Timeout:
            if time.time() - heartbeat.stat().st_mtime > FROZEN_SECONDS:
                break

    def beat() -> None:
        with suppress(OSError):
            heartbeat.touch()
            while not done.wait(HEARTBEAT_SECONDS):
                heartbeat.touch()

    if lock.is_locked:
        threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        lock.release()
