"""The optional recurrent core."""

import keras
import tensorflow as tf


class LstmCore(keras.layers.Layer):
    def __init__(self, width: int) -> None:
        super().__init__(name="core")
        self.cell = keras.layers.LSTMCell(width, name="lstm")
        self.state_size = 2 * width

    def build(self, context_shape: tuple[int, ...]) -> None:
        self.cell.build(context_shape[1:])

    def call(
        self, context: tf.Tensor, state: tf.Tensor, is_first: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Run over `context` [T, B, width], forgetting wherever `is_first` [T, B] is set.

        Returns the outputs [T, B, width], and the state [B, state_size] after the last step.
        """

        def step(state: tf.Tensor, inputs: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
            context_t, is_first_t = inputs
            kept = tf.where(is_first_t[:, None], 0.0, state)
            _, next_state = self.cell(context_t, tf.split(kept, 2, axis=-1))
            return tf.concat(next_state, axis=-1)

        states = tf.scan(step, (context, is_first), state)
        outputs, _ = tf.split(states, 2, axis=-1)
        return outputs, states[-1]
