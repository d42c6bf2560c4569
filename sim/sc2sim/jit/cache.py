"""Compiled kernels on disk, outside the package and keyed on all that went into them."""

import hashlib
import logging
import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from filelock import FileLock, Timeout
from numba.core import caching
from numba.core.registry import CPUDispatcher
from platformdirs import user_cache_path

from sc2sim.jit.fingerprint import Reading, field_names, fingerprint

HEARTBEAT_SECONDS = 1.0
FROZEN_SECONDS = 30.0  # A compiling process that gives no heartbeat for so long is not waited for.

_OWN_SOURCE = [file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))]
#: Each function as this process first met it. A callee is compiled once, for all its callers.
_FIRST_SEEN: dict[FunctionType, Reading] = {}

log = logging.getLogger(__name__)


def cache_root() -> Path:
    """`$SC2SIM_CACHE`, or else the user's cache folder."""
    return Path(os.environ.get("SC2SIM_CACHE") or user_cache_path("sc2sim"))


def _folder_for(function: Any, known: dict[FunctionType, Reading]) -> Path:
    """numba's own key is the kernel's file alone, which misses edits to callees and constants."""
    toolchain = (numba.__version__, np.__version__, numba.config.BOUNDSCHECK, _OWN_SOURCE)
    digest = hashlib.sha256(repr((toolchain, fingerprint(function, known))).encode())
    return cache_root() / f"{function.__module__}-{digest.hexdigest()[:16]}"


class _Locator(caching._CacheLocator):
    """Unlike numba's locators, it accepts a read-only folder and ignores where the source lies."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = _folder_for(function, _FIRST_SEEN)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return ""  # Each kernel has a folder of its own.


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _CheckedFiles(caching.IndexDataCacheFile):
    """numba's index and data files, each behind a checksum. A damaged one counts as missing.

    Damaged machine code may well load, and then crash or compute something else.
    """

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (key, field_names(key[0]), data))

    def load(self, key: Any) -> Any:
        # A rebuilt index gives out the names of data files anew.
        stored_key, fields, data = super().load(key) or (None, None, None)
        return data if (stored_key, fields) == (key, field_names(key[0])) else None

    def _load_index(self) -> Any:
        return self._load_data(self._index_name) or {}

    def _save_index(self, overloads: Any) -> None:
        self._save_data(self._index_name, overloads)

    def _load_data(self, name: str) -> Any:
        with suppress(OSError, ImportError, AttributeError):  # An argument's class may have moved.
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
        self._function = function
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def holds(self, signature: Any, context: Any) -> bool:
        return self._cache_file.load(self._index_key(signature, context.codegen())) is not None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if _folder_for(self._function, {}).name != Path(self.cache_path).name:
            name = self._function.__qualname__
            log.warning("%s is not cached, since the program has changed a value it reads.", name)
            return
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
