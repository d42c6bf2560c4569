"""A network that acts in a batch of environments."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from sc2agent.games.protocol import NO_FUNCTION
from sc2agent.networks.aims import NOWHERE, Aims, aims_after, no_aims
from sc2agent.networks.choices import MAX_CHOICES, EpsilonGreedy, Recorded, Sampler
from sc2agent.networks.compiled import Compiled
from sc2agent.networks.network import Inputs, Network, Tensors
from sc2agent.networks.repertoire import Repertoire
from sc2sim.actions import POINT_ARGUMENTS, Action
from sc2sim.interface import Observation


@dataclass(frozen=True)
class PolicyState:
    """What each environment carries from one step to the next."""

    last_function: NDArray[np.int32]
    aims: Aims
    core: NDArray[np.float32]  # The LSTM's state. It has no columns without one.

    def reset(self, envs: NDArray[np.bool_]) -> Self:
        """The state once these start new episodes. The core clears its own at NO_FUNCTION."""
        aims = np.where(envs[:, None, None], NOWHERE, self.aims)
        return type(self)(np.where(envs, NO_FUNCTION, self.last_function), aims, self.core)


@dataclass(frozen=True)
class PolicyOutput:
    actions: NDArray[np.int32]
    values: NDArray[np.float32]
    log_mu: NDArray[np.float32]  # The log-probability with which each action was drawn.
    state: PolicyState
    inputs: Inputs  # With `choices`, all that it takes to score the actions again.
    choices: NDArray[np.int32]


class Policy:
    """Holds no state of any environment, so one policy can serve several batches of them."""

    def __init__(
        self, network: Network, functions: Iterable[int] | None = None, *, xla: bool = True
    ) -> None:
        """`functions` has the ids of the only ones that it may call."""
        self.network = network
        self.repertoire = Repertoire(functions)
        self._act = Compiled(self._act_graph, xla and network.prefers_xla)
        self._point_probs = Compiled(self._point_probs_graph, xla=False)  # Too seldom run to pay.

    @property
    def calls(self) -> int:
        """How often it has acted, together with those that share its graphs."""
        return self._act.calls

    def held_to(self, functions: Iterable[int] | None) -> Self:
        """A policy that shares this one's network and graphs, and has a repertoire of its own."""
        twin = copy.copy(self)
        twin.repertoire = Repertoire(functions)
        return twin

    def initial_state(self, num_envs: int) -> PolicyState:
        core = np.zeros((num_envs, self.network.state_size), np.float32)
        return PolicyState(np.full(num_envs, NO_FUNCTION, np.int32), no_aims(num_envs), core)

    def act(
        self,
        observation: Observation,
        state: PolicyState,
        rng: np.random.Generator,
        epsilon: float | None = None,
    ) -> PolicyOutput:
        """Samples an action for each row or, given `epsilon`, chooses it epsilon-greedily."""
        inputs = self.network.encode(observation, self.repertoire, state.last_function, state.aims)
        uniforms = rng.random((len(state.core), MAX_CHOICES), np.float32)
        rate = None if epsilon is None else np.array(epsilon, np.float32)
        actions, values, core, log_mu, choices = self._act(inputs, state.core, uniforms, rate)
        following = PolicyState(actions[:, Action.function], aims_after(state.aims, actions), core)
        return PolicyOutput(actions, values, log_mu, following, inputs, choices)

    def point_probs(
        self, output: PolicyOutput, state: PolicyState
    ) -> dict[str, NDArray[np.float32]]:
        """Where each point argument might have gone, given the function: [envs, height, width].

        `state` is the one that the actions were chosen in.
        """
        probs = self._point_probs(output.inputs, state.core, output.choices)
        return {
            name: self.network.probs_by_pixel(name, probs[name], output.inputs) for name in probs
        }

    def _act_graph(
        self, inputs: Tensors, core: tf.Tensor, uniforms: tf.Tensor, epsilon: tf.Tensor | None
    ) -> tuple[tf.Tensor, ...]:
        chooser = Sampler(uniforms) if epsilon is None else EpsilonGreedy(uniforms, epsilon)
        return *self.network.run(inputs, core, chooser), chooser.log_prob(), chooser.indices()

    def _point_probs_graph(self, inputs: Tensors, core: tf.Tensor, choices: tf.Tensor) -> Tensors:
        self.network.run(inputs, core, chooser := Recorded(choices))
        points = [choice for choice in chooser.choices if choice.name in POINT_ARGUMENTS]
        return {choice.name: tf.nn.softmax(choice.logits[:, 0]) for choice in points}
