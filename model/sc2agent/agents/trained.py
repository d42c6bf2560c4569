"""An agent that samples its actions from a network."""

import threading
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sc2agent import plugins
from sc2agent.agents.protocol import Insight
from sc2agent.checkpoints import Checkpoint, Vector
from sc2agent.checkpoints.migration import check_fit, upgraded
from sc2agent.inference import Inference, make_inference
from sc2agent.inference.policy import Policy, PolicyOutput, PolicyState, draw_uniforms
from sc2agent.settings import NetworkSpec
from sc2sim.actions import Action
from sc2sim.interface import Interface, Observation


class TrainedAgent:
    def __init__(self, policy: Policy, num_envs: int, seed: int) -> None:
        self.num_envs = num_envs
        self.interface = policy.encoding.interface
        self.state = policy.initial_state(num_envs)
        self._policy = policy
        self._rng = np.random.default_rng(seed)
        self._playing = np.arange(num_envs)  # The environments that `state` has.

    def act(self, observation: Observation) -> NDArray[np.int32]:
        uniforms = draw_uniforms(self._rng, self.num_envs)[self._playing]
        if len(self._playing) < self.num_envs:
            observation = observation.take(self._playing)
        output = self._policy.act(observation, self.state, uniforms)
        self._latest: tuple[PolicyOutput, PolicyState] = (output, self.state)
        self.state = output.state
        actions = np.zeros((self.num_envs, len(Action)), np.int32)
        actions[self._playing] = output.actions
        return actions

    def insight(self) -> Insight:
        output, state = self._latest
        return Insight(output.values, self._policy.point_probs(output, state))

    def reset(self, envs: NDArray[np.bool_]) -> None:
        self.state = self.state.reset(envs[self._playing])

    def retire(self, envs: NDArray[np.bool_]) -> None:
        """Spends nothing more on these. The others get the draws that they would have got."""
        kept = np.flatnonzero(~envs[self._playing])
        self._playing, self.state = self._playing[kept], self.state.take(kept)


class FrozenAgent(TrainedAgent):
    """Plays a checkpoint as it was trained: a function that it never met is not on offer.

    `resolution` is the game's, if the agent doesn't get to choose it. A thread's agents of one
    design take turns in one `Inference`, since making a TensorFlow graph takes seconds.
    """

    def __init__(
        self, checkpoint: Checkpoint, num_envs: int, seed: int, resolution: Interface | None = None
    ) -> None:
        spec, weights = checkpoint.manifest.network.spec(), upgraded(checkpoint.weights)
        if resolution:
            spec = spec.at(resolution.screen, resolution.minimap)
        code = plugins.find(spec.network) if spec.network_kind == "plug-in" else None
        self._host = _host_for(spec.model_dump_json(), threading.get_ident(), code)
        inference = self._host.inference
        check_fit(inference.layout, weights)
        self._flat = inference.layout.flatten(weights)
        super().__init__(Policy(inference, checkpoint.manifest.playable_functions), num_envs, seed)

    def act(self, observation: Observation) -> NDArray[np.int32]:
        if self._host.loaded is not self._flat:
            self._host.inference.load(self._flat)
            self._host.loaded = self._flat
        return super().act(observation)


@dataclass
class _Host:
    inference: Inference
    loaded: Vector | None = None


@lru_cache(maxsize=4)
def _host_for(spec: str, thread: int, code: object) -> _Host:
    """`code` tells a class that a notebook has defined again from the earlier one."""
    return _Host(make_inference(NetworkSpec.model_validate_json(spec)))
