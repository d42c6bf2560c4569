"""What TensorFlow reads from the environment as it loads. The user's own values win."""

import os


def set_tensorflow_options(network: str) -> None:
    """Call before the first import of `sc2agent.networks`."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    if network == "compact":  # oneDNN is no faster on it, and compiles for each new shape.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
