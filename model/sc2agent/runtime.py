"""Sets a process up: its threads, its allocator, TensorFlow, its log and its exit.

Imports nothing heavy, since most of this only counts if it is done first.
"""

import ctypes
import gc
import logging
import os
import platform
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

from sc2agent import logs
from sc2agent.errors import AcademyError
from sc2agent.plugins import blaming_users_code

THREAD_VARIABLES = (
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
    "OMP_NUM_THREADS",
    "NUMBA_NUM_THREADS",
)
# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def limit_threads(threads: int) -> None:
    """Libraries size their pools for the whole machine, even in a container that has one CPU."""
    for variable in THREAD_VARIABLES:
        os.environ[variable] = str(threads)
    limit_blas()


def limit_blas() -> None:
    """Our matrices in numpy are small, and further threads would spin while they wait for more."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


def reuse_freed_memory() -> None:
    """Keeps each update's buffers for the next one, in one pool. Call before any thread starts.

    By default they go back to the kernel, and faulting them in again costs more than the
    optimiser's step. A pool per thread would make a process's size grow with the machine's.
    """
    if platform.libc_ver()[0] == "glibc":
        glibc = ctypes.CDLL(None)
        glibc.mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)
        glibc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        glibc.mallopt(_M_ARENA_MAX, 1)


def set_tensorflow_options(network: str) -> None:
    """Call before TensorFlow's first import. The user's own values win."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    if network == "compact":  # oneDNN is no faster on it, and compiles for each new shape.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")


def hide_unused_libraries() -> None:
    """Keras loads these if it can, which takes seconds. Not where a user's code may want them."""
    sys.modules.update(dict.fromkeys(("scipy", "matplotlib", "pandas")))  # type: ignore[arg-type]


@contextmanager
def importing_for_good() -> Iterator[None]:
    """What imports make all stays. Collecting would find nothing, and unshare a fork's pages."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def load_tensorflow(network: str, *, eager: bool = False) -> None:
    set_tensorflow_options(network)
    with importing_for_good():
        tensorflow = import_module("tensorflow")
    if eager:
        tensorflow.config.run_functions_eagerly(True)


def skip_graph_optimizer(network: str) -> None:
    """It takes half a second over `compact`'s gradient, and leaves that no faster."""
    if network == "compact":
        optimizer = import_module("tensorflow").config.optimizer
        optimizer.set_experimental_options({"disable_meta_optimizer": True})


def run_program(main: Callable[[], None]) -> NoReturn:
    """Exits with 0 if `main` returns, 2 on bad input, which no restart will mend, and else 1."""
    logs.set_up()
    code = 0
    try:
        with blaming_users_code():
            main()
    except KeyboardInterrupt:
        logging.getLogger("sc2agent").info("Stopped.")
    except AcademyError as error:
        logs.last_words(str(error))
        code = error.exit_code
    except Exception:
        logs.last_words(f"Crashed.\n{traceback.format_exc().rstrip()}")
        code = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)  # Unloading TensorFlow takes a second, which the next stage would wait for.
