"""The layers of `compact`."""

import keras
import tensorflow as tf

from sc2agent.networks.aims import Aims
from sc2agent.networks.choices import Chooser
from sc2agent.networks.compact.grid import CELLS
from sc2agent.networks.compact.inputs import describe, interface_for
from sc2agent.networks.compact.minimap import Landmark, MinimapCell
from sc2agent.networks.compact.pointer import GroundPointer, MinimapPointer, UnitPointer
from sc2agent.networks.compact.screen import ScreenCell
from sc2agent.networks.compact.units import Feature, Floats, Ints
from sc2agent.networks.heads import FunctionTable, logits_layer
from sc2agent.networks.network import Inputs, Network, Tensors, Torso
from sc2agent.settings import NetworkSpec
from sc2agent.unit_kinds import first_embedding
from sc2sim.interface import Interface, Observation

UNIT_WIDTH = 48
ARGUMENT_WIDTH = 64
_POOLS = ("selected", "own", "other", "nearest")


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
        self.unit_layers = [_hidden(UNIT_WIDTH, f"unit_{i}") for i in range(2)]
        self.overview = _hidden(32, "overview")
        self.available = FunctionTable(16, scale=0.1, name="available")
        self.last_function = FunctionTable(16, scale=0.3, name="last_function")
        self.context = keras.layers.Dense(self.width, name="context")

    def summarize(self, inputs: Tensors) -> tuple[tf.Tensor, Tensors]:
        units = inputs["units"]
        described = tf.concat([self.unit_types(inputs["types"]), units], axis=-1)
        keys = self.unit_layers[1](self.unit_layers[0](described))
        other = units[..., Feature.enemy] + units[..., Feature.neutral]
        selected, own, nearest = (
            units[..., flag] for flag in (Feature.selected, Feature.own, Feature.nearest)
        )
        members = tf.stack([selected, own, other, nearest], axis=1)
        counts = tf.reduce_sum(members, axis=-1)
        shares = members / tf.maximum(counts, 1)[..., None]
        # Between a mean and a sum: the value of a scene grows with what is in it.
        pools = members * tf.math.rsqrt(tf.maximum(counts, 1))[..., None] / 2

        functions = inputs["functions"]
        was_last = inputs["last_function"][:, None] == functions
        minimap = tf.reshape(inputs["minimap_cells"], (-1, len(MinimapCell) * CELLS))
        summary = [
            tf.reshape(pools @ keys, (-1, len(_POOLS) * UNIT_WIDTH)),
            tf.math.log1p(counts) / 2,
            inputs["player"],
            self.unit_types(inputs["selected_type"]),
            inputs["focus"],
            inputs["unit_counts"],
            self.overview(minimap / 2),
            _bearings(inputs["landmarks"]),
            tf.cast(inputs["available"], tf.float32) @ self.available(functions),
            _first_only(was_last) @ self.last_function(functions),
        ]
        scene = {
            **inputs,
            "keys": keys,
            "summary": tf.concat(summary, axis=1),
            **dict(zip(_POOLS, tf.unstack(shares, axis=1), strict=True)),
        }
        return tf.nn.relu(_standardized(self.context(scene["summary"]))), scene


class CompactNetwork(Network):
    """Points at a unit, or at a cell of the ground and then a spot within it."""

    torso_type = CompactTorso
    prefers_xla = True

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self.value_layers = [_hidden(64, "value_hidden"), logits_layer(1, "value")]
        self.function_head = FunctionTable(self.torso.width + 1, 0.003, name="function_head")
        self.arguments = keras.layers.Dense(ARGUMENT_WIDTH, name="arguments")
        self.chosen_function = FunctionTable(ARGUMENT_WIDTH, scale=0.5, name="chosen_function")
        self.pointers = {
            "screen": UnitPointer(spec.screen, UNIT_WIDTH, "screen"),
            "screen2": GroundPointer(spec.screen, "screen_cells", len(ScreenCell), "screen2"),
            "minimap": MinimapPointer(spec.minimap, "minimap"),
        }

    @property
    def interface(self) -> Interface:
        return interface_for(self.spec)

    def encode_observation(self, observation: Observation, aims: Aims) -> Inputs:
        return describe(observation, aims, self.spec)

    def value_features(self, context: tf.Tensor, scene: Tensors) -> tf.Tensor:
        # Normalising takes sizes out of the context, and a value depends on them.
        return tf.concat([scene["summary"], context], axis=1)

    def value(self, features: tf.Tensor) -> tf.Tensor:
        return self.value_layers[1](self.value_layers[0](features))[:, 0]

    def function_logits(self, context: tf.Tensor, functions: tf.Tensor) -> tf.Tensor:
        return self.function_head.logits(context, functions)

    def argument_context(
        self, context: tf.Tensor, functions: tf.Tensor, chosen: tf.Tensor
    ) -> tf.Tensor:
        # Not relu: without XLA, TensorFlow tries to fuse that with the sum, fails and logs errors.
        return tf.maximum(self.arguments(context) + chosen @ self.chosen_function(functions), 0.0)

    def point(
        self, name: str, context: tf.Tensor, scene: Tensors, used: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        return self.pointers[name].choose(context, scene, used, chooser)

    def point_choices(self, name: str, pixels: Ints, inputs: Inputs) -> Ints:
        return self.pointers[name].choices_for(pixels, inputs)

    def probs_by_pixel(self, name: str, probs: Floats, inputs: Inputs) -> Floats:
        return self.pointers[name].probs_by_pixel(probs, inputs)


def _bearings(landmarks: tf.Tensor) -> tf.Tensor:
    """Where our units are on the minimap, and where the other landmarks lie from there."""
    points, exists = landmarks[..., :2], landmarks[..., 2:]
    own = points[:, Landmark.own]
    offsets = 3 * (points - own[:, None]) * exists
    bearings = tf.concat([offsets, tf.norm(offsets, axis=-1, keepdims=True), exists], axis=-1)
    return tf.concat([2 * own, tf.reshape(bearings, (-1, 4 * len(Landmark)))], axis=1)


def _standardized(x: tf.Tensor) -> tf.Tensor:
    """Layer normalisation. It keeps the heads' inputs at one size, and so their steps too."""
    centred = x - tf.reduce_mean(x, axis=-1, keepdims=True)
    return centred * tf.math.rsqrt(tf.reduce_mean(centred**2, axis=-1, keepdims=True) + 1e-5) / 2


def _first_only(matches: tf.Tensor) -> tf.Tensor:
    """Empty slots of the repertoire read as no_op too, which must count once."""
    weights = tf.cast(matches, tf.float32)
    return weights / tf.maximum(tf.reduce_sum(weights, axis=1, keepdims=True), 1)
