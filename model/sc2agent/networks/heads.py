"""The layers that every network has for functions and for arguments other than points."""

import keras
import numpy as np
import tensorflow as tf

from sc2agent.encoding.arguments import (
    BASE,
    DIGIT_ARGUMENTS,
    DIGIT_PLACES,
    TAKES_DIGIT,
    digit_options,
)
from sc2agent.networks.choices import Chooser, masked
from sc2sim.actions import CHOICE_ARGUMENTS, FUNCTIONS

# [digit, argument]
_PLACE_VALUES = np.float32(np.eye(len(CHOICE_ARGUMENTS))[DIGIT_ARGUMENTS] * DIGIT_PLACES[:, None])


def logits_layer(units: int, name: str) -> keras.layers.Dense:
    """A dense layer whose outputs start near zero, so that a new policy is near uniform."""
    small = keras.initializers.VarianceScaling(1e-3)
    return keras.layers.Dense(units, kernel_initializer=small, name=name)


class FunctionTable(keras.layers.Layer):
    """A vector for each of pysc2's functions, of which a call reads the repertoire's."""

    def __init__(self, width: int, scale: float, name: str) -> None:
        super().__init__(name=name)
        self.vectors = self.add_weight(
            shape=(len(FUNCTIONS), width),
            initializer=keras.initializers.RandomNormal(stddev=scale),
            name="vectors",
        )

    def call(self, functions: tf.Tensor) -> tf.Tensor:
        return tf.gather(self.vectors, functions)

    def logits(self, context: tf.Tensor, functions: tf.Tensor) -> tf.Tensor:
        """Use the table as a dense layer from `context`, with each vector's last entry as bias."""
        vectors = self(functions)
        return tf.matmul(context, vectors[:, :-1], transpose_b=True) + vectors[:, -1]


class ChoiceHeads(keras.layers.Layer):
    """A dense head for each argument that is not a point."""

    def __init__(self, may_queue: bool) -> None:
        super().__init__(name="choices")
        self._allowed = np.arange(BASE) < digit_options(may_queue)[:, None]
        self.dense = logits_layer(self._allowed.size, "logits")

    def call(self, context: tf.Tensor) -> tf.Tensor:
        logits = masked(self.dense(context), self._allowed.ravel())
        return tf.reshape(logits, (-1, *self._allowed.shape))

    def choose(self, context: tf.Tensor, function: tf.Tensor, chooser: Chooser) -> tf.Tensor:
        """[B, CHOICE_ARGUMENTS]"""
        digits = chooser.several("arguments", self(context), tf.gather(TAKES_DIGIT, function))
        return tf.cast(tf.cast(digits, tf.float32) @ _PLACE_VALUES, tf.int32)
