"""Acting with any network, in a TensorFlow graph."""

import numpy as np
import tensorflow as tf

from sc2agent.checkpoints import Vector
from sc2agent.encoding.encoding import Inputs
from sc2agent.inference.policy import Decision, Floats, Ints
from sc2agent.networks.choices import EpsilonGreedy, Greedy, Sampler
from sc2agent.networks.compiled import Compiled
from sc2agent.networks.network import Network, Tensors
from sc2agent.networks.weights import Weights
from sc2sim.actions import POINT_ARGUMENTS


class GraphInference:
    def __init__(self, network: Network) -> None:
        self.network, self.weights = network, Weights(network)
        self.encoding, self.layout = network.encoding, self.weights.layout
        self.state_size, self.calls = network.state_size, 0
        variables, padded = self.weights.variables, self.encoding.padded
        self._decide = Compiled(self._decision_graph, variables, padded)
        self._point_probs = Compiled(self._point_probs_graph, variables, padded)

    def load(self, weights: Vector) -> None:
        self.weights.load_flat(weights)

    def decide(
        self, inputs: Inputs, core: Floats, uniforms: Floats, epsilon: float | None
    ) -> Decision:
        self.calls += 1
        rate = None if epsilon is None else np.array(epsilon, np.float32)
        return Decision(**self._decide(inputs, core, uniforms, rate))

    def point_probs(self, inputs: Inputs, core: Floats, choices: Ints) -> dict[str, Floats]:
        return self._point_probs(inputs, core, choices)

    def _decision_graph(
        self, inputs: Tensors, core: tf.Tensor, uniforms: tf.Tensor, epsilon: tf.Tensor | None
    ) -> Tensors:
        chooser = Sampler(uniforms) if epsilon is None else EpsilonGreedy(uniforms, epsilon)
        actions, values, core = self.network.run(inputs, core, chooser)
        return Decision(actions, chooser.indices(), chooser.log_prob(), values, core)._asdict()

    def _point_probs_graph(self, inputs: Tensors, core: tf.Tensor, choices: tf.Tensor) -> Tensors:
        network, rows = self.network, tf.range(tf.shape(choices)[0])
        seen, probs = network.perceive(inputs, core), {}
        function = tf.gather(inputs["functions"], choices[:, 0])
        context = network.argument_context(seen.context, function)
        for name in POINT_ARGUMENTS:
            network.point(name, context, seen.scene, rows, chooser := Greedy(tf.size(rows)))
            probs[name] = chooser.choices[0].probs
        return probs
