"""The layers of `compact`. `inference/compact.py` repeats their forward pass, for acting."""

from collections.abc import Callable

import keras
import tensorflow as tf

from sc2agent.encoding.compact.encoding import CompactEncoding
from sc2agent.encoding.compact.grid import CELLS
from sc2agent.encoding.compact.minimap import MinimapCell
from sc2agent.encoding.compact.pools import Pool
from sc2agent.encoding.compact.queries import KEY_WIDTH
from sc2agent.encoding.compact.units import FEATURES
from sc2agent.networks.choices import Chooser, indices_where
from sc2agent.networks.compact.pointer import GroundPointer, MinimapPointer, UnitPointer
from sc2agent.networks.heads import FunctionTable, logits_layer
from sc2agent.networks.network import Network, Tensors, Torso
from sc2agent.settings import NetworkSpec
from sc2agent.unit_kinds import KINDS, first_embedding

ARGUMENT_WIDTH = 64


def _hidden(units: int, name: str) -> keras.layers.Dense:
    return keras.layers.Dense(units, activation="relu", name=name)


class UnitTypes(keras.layers.Layer):
    """An embedding of unit types, with a row for each of the game's ids."""

    def __init__(self) -> None:
        super().__init__(name="unit_types")
        first = first_embedding()
        self.vectors = self.add_weight(shape=first.shape, initializer="zeros", name="vectors")
        self.vectors.assign(first)

    def call(self, types: tf.Tensor) -> tf.Tensor:
        return tf.gather(self.vectors, types)


class CompactTorso(Torso):
    """Each unit goes through one small MLP. Pooled, the results give the context."""

    width = 128

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self.unit_types = UnitTypes()
        self.unit_layers = [_hidden(KEY_WIDTH, f"unit_{i}") for i in range(2)]
        self.unit_layers[0].build((None, len(KINDS) + FEATURES))
        self.overview = _hidden(32, "overview")
        self.available = FunctionTable(16, scale=0.1, name="available")
        self.last_function = FunctionTable(16, scale=0.3, name="last_function")
        self.context = keras.layers.Dense(self.width, name="context")

    def summarize(self, inputs: Tensors) -> tuple[tf.Tensor, Tensors]:
        present = indices_where(inputs["prior"] > 0)  # No work is spent on empty slots.
        types, units = (tf.gather_nd(inputs[name], present) for name in ("types", "units"))
        keys = self.unit_layers[1](self._first_unit_layer(types, units))
        key_index = tf.scatter_nd(present, tf.range(tf.shape(keys)[0]), tf.shape(inputs["prior"]))

        functions = inputs["functions"]
        was_last = inputs["last_function"][:, None] == functions
        minimap = tf.reshape(inputs["minimap_cells"], (-1, len(MinimapCell) * CELLS))
        summary = [
            _pooled(inputs, keys, key_index),
            inputs["pool_sizes"],
            inputs["player"],
            self.unit_types(inputs["selected_type"]),
            inputs["focus"],
            inputs["unit_counts"],
            self.overview(minimap / 2),
            inputs["bearings"],
            tf.cast(inputs["available"], tf.float32) @ self.available(functions),
            tf.cast(was_last, tf.float32) @ self.last_function(functions),
            inputs["producers"],
        ]
        scene = inputs | {"keys": keys, "key_index": key_index, "summary": tf.concat(summary, 1)}
        return tf.nn.relu(_standardized(self.context(scene["summary"]))), scene

    def _first_unit_layer(self, types: tf.Tensor, units: tf.Tensor) -> tf.Tensor:
        """On each unit's embedding and features. A type's part is worked out once for all units."""
        layer, (ids, index) = self.unit_layers[0], tf.unique(types)
        for_types, for_features = tf.split(layer.kernel, [len(KINDS), FEATURES])
        kernel = tf.concat([self.unit_types(ids) @ for_types, for_features], axis=0)
        described = tf.concat([tf.one_hot(index, tf.size(ids)), units], axis=1)
        return tf.nn.relu(tf.nn.bias_add(described @ kernel, layer.bias))


class CompactNetwork(Network):
    """Points at a unit, or at a cell of the ground and then a spot within it."""

    encoding_type = CompactEncoding
    torso_type = CompactTorso
    steps_at_once = 1024

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self.value_layers = [_hidden(64, "value_hidden"), logits_layer(1, "value")]
        self.function_head = FunctionTable(self.torso.width + 1, 0.003, name="function_head")
        self.arguments = keras.layers.Dense(ARGUMENT_WIDTH, name="arguments")
        self.chosen_function = FunctionTable(ARGUMENT_WIDTH, scale=0.5, name="chosen_function")
        self.pointers = {
            "screen": UnitPointer(spec.screen, "screen"),
            "screen2": GroundPointer(spec.screen, "screen2"),
            "minimap": MinimapPointer(spec.minimap, "minimap"),
        }

    def value_features(self, context: tf.Tensor, scene: Tensors) -> tf.Tensor:
        # Normalising takes sizes out of the context, and a value depends on them.
        return tf.concat([scene["summary"], context], axis=1)

    def value(self, features: tf.Tensor) -> tf.Tensor:
        return self.value_layers[1](self.value_layers[0](features))[:, 0]

    def function_logits(self, context: tf.Tensor, functions: tf.Tensor) -> tf.Tensor:
        return self.function_head.logits(context, functions)

    def argument_context(self, context: tf.Tensor, function: tf.Tensor) -> tf.Tensor:
        return tf.nn.relu(self.arguments(context) + self.chosen_function(function))

    def point(
        self, name: str, context: tf.Tensor, scene: Tensors, rows: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        return self.pointers[name].choose(context, scene, rows, chooser)


def _pooled(inputs: Tensors, keys: tf.Tensor, key_index: tf.Tensor) -> tf.Tensor:
    """[B, Pool * KEY_WIDTH]"""
    members, gains = inputs["pools"], inputs["pool_gains"]

    def gradient(by_pool: tf.Tensor) -> tf.Tensor:
        """Each unit's is the sum of its pools'. TensorFlow's own takes five times as long."""
        present = indices_where(inputs["prior"] > 0)
        pools = 1 + present[:, :1] * len(Pool) + tf.range(len(Pool))
        selected, own, other, nearest = tf.unstack(
            tf.where(tf.gather_nd(members, present), pools, 0), axis=1
        )
        by_pool = tf.pad(by_pool, ((1, 0), (0, 0)))
        return tf.add_n([tf.gather(by_pool, each) for each in (selected, own + other, nearest)])

    @tf.custom_gradient
    def summed(keys: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], tf.Tensor]]:
        row, pool, slot = tf.unstack(indices_where(tf.transpose(members, (0, 2, 1))), axis=1)
        units = tf.gather_nd(key_index, tf.stack([row, slot], axis=1))
        segments = row * len(Pool) + pool
        return tf.sparse.segment_sum(keys, units, segments, num_segments=tf.size(gains)), gradient

    return tf.reshape(summed(keys) * tf.reshape(gains, (-1, 1)), (-1, len(Pool) * KEY_WIDTH))


def _standardized(x: tf.Tensor) -> tf.Tensor:
    """Layer normalisation. It keeps the heads' inputs at one size, and so their steps too."""
    centred = x - tf.reduce_mean(x, axis=-1, keepdims=True)
    return (
        centred
        * tf.math.rsqrt(tf.reduce_mean(tf.square(centred), axis=-1, keepdims=True) + 1e-5)
        / 2
    )
