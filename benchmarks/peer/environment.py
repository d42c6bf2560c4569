"""The Gymnasium adapter in the shape of Sample Factory's batched environments."""

import time
from argparse import Namespace

import numpy as np
import torch
from benchmarks.peer.features import INTERFACE, Encoder
from benchmarks.peer.heads import heads_for
from gymnasium import Env, spaces
from sample_factory.algo.utils.make_env import BatchedListToDictWrapper

from sc2sim.actions import call
from sc2sim.catalog import MAPS
from sc2sim.gym import SimVectorEnv
from sc2sim.interface import Score

STEP_MUL = 8

# Sample Factory predates Gymnasium 1, whose wrappers no longer pass attributes through.
BatchedListToDictWrapper.num_agents = property(lambda wrapper: wrapper.env.num_agents)


class Games(Env):
    """To Sample Factory, each game is an agent of one environment."""

    def __init__(
        self, map: str, cfg: Namespace, env_config: object = None, render_mode: None = None
    ) -> None:
        self.num_agents, self._seed = cfg.games, cfg.seed
        self._episode_steps = MAPS[map].loops // STEP_MUL
        self._heads = heads_for(map, cfg.setting)
        self._games = SimVectorEnv(
            map,
            cfg.games,
            INTERFACE,
            step_mul=STEP_MUL,
            dynamics="randomized",
            autoreset_mode="SameStep",
            copy=False,
        )
        self._encoder = Encoder(cfg.games, self._heads.slots, self._heads.functions)
        self._first_step: float | None = None
        seen = self._describe(self._games.reset()[0])
        self.observation_space = spaces.Dict(
            {name: spaces.Box(-np.inf, np.inf, part.shape[1:]) for name, part in seen.items()}
        )
        self.action_space = spaces.Tuple([spaces.Discrete(size) for size in self._heads.sizes])

    def reset(self, *, seed: int = 0, options: None = None) -> tuple[dict, dict]:
        """Staggers the games' clocks, as our actors do, so that a batch has every phase."""
        games = self.num_agents
        arrays, _ = self._games.reset(seed=(1000 * self._seed + seed) * games)
        starts = np.arange(games) * (self._episode_steps - 1) // games
        idle = np.tile(call("no_op"), (games, 1))
        for step in range(1, starts[-1] + 1):
            self._games.step(idle)
            self._games.reset(options={"reset_mask": starts == step})
        return self._describe(arrays), {}

    def step(self, choices: np.ndarray) -> tuple[dict, np.ndarray, np.ndarray, np.ndarray, dict]:
        self._first_step = self._first_step or time.time()
        calls = self._heads.calls(choices, self._unit_pixels)
        arrays, reward, terminated, truncated, info = self._games.step(calls)
        self._encoder.remember(calls, terminated | truncated)
        if info:
            scores = [last["score"][Score.score] if last else 0 for last in info["final_obs"]]
            info = {"score": torch.from_numpy(np.array(scores)), "first_step": self._first_step}
        return self._describe(arrays), reward.astype(np.float32), terminated, truncated, info

    def _describe(self, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        features, self._unit_pixels = self._encoder.encode(arrays)
        return features
