"""Shortens an actor's start, which is most of what a simple map takes to learn."""

import gc
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from llvmlite import binding as llvm

from sc2agent.settings import StageSettings
from sc2agent.tensorflow_options import set_tensorflow_options
from sc2sim.jit.cache import cache_root


def hide_scipy() -> None:
    """Only pysc2 needs it, but Keras loads most of it if it can: over a second, and 60 MB."""
    sys.modules["scipy"] = None  # type: ignore[assignment]


@contextmanager
def tensorflow_loaded(settings: StageSettings, *, eager: bool = False) -> Iterator[None]:
    """Within this, XLA keeps what it compiles on disk for the next actor."""
    set_tensorflow_options(settings.network)
    gc.disable()  # What the import makes all stays, so collecting would find nothing.
    tensorflow = import_module("tensorflow")
    gc.freeze()
    gc.enable()
    if eager:
        tensorflow.config.run_functions_eagerly(True)
    folder = _graph_folder(tensorflow.__version__)
    if _is_writable(folder):  # XLA would fail, rather than go without.
        quoted = json.dumps(str(folder), ensure_ascii=False)
        os.environ.setdefault("TF_XLA_FLAGS", f"--tf_xla_persistent_cache_directory={quoted}")
    try:
        yield
    except tensorflow.errors.OpError:
        # The cause may be a file that a power cut left short, which would stop each successor too.
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _graph_folder(version: str) -> Path:
    """XLA's own key is the graph alone, but its machine code fits one version and one CPU."""
    cpu = (llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())
    digest = hashlib.sha256(repr((version, cpu, os.environ.get("XLA_FLAGS"))).encode())
    return cache_root() / f"xla-{digest.hexdigest()[:16]}"


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)
