"""A game of two agents as one of PettingZoo's parallel environments."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import ArrayLike
from pettingzoo import ParallelEnv

from sc2sim.gym.adapter import Adapter
from sc2sim.gym.spaces import copied

ByAgent = dict[str, Any]


class SimParallelEnv(ParallelEnv):
    """`options` are those of the Gymnasium environments, but for `opponent`."""

    def __init__(self, map: str = "Simple64", **options: Any) -> None:
        self._games = games = Adapter(map, 1, opponent=None, **options)
        if games.batch.seats != 2:
            raise ValueError(f"{games.batch.map.name} is for one player. Use Gymnasium for it.")
        self.possible_agents = ["player_1", "player_2"]
        self.agents: list[str] = []
        self.render_mode, self.metadata = games.render_mode, games.metadata | {"name": "sc2sim_v0"}
        # Each agent's spaces draw samples of their own.
        self.observation_spaces = {
            a: deepcopy(games.spaces.observation) for a in self.possible_agents
        }
        self.action_spaces = {a: deepcopy(games.spaces.action) for a in self.possible_agents}

    def observation_space(self, agent: str) -> Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self._games.reseed(0, seed)
        self._games.batch.reset()
        self.agents = list(self.possible_agents)
        return self._observe()

    def step(self, actions: Mapping[str, ArrayLike]) -> tuple[ByAgent, ...]:
        if not self.agents:
            return {}, {}, {}, {}, {}
        calls = self._games.spaces.calls(np.array([actions[agent] for agent in self.agents]))
        step = self._games.batch.step(calls)
        seen, infos = self._observe()
        if step.over.any():
            for agent, outcome in zip(self.agents, step.outcome.tolist(), strict=True):
                infos[agent]["outcome"] = outcome
            self.agents = []
        parts = (step.reward, step.ended, step.cut_short)
        return seen, *(dict(zip(seen, part.tolist(), strict=True)) for part in parts), infos

    def render(self) -> Any:
        return self._games.render(0)

    def _observe(self) -> tuple[ByAgent, ByAgent]:
        """An info's `action_mask` is what the action space's `sample` takes."""
        spaces, seats = self._games.spaces, list(enumerate(self.possible_agents))
        seen, masks = spaces.observe(), spaces.masks().view(np.int8)
        ends = np.cumsum(spaces.action.nvec)[:-1]
        return (
            {agent: copied(seen, row) for row, agent in seats},
            {agent: {"action_mask": tuple(np.split(masks[row], ends))} for row, agent in seats},
        )


parallel_env = SimParallelEnv
