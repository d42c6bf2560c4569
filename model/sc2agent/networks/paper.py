"""Baseline, PlusFC and PlusConv, from Table 1 of Alghanem and Keerthana's A3C agent.

Each also has the heads that a full action needs.
"""

from dataclasses import dataclass

import keras
import tensorflow as tf

from sc2agent.encoding.paper import LAYERS, PaperEncoding
from sc2agent.networks.choices import Chooser
from sc2agent.networks.heads import FunctionTable, logits_layer
from sc2agent.networks.network import Network, Tensors, Torso
from sc2agent.settings import NetworkSpec
from sc2agent.unit_kinds import KINDS
from sc2sim.actions import FUNCTIONS, POINT_ARGUMENTS


@dataclass(frozen=True)
class Architecture:
    convolutions: tuple[tuple[int, int], ...]  # (channels, kernel size), for each stream.
    output_layers: tuple[int, ...] = ()  # Before the value, and before the non-spatial outputs.


TABLE_1 = {
    "Baseline": Architecture(((16, 5), (32, 3))),
    "PlusFC": Architecture(((16, 5), (32, 3)), output_layers=(128,)),
    "PlusConv": Architecture(((32, 5), (48, 3), (16, 3))),
}
_CATEGORIES = {"visibility_map": 4, "player_id": 17, "player_relative": 5, "unit_type": len(KINDS)}
_FLAGS = ("creep", "power", "selected", "camera")
_LOG_SCALE = 0.25  # Keeps 10,000 hit points, a mineral field's, near the size of the other inputs.


class PaperTorso(Torso):
    """Convolutions that keep the resolution, flattened into one dense layer.

    Unlike the paper's, the flat input has the player's figures beside the available functions.
    """

    width = 256

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self.streams = {
            stream: [
                keras.layers.Conv2D(
                    channels, size, padding="same", activation="relu", name=f"{stream}_conv_{i}"
                )
                for i, (channels, size) in enumerate(TABLE_1[spec.network].convolutions)
            ]
            for stream in LAYERS
        }
        self.flat = keras.layers.Dense(256, activation="tanh", name="flat")
        self.shared = keras.layers.Dense(self.width, activation="relu", name="shared")

    def summarize(self, inputs: Tensors) -> tuple[tf.Tensor, Tensors]:
        scene = {
            stream: _apply(convolutions, _to_channels(inputs[stream], LAYERS[stream]))
            for stream, convolutions in self.streams.items()
        }
        slots = tf.one_hot(inputs["functions"], len(FUNCTIONS))
        available = tf.cast(inputs["available"], tf.float32) @ slots
        player = tf.math.log1p(tf.cast(inputs["player"], tf.float32))
        flat = self.flat(tf.concat([available, player], axis=1))
        pixels = [tf.reshape(x, (-1, x.shape[1:].num_elements())) for x in scene.values()]
        return self.shared(tf.concat([*pixels, flat], axis=1)), scene


class PaperNetwork(Network):
    """As in the paper, arguments don't depend on the function. Each point has its own 1x1 head."""

    encoding_type = PaperEncoding
    torso_type = PaperTorso

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        architecture = TABLE_1[spec.network]
        self.output_layers = {
            output: [
                keras.layers.Dense(units, activation="relu", name=f"{output}_dense_{i}")
                for i, units in enumerate(architecture.output_layers)
            ]
            for output in ("value", "policy")
        }
        self.value_head = logits_layer(1, "value")
        policy_width = (self.torso.width, *architecture.output_layers)[-1]
        self.function_head = FunctionTable(policy_width + 1, scale=0.003, name="function_head")
        self.point_heads = {
            name: keras.layers.Conv2D(1, 1, use_bias=False, name=f"{name}_head")
            for name in POINT_ARGUMENTS
        }

    def value_features(self, context: tf.Tensor, scene: Tensors) -> tf.Tensor:
        return context

    def value(self, features: tf.Tensor) -> tf.Tensor:
        return self.value_head(_apply(self.output_layers["value"], features))[:, 0]

    def function_logits(self, context: tf.Tensor, functions: tf.Tensor) -> tf.Tensor:
        return self.function_head.logits(_apply(self.output_layers["policy"], context), functions)

    def argument_context(self, context: tf.Tensor, function: tf.Tensor) -> tf.Tensor:
        return _apply(self.output_layers["policy"], context)

    def point(
        self, name: str, context: tf.Tensor, scene: Tensors, rows: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        width, height = self.encoding.size_of(name)
        both_streams = [
            x if x.shape[1:3] == (height, width) else tf.image.resize(x, (height, width))
            for x in (tf.gather(stream, rows) for stream in scene.values())
        ]
        logits = self.point_heads[name](tf.concat(both_streams, axis=-1))
        pixel = chooser.one(name, tf.reshape(logits, (-1, height * width)), rows)
        return tf.stack([pixel % width, pixel // width], axis=1)


def _to_channels(encoded: tf.Tensor, names: tuple[str, ...]) -> tf.Tensor:
    """[B, y, x, channels]: categories one-hot, and quantities on a log scale."""
    channels = []
    for name, layer in zip(names, tf.unstack(encoded, axis=1), strict=True):
        if name in _CATEGORIES:
            channels.append(tf.one_hot(tf.cast(layer, tf.int32), _CATEGORIES[name]))
        else:
            values = tf.cast(layer, tf.float32)[..., None]
            channels.append(values if name in _FLAGS else _LOG_SCALE * tf.math.log1p(values))
    return tf.concat(channels, axis=-1)


def _apply(layers: list[keras.layers.Layer], x: tf.Tensor) -> tf.Tensor:
    for layer in layers:
        x = layer(x)
    return x
