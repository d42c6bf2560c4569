"""One of our agents in somebody else's pysc2 loop."""

import secrets
from typing import Any

import numpy as np
from pysc2.agents import base_agent
from pysc2.env import environment
from pysc2.lib import actions

from sc2agent.agents.foreign import find_agent_class, format_for
from sc2agent.agents.named import find_agent, import_agents, is_code
from sc2agent.agents.protocol import Agent, Specialist
from sc2agent.errors import BadInputError
from sc2agent.games.starcraft.translation import encode, function_call, interface_format
from sc2agent.settings import GameSpec
from sc2sim.compat import ignore_command_line


class Pysc2Agent(base_agent.BaseAgent):
    """Give `interface_format` and `step_mul` to the SC2Env that it is to play in."""

    def __init__(self, agent: Agent, step_mul: int) -> None:
        super().__init__()
        self.interface_format = interface_format(agent.interface)
        self.step_mul = step_mul
        self._agent = agent

    def setup(self, obs_spec: Any, action_spec: Any) -> None:
        super().setup(obs_spec, action_spec)
        wanted = self._agent.interface
        sizes = [
            tuple(obs_spec.get(key, ()))[:0:-1] for key in ("feature_screen", "feature_minimap")
        ]
        lacks_units = wanted.max_units and "feature_units" not in obs_spec
        if sizes != [wanted.screen, wanted.minimap] or lacks_units:
            raise BadInputError(
                f"This agent needs a {wanted.screen} screen and a {wanted.minimap} minimap"
                f"{', with feature units' if wanted.max_units else ''}. "
                "Give SC2Env agent_interface_format=agent.interface_format."
            )

    def step(self, obs: environment.TimeStep) -> actions.FunctionCall:
        super().step(obs)
        if isinstance(self._agent, Specialist):
            self._agent.map = obs.observation["map_name"]
        if obs.first():
            self._agent.reset(np.ones(1, np.bool_))
        return function_call(self._agent.act(encode(obs.observation, self._agent.interface))[0])


def load(name: str, seed: int | None, seen_functions: bool) -> Any:
    """Any AGENT as a pysc2 agent with an `interface_format` and a `step_mul`."""
    import_agents(name)
    found = find_agent(name, seen_functions)
    ignore_command_line()  # Or SC2Env would raise, in a program that doesn't use absl.
    step_mul = found.step_mul or GameSpec.model_fields["step_mul"].default
    if is_code(name):
        own = find_agent_class(name)()
        own.interface_format, own.step_mul = format_for(name), step_mul
        return own
    return Pysc2Agent(found.build(1, secrets.randbits(32) if seed is None else seed), step_mul)
