"""The layers that every network has for functions and for arguments other than points."""

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from sc2agent.networks.choices import Chooser, masked
from sc2sim.actions import ARGUMENTS, CHOICE_ARGUMENTS, FUNCTIONS

#: [function, argument]: whether the function takes the argument.
TAKES = np.array([[name in function.arguments for name in ARGUMENTS] for function in FUNCTIONS])

# Arguments are chosen in decimal digits, so an index into a 500-unit panel needs 25 logits.
_BASE = 10
_DIGITS = [
    (name, place, min(size // place, _BASE))
    for name, size in CHOICE_ARGUMENTS.items()
    for place in (1, _BASE, _BASE**2)
    if place < size
]
_DIGIT_ARGUMENT = [ARGUMENTS.index(name) for name, _, _ in _DIGITS]
_PLACE_VALUES = np.array(
    [[place * (name == argument) for argument in CHOICE_ARGUMENTS] for name, place, _ in _DIGITS],
    np.float32,
)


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
        options = [1 if name == "queued" and not may_queue else n for name, _, n in _DIGITS]
        self._allowed = np.arange(_BASE) < np.array(options)[:, None]
        self.dense = logits_layer(self._allowed.size, "logits")

    def call(self, context: tf.Tensor) -> tf.Tensor:
        return masked(tf.reshape(self.dense(context), (-1, *self._allowed.shape)), self._allowed)

    def choose(self, context: tf.Tensor, function: tf.Tensor, chooser: Chooser) -> tf.Tensor:
        """[B, CHOICE_ARGUMENTS]"""
        used = tf.gather(TAKES[:, _DIGIT_ARGUMENT], function)
        digits = chooser.each("arguments", self(context), used)
        return tf.cast(tf.cast(digits, tf.float32) @ _PLACE_VALUES, tf.int32)

    def choices_for(self, arguments: NDArray[np.int32]) -> NDArray[np.int32]:
        """The digits that spell `arguments` [B, CHOICE_ARGUMENTS], as far as they are allowed."""
        places = _PLACE_VALUES.max(axis=1).astype(np.int32)
        digits = arguments[:, _PLACE_VALUES.argmax(axis=1)] // places % _BASE
        return np.minimum(digits, self._allowed.sum(axis=1) - 1)
