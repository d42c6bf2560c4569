"""The policy and value networks. Importing this loads TensorFlow."""

import random
import threading

import keras

from sc2agent.networks.compact.network import CompactNetwork
from sc2agent.networks.network import Network
from sc2agent.networks.paper import PaperNetwork
from sc2agent.networks.plugin import Body, PluginNetwork
from sc2agent.settings import NetworkSpec

__all__ = ["Body", "Network", "build_network"]

_KINDS: dict[str, type[Network]] = {
    "compact": CompactNetwork,
    "paper": PaperNetwork,
    "plug-in": PluginNetwork,
}

# Exported files name their class by this package and its own name, so neither may change.
for _kind in _KINDS.values():
    keras.saving.register_keras_serializable("sc2agent")(_kind)

_SEEDING = threading.Lock()


def build_network(spec: NetworkSpec, seed: int = 0) -> Network:
    """A network with fresh weights, which depend on the seed alone. It reseeds nothing."""
    with _SEEDING:  # Keras' initialisers draw their seeds from Python's own generator.
        callers_state = random.getstate()
        random.seed(seed)
        try:
            network = _KINDS[spec.network_kind](spec)
            network.create_weights()
        finally:
            random.setstate(callers_state)
    return network
