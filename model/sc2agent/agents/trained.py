"""An agent that samples its actions from a network."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sc2agent.agents.protocol import Insight
from sc2agent.checkpoints import Checkpoint, Layout
from sc2agent.networks import Network, build_network
from sc2agent.networks.policy import Decision, Memory, Policy
from sc2agent.networks.weights import Weights
from sc2agent.settings import NetworkSpec
from sc2sim.interface import Interface, Observation


def load_network(checkpoint: Checkpoint) -> Network:
    network = build_network(checkpoint.manifest.network.spec())
    Weights(network).load_dict(checkpoint.weights)
    return network


class TrainedAgent:
    def __init__(self, policy: Policy, seats: int, seed: int) -> None:
        self.seats = seats
        self.interface = policy.network.interface
        self.memory = policy.blank_memory(seats)
        self._policy = policy
        self._rng = np.random.default_rng(seed)

    def act(self, observation: Observation) -> NDArray[np.int32]:
        decision = self._policy.decide(observation, self.memory, self._rng)
        self._latest: tuple[Decision, Memory] = (decision, self.memory)
        self.memory = decision.memory
        return decision.actions

    def insight(self) -> Insight:
        decision, memory = self._latest
        return Insight(decision.values, self._policy.point_odds(decision, memory))

    def reset(self, seats: NDArray[np.bool_]) -> None:
        self.memory = self.memory.forgetting(seats)


class FrozenAgent(TrainedAgent):
    """Plays a checkpoint. `resolution` is the game's, if the agent doesn't get to choose it.

    Agents of one design take turns in one network: loading weights takes a millisecond, and
    compiling another network takes seconds.
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        functions: tuple[str, ...] | None,
        seats: int,
        seed: int,
        resolution: Interface | None = None,
    ) -> None:
        spec = checkpoint.manifest.network.spec()
        if resolution:
            spec = spec.at(resolution.screen, resolution.minimap)
        # For a lone seat XLA is no faster, and takes seconds to compile each shape.
        self._host = _host_for(spec, xla=seats > 1)
        self._flat = Layout.of(checkpoint.weights).flatten(checkpoint.weights)
        self._host.weights.load_dict(checkpoint.weights)  # Refuses weights that don't fit.
        self._host.loaded = self._flat
        super().__init__(self._host.policy.starting_afresh(functions), seats, seed)

    def act(self, observation: Observation) -> NDArray[np.int32]:
        if self._host.loaded is not self._flat:
            self._host.weights.load_flat(self._flat)
            self._host.loaded = self._flat
        return super().act(observation)


class _Host:
    def __init__(self, spec: NetworkSpec, *, xla: bool) -> None:
        self.policy = Policy(build_network(spec), xla=xla)
        self.weights = Weights(self.policy.network)
        self.loaded: NDArray[np.float32] | None = None


_host_for = lru_cache(maxsize=2)(_Host)
