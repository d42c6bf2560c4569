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
        self.load_flat = tf.function(self._load_flat, autograph=False)

    def to_dict(self) -> dict[str, Vector]:
        return {
            name: variable.numpy()
            for name, variable in zip(self.layout.slices, self.variables, strict=True)
        }

    def load_dict(self, arrays: Mapping[str, Vector]) -> None:
        check_fit(self.layout, arrays)
        for name, variable in zip(self.layout.slices, self.variables, strict=True):
            variable.assign(arrays[name])

    def _load_flat(self, flat: tf.Tensor) -> None:
        parts = tf.split(flat, [variable.shape.num_elements() for variable in self.variables])
        for variable, part in zip(self.variables, parts, strict=True):
            variable.assign(tf.reshape(part, variable.shape))


def flatten(tensors: Sequence[tf.Tensor]) -> tf.Tensor:
    return tf.concat([tf.reshape(tensor, [-1]) for tensor in tensors], axis=0)
