"""A user's network: their `Body`, under heads that choose an action from what it returns."""

import math
from typing import Any, ClassVar

import keras
import tensorflow as tf

from sc2agent import plugins
from sc2agent.encoding.plugin import PluginEncoding
from sc2agent.errors import BadInputError
from sc2agent.networks.choices import Chooser, masked
from sc2agent.networks.heads import FunctionTable, logits_layer
from sc2agent.networks.network import Network, Tensors, Torso
from sc2agent.settings import NetworkSpec
from sc2sim.actions import POINT_ARGUMENTS
from sc2sim.reading.names import hint
from sc2sim.view.layers import MINIMAP_LAYERS, SCREEN_LAYERS

MOST_UNITS = 512
_KEY_WIDTH = 16
_RANKS = {"context": 2, "screen": 4, "minimap": 4, "units": 3}


class Body(keras.layers.Layer):
    """What a user subclasses. `call` takes a dict of the observation, and returns one of features.

    It takes `screen` and `minimap` (each a dict of layers [B, height, width]), `units`
    [B, max_units, Unit], `unit_mask` [B, max_units] and `player` [B, Player], all as float32.
    It returns `context` [B, any], and features to point with: `screen` and `minimap`
    [B, height, width, any] if it likes, and `units` [B, max_units, any] if it asks for any.
    """

    screen_layers: ClassVar[tuple[str, ...]] = ()
    minimap_layers: ClassVar[tuple[str, ...]] = ()
    max_units: ClassVar[int] = 0

    def build(self, _: Any) -> None:
        """The first call builds each layer."""


def find_body(spec: NetworkSpec) -> Any:
    body = plugins.find_class(spec.network, Body, "sc2agent.networks.Body")
    plugins.check_call(spec.network, body, [], spec.network_options)
    for key, known in (("screen_layers", SCREEN_LAYERS), ("minimap_layers", MINIMAP_LAYERS)):
        names = getattr(body, key)
        if isinstance(names, str):
            raise BadInputError(f"{spec.network}.{key} should be a tuple, as in ({names!r},).")
        for name in set(names) - set(known):
            raise BadInputError(f"{spec.network}.{key}: no layer {name!r}{hint(name, known)}")
    if not 0 <= body.max_units <= MOST_UNITS:
        raise BadInputError(f"{spec.network}.max_units should be from 0 to {MOST_UNITS}.")
    return body


class PluginTorso(Torso):
    width = 128

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self._network = spec.network
        self.body = find_body(spec)(**spec.network_options)
        self.summary = keras.layers.Dense(self.width, name="summary")
        self.available = FunctionTable(self.width, scale=0.1, name="available")

    def summarize(self, inputs: Tensors) -> tuple[tf.Tensor, Tensors]:
        seen = {key: tf.cast(inputs[key], tf.float32) for key in ("units", "unit_mask", "player")}
        for key in ("screen", "minimap"):
            layers, names = tf.cast(inputs[key], tf.float32), getattr(self.body, f"{key}_layers")
            seen[key] = {name: layers[:, index] for index, name in enumerate(names)}
        features = self._checked(self.body(seen))
        offered = tf.cast(inputs["available"], tf.float32) @ self.available(inputs["functions"])
        context = tf.nn.relu(self.summary(features.pop("context")) + offered)
        return context, features | {key: inputs[key] for key in ("unit_mask", "pixels")}

    def _checked(self, features: Any) -> Tensors:
        needed = {"context", "units"} if self.body.max_units else {"context"}
        allowed = needed | {"screen", "minimap"}
        if not (isinstance(features, dict) and needed <= features.keys() <= allowed):
            raise BadInputError(
                f"{self._network}.call should return a dict with {' and '.join(sorted(needed))}, "
                "and no more but screen and minimap."
            )
        for key, tensor in features.items():
            if len(tensor.shape) != _RANKS[key]:
                raise BadInputError(
                    f"{self._network}.call: {key} should have {_RANKS[key]} axes, with the batch "
                    f"first and the features last, and has the shape {tensor.shape}."
                )
        if self.body.non_trainable_weights:
            raise BadInputError(
                f"{self._network} has weights that no gradient trains, as BatchNormalization does. "
                "A parameter server can't keep those. LayerNormalization works."
            )
        return dict(features)


