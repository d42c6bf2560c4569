"""A checkpoint's network in Keras' own format."""

import tempfile
from pathlib import Path

from sc2agent.checkpoints import Checkpoint
from sc2agent.checkpoints.migration import upgraded
from sc2agent.runtime import set_tensorflow_options


def as_keras_file(checkpoint: Checkpoint) -> bytes:
    """What `keras.saving.load_model` reads, once `sc2agent.networks` has been imported.

    The model calls only the functions that the checkpoint may.
    """
    spec, functions = checkpoint.manifest.network.spec(), checkpoint.manifest.playable_functions
    set_tensorflow_options(spec.network)
    from sc2agent.networks import build_network  # Loads TensorFlow.
    from sc2agent.networks.weights import Weights

    network = build_network(spec)
    Weights(network).load_dict(upgraded(checkpoint.weights))
    network.functions = None if functions is None else tuple(sorted({0, *functions}))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.keras")
        network.save(path)
        return path.read_bytes()
