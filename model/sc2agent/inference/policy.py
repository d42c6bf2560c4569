"""A network that acts in a batch of environments."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from sc2agent.checkpoints import Layout, Vector
from sc2agent.encoding.aims import NOWHERE, Aims, aims_after, no_aims
from sc2agent.encoding.encoding import MAX_CHOICES, Encoding, Inputs
from sc2agent.encoding.repertoire import Repertoire
from sc2agent.games.protocol import NO_FUNCTION
from sc2sim.actions import Action
from sc2sim.interface import Observation

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]


class Decision(NamedTuple):
    actions: Ints  # [B, Action]
    choices: Ints  # [B, choices]. Those that an action doesn't use mean nothing.
    log_mu: Floats  # [B]: the log-probability with which each action was drawn.
    values: Floats  # [B]
    core: Floats  # [B, state_size]: the LSTM's next state.


class Inference(Protocol):
    """A network's forward pass, on numpy arrays."""

    @property
    def encoding(self) -> Encoding: ...

    layout: Layout
    state_size: int
    calls: int  # Of `decide`, so far.

    def load(self, weights: Vector) -> None:
        """It may go on reading the vector, until the next is loaded."""

    def decide(
        self, inputs: Inputs, core: Floats, uniforms: Floats, epsilon: float | None
    ) -> Decision:
        """Spends one column of `uniforms` [B, MAX_CHOICES] on each choice."""

    def point_probs(self, inputs: Inputs, core: Floats, choices: Ints) -> dict[str, Floats]:
        """[B, N] for each point argument's first choice, given the function that was chosen."""


@dataclass(frozen=True)
class PolicyState:
    """What each environment carries from one step to the next."""

    last_function: Ints
    aims: Aims
    core: Floats  # The LSTM's state. It has no columns without one.

    def reset(self, envs: NDArray[np.bool_]) -> Self:
        """The state once these start new episodes. The core clears its own at NO_FUNCTION."""
        aims = np.where(envs[:, None, None], NOWHERE, self.aims)
        return type(self)(np.where(envs, NO_FUNCTION, self.last_function), aims, self.core)

    def take(self, rows: NDArray[np.intp]) -> Self:
        return type(self)(self.last_function[rows], self.aims[rows], self.core[rows])


@dataclass(frozen=True)
class PolicyOutput:
    actions: Ints
    values: Floats
    log_mu: Floats
    state: PolicyState
    inputs: Inputs  # With `choices`, all that it takes to score the actions again.
    choices: Ints


def draw_uniforms(rng: np.random.Generator, rows: int) -> Floats:
    """The chance that one step of acting takes."""
    return rng.random((rows, MAX_CHOICES), np.float32)


class Policy:
    """Holds no state of any environment, so one policy can serve several batches of them."""

    def __init__(self, inference: Inference, functions: Iterable[int] | None = None) -> None:
        """`functions` has the ids of the only ones that it may call."""
        self.inference, self.encoding = inference, inference.encoding
        self.repertoire = Repertoire(functions)

    def initial_state(self, num_envs: int) -> PolicyState:
        core = np.zeros((num_envs, self.inference.state_size), np.float32)
        return PolicyState(np.full(num_envs, NO_FUNCTION, np.int32), no_aims(num_envs), core)

    def act(
        self,
        observation: Observation,
        state: PolicyState,
        uniforms: Floats,
        epsilon: float | None = None,
    ) -> PolicyOutput:
        """Samples an action for each row or, given `epsilon`, chooses it epsilon-greedily."""
        inputs = self.encoding.encode(observation, self.repertoire, state.last_function, state.aims)
        actions, choices, log_mu, values, core = self.inference.decide(
            inputs, state.core, uniforms, epsilon
        )
        following = PolicyState(actions[:, Action.function], aims_after(state.aims, actions), core)
        return PolicyOutput(actions, values, log_mu, following, inputs, choices)

    def point_probs(self, output: PolicyOutput, state: PolicyState) -> dict[str, Floats]:
        """Where each point argument might have gone, given the function: [envs, height, width].

        `state` is the one that the actions were chosen in.
        """
        probs = self.inference.point_probs(output.inputs, state.core, output.choices)
        return {
            name: self.encoding.probs_by_pixel(name, probs[name], output.inputs) for name in probs
        }
