"""Acting with a network. `compact` does that without TensorFlow."""

from sc2agent.inference.compact import CompactInference
from sc2agent.inference.policy import Inference, Policy
from sc2agent.runtime import set_tensorflow_options
from sc2agent.settings import NetworkSpec

__all__ = ["Inference", "Policy", "make_inference"]


def make_inference(spec: NetworkSpec) -> Inference:
    """Its weights are still to be loaded."""
    if spec.network == "compact":
        return CompactInference(spec)
    set_tensorflow_options(spec.network)
    from sc2agent.inference.graph import GraphInference  # Loads TensorFlow.
    from sc2agent.networks import build_network

    return GraphInference(build_network(spec))
