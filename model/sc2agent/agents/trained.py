"""An agent that samples its actions from a network."""

import threading
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sc2agent.agents.protocol import Insight
from sc2agent.checkpoints import Checkpoint, Vector
from sc2agent.checkpoints.migration import upgraded
from sc2agent.networks import Network, build_network
from sc2agent.networks.policy import Policy, PolicyOutput, PolicyState
from sc2agent.networks.weights import Weights
from sc2agent.settings import NetworkSpec
from sc2sim.interface import Interface, Observation


def load_network(checkpoint: Checkpoint) -> Network:
    """As a Keras model, it calls only the functions that the checkpoint may."""
    network = build_network(checkpoint.manifest.network.spec())
    Weights(network).load_dict(upgraded(checkpoint.weights))
    functions = checkpoint.manifest.playable_functions
    network.functions = None if functions is None else tuple(sorted({0, *functions}))
    return network


class TrainedAgent:
    def __init__(self, policy: Policy, num_envs: int, seed: int) -> None:
        self.num_envs = num_envs
        self.interface = policy.network.interface
        self.state = policy.initial_state(num_envs)
        self._policy = policy
        self._rng = np.random.default_rng(seed)

    def act(self, observation: Observation) -> NDArray[np.int32]:
        output = self._policy.act(observation, self.state, self._rng)
        self._latest: tuple[PolicyOutput, PolicyState] = (output, self.state)
        self.state = output.state
        return output.actions

    def insight(self) -> Insight:
        output, state = self._latest
        return Insight(output.values, self._policy.point_probs(output, state))

    def reset(self, envs: NDArray[np.bool_]) -> None:
        self.state = self.state.reset(envs)


class FrozenAgent(TrainedAgent):
    """Plays a checkpoint as it was trained: a function that it never met is not on offer.

    `resolution` is the game's, if the agent doesn't get to choose it. A thread's agents of one
    design take turns in one network: loading weights takes a millisecond, and compiling another
    network takes seconds.
    """

    def __init__(
        self, checkpoint: Checkpoint, num_envs: int, seed: int, resolution: Interface | None = None
    ) -> None:
        spec, weights = checkpoint.manifest.network.spec(), upgraded(checkpoint.weights)
        if resolution:
            spec = spec.at(resolution.screen, resolution.minimap)
        # For a lone game XLA is no faster, and takes seconds to compile each shape.
        self._host = host = _host_for(spec, num_envs > 1, threading.get_ident())
        host.weights.load_dict(weights)  # Refuses weights that don't fit.
        self._flat = host.loaded = host.weights.layout.flatten(weights)
        super().__init__(
            host.policy.held_to(checkpoint.manifest.playable_functions), num_envs, seed
        )

    def act(self, observation: Observation) -> NDArray[np.int32]:
        if self._host.loaded is not self._flat:
            self._host.weights.load_flat(self._flat)
            self._host.loaded = self._flat
        return super().act(observation)


class _Host:
    def __init__(self, spec: NetworkSpec, xla: bool) -> None:
        self.policy = Policy(build_network(spec), xla=xla)
        self.weights = Weights(self.policy.network)
        self.loaded: Vector | None = None


@lru_cache(maxsize=4)
def _host_for(spec: NetworkSpec, xla: bool, thread: int) -> _Host:
    return _Host(spec, xla)
