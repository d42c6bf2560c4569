"""What all networks share: the path from encoded observations to an action and a value."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple, Self

import keras
import numpy as np
import tensorflow as tf

from sc2agent.encoding.aims import no_aims
from sc2agent.encoding.arguments import TAKES
from sc2agent.encoding.encoding import Encoding, Inputs
from sc2agent.encoding.repertoire import Repertoire
from sc2agent.errors import BadInputError
from sc2agent.games.protocol import NO_FUNCTION
from sc2agent.networks.choices import Chooser, Greedy, indices_where, masked, take_rows
from sc2agent.networks.core import LstmCore
from sc2agent.networks.heads import ChoiceHeads
from sc2agent.settings import NetworkSpec
from sc2sim.actions import ARGUMENTS, FUNCTIONS, POINT_ARGUMENTS
from sc2sim.interface import Interface, Observation

Tensors = dict[str, tf.Tensor]


class Outputs(NamedTuple):
    action: tf.Tensor  # [B, Action]
    value: tf.Tensor  # [B]
    state: tf.Tensor  # [envs, state_size]


class Perception(NamedTuple):
    """All that a network makes of its inputs before any choice."""

    context: tf.Tensor  # [B, Torso.width]
    scene: Tensors  # What the heads need besides.
    memory: tf.Tensor | None  # The LSTM's part of the context.
    state: tf.Tensor  # [envs, state_size], after the last step.


class Torso(keras.layers.Layer, ABC):
    """Sums an observation up. A policy has one, and a separate critic has another."""

    width: ClassVar[int]

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(name="torso")
        self.built = True  # Its layers are built by their first calls.

    @abstractmethod
    def summarize(self, inputs: Tensors) -> tuple[tf.Tensor, Tensors]:
        """The context [B, width], and whatever the heads need besides."""


class Network(keras.Model, ABC):
    """Chooses a function among the available ones, then its arguments, and values the state.

    A subclass says how it encodes what it observes, which torso sums that up, and how it points.
    """

    encoding_type: ClassVar[type[Encoding]]
    torso_type: ClassVar[type[Torso]]
    #: A gradient is summed over chunks of about so many steps, which bounds its memory.
    steps_at_once: ClassVar[int] = 256

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(name="network")
        self.spec, self.encoding = spec, self.encoding_type(spec)
        #: The ids of the only functions that `call` and `first_inputs` offer, or None for all.
        self.functions: tuple[int, ...] | None = None
        self.torso = self.torso_type(spec)
        self.critic = self.torso_type(spec) if spec.critic == "separate" else None
        self.core = LstmCore(self.torso.width) if spec.lstm else None
        self.choice_heads = ChoiceHeads(may_queue=spec.queued)

    @property
    def state_size(self) -> int:
        return self.core.state_size if self.core else 0

    @property
    def interface(self) -> Interface:
        """What a game must fill in for this network."""
        return self.encoding.interface

    def weight_names(self) -> dict[int, str]:
        """By each trainable weight's `id`. A separate critic's repeat those of the torso."""
        # Keras prefixes the model's name only to weights that were made during its first call.
        return {id(each): each.path.removeprefix("network/") for each in self.trainable_weights}

    @abstractmethod
    def value_features(self, context: tf.Tensor, scene: Tensors) -> tf.Tensor:
        """What `value` takes from a torso."""

    @abstractmethod
    def value(self, features: tf.Tensor) -> tf.Tensor:
        """[B]"""

    @abstractmethod
    def function_logits(self, context: tf.Tensor, functions: tf.Tensor) -> tf.Tensor:
        """[B, slots], not yet masked."""

    @abstractmethod
    def argument_context(self, context: tf.Tensor, function: tf.Tensor) -> tf.Tensor:
        """What the arguments are chosen from, given the function's id [B]."""

    @abstractmethod
    def point(
        self, name: str, context: tf.Tensor, scene: Tensors, rows: tf.Tensor, chooser: Chooser
    ) -> tf.Tensor:
        """Chooses a point argument in the states `rows` [R]: [R, (x, y)] in pixels.

        `context` has just those rows, and `scene` has all.
        """

    def run(self, inputs: Tensors, state: tf.Tensor, chooser: Chooser) -> Outputs:
        """T steps of each environment. Rows are time-major, and `state` precedes the first."""
        seen = self.perceive(inputs, state)
        return Outputs(self.act(inputs, seen, chooser), self.estimate(inputs, seen), seen.state)

    def perceive(self, inputs: Tensors, state: tf.Tensor) -> Perception:
        context, scene = self.torso.summarize(inputs)
        if not self.core:
            return Perception(context, scene, None, state)
        by_time = (-1, tf.shape(state)[0])
        is_first = tf.reshape(inputs["last_function"] == NO_FUNCTION, by_time)
        memory, state = self.core(
            tf.reshape(context, (*by_time, self.torso.width)), state, is_first
        )
        # As a sum, the other weights keep their meaning when a stage adds or drops the core.
        memory = tf.reshape(memory, (-1, self.torso.width))
        return Perception(context + memory, scene, memory, state)

    def estimate(self, inputs: Tensors, seen: Perception, coupling: tf.Tensor = 1.0) -> tf.Tensor:
        """The states' values [B].

        `coupling` is the share of their gradient that reaches the policy's torso. From a separate
        critic none does: it only reads the policy's memory.
        """
        if not self.critic:
            shared = self.value_features(seen.context, seen.scene)
            return self.value(coupling * shared + (1 - coupling) * tf.stop_gradient(shared))
        context, scene = self.critic.summarize(inputs)
        if seen.memory is not None:
            context += tf.stop_gradient(seen.memory)
        return self.value(self.value_features(context, scene))

    def act(self, inputs: Tensors, seen: Perception, chooser: Chooser) -> tf.Tensor:
        """[B, Action]. The arguments depend on the function, and are 0 unless it takes them."""
        functions, states = inputs["functions"], chooser.states
        logits = masked(self.function_logits(seen.context, functions), inputs["available"])
        function = tf.gather(functions, chooser.one("function", logits, tf.range(states)))
        context, action = self.argument_context(seen.context, function), [function[:, None]]
        for name in POINT_ARGUMENTS:
            takers = indices_where(tf.gather(TAKES[:, ARGUMENTS.index(name)], function))
            rows = takers[:, 0]
            pixels = self.point(name, take_rows(context, rows), seen.scene, rows, chooser)
            action.append(tf.scatter_nd(takers, pixels, (states, 2)))
        return tf.concat([*action, self.choice_heads.choose(context, function, chooser)], axis=1)

    def call(self, inputs: Tensors) -> Tensors:
        """One greedy step, for use as a plain Keras model. `inputs` includes the `state`."""
        if self.functions is not None:
            allowed = np.isin(np.arange(len(FUNCTIONS)), [0, *self.functions])
            available = inputs["available"] & tf.gather(allowed, inputs["functions"])
            inputs = {**inputs, "available": available}
        chooser = Greedy(tf.shape(inputs["available"])[0])
        outputs = self.run(inputs, inputs["state"], chooser)
        return {"function_logits": chooser.choices[0].logits, **outputs._asdict()}

    def first_inputs(self, observation: Observation) -> Inputs:
        """What `call` takes at the start of each row's episode."""
        rows = len(observation.available)
        last_function, repertoire = np.full(rows, NO_FUNCTION, np.int32), Repertoire(self.functions)
        inputs = self.encoding.encode(observation, repertoire, last_function, no_aims(rows))
        return {**inputs, "state": np.zeros((rows, self.state_size), np.float32)}

    def build(self, _: Any) -> None:
        """The first call builds each layer. Keras would trace a call before that, slowly."""

    def create_weights(self) -> None:
        self(self.first_inputs(Observation.zeros(self.interface, rows=1)))

    def get_config(self) -> dict[str, Any]:
        return self.spec.model_dump(mode="json") | {"functions": self.functions}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        if "functions" not in config:
            raise BadInputError("An earlier version exported this model. Export it again.")
        keys = dict(config)
        functions = keys.pop("functions")
        network = cls(NetworkSpec.model_validate(keys))
        network.functions = functions and tuple(functions)
        return network

    def build_from_config(self, _: dict[str, Any]) -> None:
        """Keras would make up inputs from their shapes, all of them floats."""
        self.create_weights()
