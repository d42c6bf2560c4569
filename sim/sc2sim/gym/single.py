"""One game as a Gymnasium environment."""

from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from sc2sim.gym.spaces import Arrays, row_of
from sc2sim.gym.vector import Info, SimVectorEnv


class SimEnv(Env[Arrays, ArrayLike]):
    """`options` are a `Batch`'s `interface`, `step_mul`, `opponent`, `reward` and `dynamics`."""

    def __init__(self, map: str, render_mode: None = None, **options: Any) -> None:
        if render_mode is not None:
            raise ValueError(f"the simulator has no render mode {render_mode!r}")
        self._game = SimVectorEnv(map, autoreset_mode=AutoresetMode.DISABLED, copy=False, **options)
        self.observation_space = self._game.single_observation_space
        self.action_space = self._game.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Arrays, Info]:
        super().reset(seed=seed)
        return row_of(self._game.reset(seed=seed)[0], 0), {}

    def step(self, action: ArrayLike) -> tuple[Arrays, float, bool, bool, Info]:
        arrays, reward, terminated, truncated, info = self._game.step(np.asarray(action)[None])
        info = {"outcome": int(info["outcome"][0])} if info else {}
        return row_of(arrays, 0), float(reward[0]), bool(terminated[0]), bool(truncated[0]), info
