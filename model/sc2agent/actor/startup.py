"""Shortens an actor's start, which is most of what a simple map takes to learn."""

import gc
import sys
from importlib import import_module

from sc2agent.tensorflow_options import set_tensorflow_options


def hide_unused_libraries() -> None:
    """Keras loads these if it can, which takes seconds. An actor in the simulator uses neither."""
    sys.modules.update(dict.fromkeys(("scipy", "matplotlib")))  # type: ignore[arg-type]


def load_tensorflow(network: str, *, eager: bool = False) -> None:
    set_tensorflow_options(network)
    gc.disable()  # What the import makes all stays, so collecting would find nothing.
    tensorflow = import_module("tensorflow")
    gc.freeze()
    gc.enable()
    if eager:
        tensorflow.config.run_functions_eagerly(True)