class PluginNetwork(Network):
    """An option's logit is the product of its features with a query that knows the function."""

    encoding_type = PluginEncoding
    torso_type = PluginTorso

    def __init__(self, spec: NetworkSpec) -> None:
        find_body(spec)
        super().__init__(spec)
        width, dense = self.torso.width, keras.layers.Dense
        self.value_head = logits_layer(1, "value")
        self.function_head = FunctionTable(width + 1, scale=0.003, name="function_head")
        self.chosen = FunctionTable(width, scale=0.1, name="chosen")
        self.keys = {key: dense(_KEY_WIDTH, name=f"{key}_keys") for key in list(_RANKS)[1:]}
        self.queries = {name: logits_layer(_KEY_WIDTH, f"{name}_query") for name in POINT_ARGUMENTS}
        self.axes = {
            name: logits_layer(sum(self.encoding.size_of(name)), f"{name}_axes")
            for name in POINT_ARGUMENTS
        }

    def weight_names(self) -> dict[int, str]:
        """A body's go by their order, since Keras numbers unnamed layers across the process."""
        names = super().weight_names()
        for torso in (self.torso, self.critic):
            if isinstance(torso, PluginTorso):
                for index, weight in enumerate(torso.body.trainable_weights):
                    names[id(weight)] = f"body/{index:03}_{weight.name}"
        return names

    def value_features(self, context: tf.Tensor, scene: Tensors) -> tf.Tensor:
        return context

    def value(self, features: tf.Tensor) -> tf.Tensor:
        return self.value_head(features)[:, 0]

    def function_logits(self, context: tf.Tensor, functions: tf.Tensor) -> tf.Tensor:
        return self.function_head.logits(context, functions)

    def argument_context(self, context: tf.Tensor, function: tf.Tensor) -> tf.Tensor:
        return tf.nn.relu(context + self.chosen(function))

    def point(
        self, name: str, context: tf.Tensor, scene: Tensors, rows: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        width, height = self.encoding.size_of(name)
        logits, pixels = self._pixel_logits(name, context, scene, rows), width * height
        if name != "screen" or "units" not in scene:
            pixel = chooser.one(name, logits, rows)
            return tf.stack([pixel % width, pixel // width], axis=1)
        # All of the ground together starts as likely as one unit.
        by_unit = self._match("units", name, context, tf.gather(scene["units"], rows))
        absent = masked(tf.zeros_like(by_unit), tf.gather(scene["unit_mask"], rows))
        prior = tf.concat([tf.zeros_like(logits) - math.log(pixels), absent], axis=1)
        logits = tf.concat([logits, by_unit], axis=1) + prior
        choice = chooser.one(name, logits, rows, tf.nn.log_softmax(prior))
        slots = tf.stack([rows, tf.maximum(choice - pixels, 0)], axis=1)
        ground = tf.stack([choice % width, choice // width], axis=1)
        return tf.where(choice[:, None] < pixels, ground, tf.gather_nd(scene["pixels"], slots))

    def _pixel_logits(
        self, name: str, context: tf.Tensor, scene: Tensors, rows: tf.Tensor
    ) -> tf.Tensor:
        """Without features for the pixels, a logit is a column's plus a row's."""
        (width, height), key = self.encoding.size_of(name), name.removesuffix("2")
        if key in scene:
            logits = self._match(key, name, context, tf.gather(scene[key], rows))
            for axis, side in ((1, height), (2, width)):
                if (own := logits.shape[axis]) != side:
                    logits = tf.gather(logits, tf.range(side) * own // side, axis=axis)
        else:
            across, down = tf.split(self.axes[name](context), [width, height], axis=1)
            logits = down[:, :, None] + across[:, None, :]
        return tf.reshape(logits, (-1, width * height))

    def _match(self, key: str, name: str, context: tf.Tensor, features: tf.Tensor) -> tf.Tensor:
        query = self.queries[name](context)
        query = query[:, None, None] if len(features.shape) == 4 else query[:, None]
        return tf.reduce_sum(self.keys[key](features) * query, axis=-1)
