"""A network's weights by name, as checkpoints hold them, and flat, as they travel."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import tensorflow as tf

from sc2agent.checkpoints import Layout, Vector
from sc2agent.checkpoints.layout import CRITIC
from sc2agent.checkpoints.migration import check_fit
from sc2agent.networks.compiled import as_tensor
from sc2agent.networks.network import Network


class Weights:
    def __init__(self, network: Network) -> None:
        of_critic = {id(weight) for weight in network.critic.weights} if network.critic else set()
        names = network.weight_names()
        by_name = {
            CRITIC * (id(weight) in of_critic) + names[id(weight)]: weight.value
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
        for name, variable in zip(self.layout.slices, self.variables, strict=True):
            variable.assign(arrays[name])

    def load_flat(self, flat: Vector) -> None:
        """They may go on reading the vector, until the next is loaded."""
        self._assign_all(as_tensor(flat))

    @cached_property
    def _assign_all(self) -> Callable[[tf.Tensor], None]:
        """This is done for each gradient, and a call for each variable would take far longer."""
        variables, sizes = self.variables, [each.shape.num_elements() for each in self.variables]

        def assign(flat: tf.Tensor) -> None:
            for variable, part in zip(variables, tf.split(flat, sizes), strict=True):
                variable.assign(tf.reshape(part, variable.shape), read_value=False)

        return tf.function(assign, autograph=False).get_concrete_function(
            tf.TensorSpec([sum(sizes)])
        )


def flatten(tensors: Sequence[tf.Tensor]) -> tf.Tensor:
    return tf.concat([tf.reshape(tensor, [-1]) for tensor in tensors], axis=0)
