"""One game as a Gymnasium environment."""

from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from sc2sim.gym.adapter import RENDER_MODES
from sc2sim.gym.spaces import copied
from sc2sim.gym.vector import Flags, Info, SimVectorEnv
from sc2sim.scenarios import MapSource


class SimEnv(Env[Any, ArrayLike]):
    """`options` are those of `SimVectorEnv`."""

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012 (Gymnasium reads it from the class)

    def __init__(self, map: MapSource, **options: Any) -> None:
        self._game = SimVectorEnv(map, autoreset_mode=AutoresetMode.DISABLED, copy=False, **options)
        self.observation_space = self._game.single_observation_space
        self.action_space = self._game.single_action_space
        self.render_mode = self._game.render_mode
        self.metadata = self.metadata | {"render_fps": self._game.metadata["render_fps"]}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        return copied(self._game.reset(seed=seed)[0], 0), {}

    def step(self, action: ArrayLike) -> tuple[Any, float, bool, bool, Info]:
        seen, reward, terminated, truncated, info = self._game.step(np.asarray(action)[None])
        info = {"outcome": int(info["outcome"][0])} if info else {}
        return copied(seen, 0), float(reward[0]), bool(terminated[0]), bool(truncated[0]), info

    def action_masks(self) -> Flags:
        """As sb3-contrib's `MaskablePPO` asks for them."""
        return self._game.action_masks()[0]

    def render(self) -> Any:
        return self._game.render()[0]
