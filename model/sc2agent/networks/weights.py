"""A network's weights by name, as checkpoints hold them, and flat, as they travel."""

from collections.abc import Mapping, Sequence

import tensorflow as tf

from sc2agent.checkpoints import Layout, Vector
from sc2agent.checkpoints.layout import CRITIC
from sc2agent.checkpoints.migration import check_fit
from sc2agent.networks.network import Network


class Weights:
    def __init__(self, network: Network) -> None:
        of_critic = {id(weight) for weight in network.critic.weights} if network.critic else set()
        # Keras prefixes the model's name only to weights that were made during its first call.
        by_name = {
            CRITIC * (id(weight) in of_critic) + weight.path.removeprefix("network/"): weight.value
            for weight in network.trainable_weights
        }
        self.layout = Layout({name: tuple(variable.shape) for name, variable in by_name.items()})
        self.variables = [by_name[name] for name in self.layout.slices]

    def to_dict(self) -> dict[str, Vector]:
        return {
            name: variable.numpy()
            for name, variable in zip(self.layout.slices, self.variables, strict=True)
        }

    def load_dict(self, arrays: Mapping[str, Vector]) -> None:
        check_fit(self.layout, arrays)
        self._assign(arrays)

    def load_flat(self, flat: Vector) -> None:
        self._assign(self.layout.split(flat))

    def _assign(self, arrays: Mapping[str, Vector]) -> None:
        """`Variable.assign` takes several times as long, and this is done for each gradient."""
        for name, variable in zip(self.layout.slices, self.variables, strict=True):
            tf.raw_ops.AssignVariableOp(resource=variable.handle, value=tf.constant(arrays[name]))


def flatten(tensors: Sequence[tf.Tensor]) -> tf.Tensor:
    return tf.concat([tf.reshape(tensor, [-1]) for tensor in tensors], axis=0)
