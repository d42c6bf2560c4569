"""A network in which the units attend to each other.

sc2academy train beacon.yaml --out runs/network --set network=my_network:Attention
"""

import keras
import tensorflow as tf

from sc2agent.networks import Body
from sc2sim.interface import Unit


class Attention(Body):
    max_units = 16

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.embed = keras.layers.Dense(width, activation="relu")
        self.attend = keras.layers.MultiHeadAttention(num_heads=2, key_dim=width // 2)

    def call(self, seen: dict) -> dict:
        units, present = seen["units"], seen["unit_mask"]
        side = tf.one_hot(tf.cast(units[..., Unit.alliance], tf.int32), 5)
        figures = [
            units[..., Unit.x] / 32,
            units[..., Unit.y] / 32,
            units[..., Unit.health_ratio] / 255,
            units[..., Unit.is_selected],
        ]
        each = self.embed(tf.concat([side, tf.stack(figures, axis=-1)], axis=-1))
        each += self.attend(each, each, attention_mask=present[:, None, :] > 0)
        return {"context": tf.reduce_max(each * present[..., None], axis=1), "units": each}
