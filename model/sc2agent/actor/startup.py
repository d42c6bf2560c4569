"""Shortens an actor's start, which is most of what a simple map takes to learn."""

import gc
import sys
from importlib import import_module

from sc2agent.tensorflow_options import set_tensorflow_options


def hide_scipy() -> None:
    """Only pysc2 needs it, but Keras loads most of it if it can: over a second, and 60 MB."""
    sys.modules["scipy"] = None  # type: ignore[assignment]


def load_tensorflow(network: str, *, eager: bool = False) -> None:
    set_tensorflow_options(network)
    gc.disable()  # What the import makes all stays, so collecting would find nothing.
    tensorflow = import_module("tensorflow")
    gc.freeze()
    gc.enable()
    if eager:
        tensorflow.config.run_functions_eagerly(True)
