"""The three networks of the paper's Table 1, with the heads that a full action needs."""

from dataclasses import dataclass
from typing import Any

import keras
import tensorflow as tf
from numpy.typing import NDArray

from sc2agent.networks.aims import Aims
from sc2agent.networks.choices import Chooser
from sc2agent.networks.heads import FunctionTable, logits_layer
from sc2agent.networks.network import Inputs, Network, Tensors, Torso
from sc2agent.networks.paper.planes import encode_layers, to_channels
from sc2agent.settings import NetworkSpec
from sc2sim.actions import FUNCTIONS, POINT_ARGUMENTS
from sc2sim.interface import PAPER_MINIMAP_LAYERS, PAPER_SCREEN_LAYERS, Interface, Observation


@dataclass(frozen=True)
class Architecture:
    convolutions: tuple[tuple[int, int], ...]  # (channels, kernel size), for each stream.
    output_layers: tuple[int, ...] = ()  # Before the value, and before the non-spatial outputs.


TABLE_1 = {
    "Baseline": Architecture(((16, 5), (32, 3))),
    "PlusFC": Architecture(((16, 5), (32, 3)), output_layers=(128,)),
    "PlusConv": Architecture(((32, 5), (48, 3), (16, 3))),
}
_LAYERS = {"screen": PAPER_SCREEN_LAYERS, "minimap": PAPER_MINIMAP_LAYERS}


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
            for stream in _LAYERS
        }
        self.flat = keras.layers.Dense(256, activation="tanh", name="flat")
        self.shared = keras.layers.Dense(self.width, activation="relu", name="shared")

    def summarize(self, inputs: Tensors) -> tuple[tf.Tensor, Tensors]:
        scene = {
            stream: _apply(convolutions, to_channels(inputs[stream], _LAYERS[stream]))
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

    torso_type = PaperTorso
    prefers_xla = False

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

    @property
    def interface(self) -> Interface:
        return Interface(
            self.spec.screen, self.spec.minimap, _LAYERS["screen"], _LAYERS["minimap"], max_units=0
        )

    def encode_observation(self, observation: Observation, aims: Aims) -> Inputs:
        return {
            "screen": encode_layers(observation.screen, _LAYERS["screen"]),
            "minimap": encode_layers(observation.minimap, _LAYERS["minimap"]),
            "player": observation.player.copy(),
        }

    def value_features(self, context: tf.Tensor, scene: Tensors) -> tf.Tensor:
        return context

    def value(self, features: tf.Tensor) -> tf.Tensor:
        return self.value_head(_apply(self.output_layers["value"], features))[:, 0]

    def function_logits(self, context: tf.Tensor, functions: tf.Tensor) -> tf.Tensor:
        return self.function_head.logits(_apply(self.output_layers["policy"], context), functions)

    def argument_context(
        self, context: tf.Tensor, functions: tf.Tensor, chosen: tf.Tensor
    ) -> tf.Tensor:
        return _apply(self.output_layers["policy"], context)

    def point(
        self, name: str, context: tf.Tensor, scene: Tensors, used: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        width, height = self._size_of(name)
        both_streams = [
            x if x.shape[1:3] == (height, width) else tf.image.resize(x, (height, width))
            for x in scene.values()
        ]
        logits = self.point_heads[name](tf.concat(both_streams, axis=-1))
        pixel = chooser.one(name, tf.reshape(logits, (-1, height * width)), used)
        return tf.stack([pixel % width, pixel // width], axis=1)

    def point_choices(self, name: str, pixels: NDArray[Any], inputs: Inputs) -> NDArray[Any]:
        width, _ = self._size_of(name)
        return pixels[:, 1:] * width + pixels[:, :1]

    def probs_by_pixel(self, name: str, probs: NDArray[Any], inputs: Inputs) -> NDArray[Any]:
        width, height = self._size_of(name)
        return probs.reshape(-1, height, width)

    def _size_of(self, point: str) -> tuple[int, int]:
        return self.spec.minimap if point == "minimap" else self.spec.screen


def _apply(layers: list[keras.layers.Layer], x: tf.Tensor) -> tf.Tensor:
    for layer in layers:
        x = layer(x)
    return x
