"""Many games as one of Gymnasium's vector environments."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from sc2sim.gym.adapter import Adapter
from sc2sim.gym.spaces import copied
from sc2sim.interface import Interface
from sc2sim.scenarios import MapSource

Flags = NDArray[np.bool_]
Info = dict[str, Any]


class SimVectorEnv(VectorEnv):
    """Gives what a `SyncVectorEnv` of `SimEnv`s would, from one `Batch`.

    `options` are `step_mul`, `opponent`, `reward`, `dynamics`, `flat` and `render_mode`.
    Without `copy`, an observation is the batch's own arrays, which the next call overwrites.
    """

    def __init__(
        self,
        map: MapSource,
        num_envs: int = 1,
        interface: Interface = Interface(),  # noqa: B008 (it is frozen)
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        **options: Any,
    ) -> None:
        self._mode, self._copy = AutoresetMode(autoreset_mode), copy
        self._games = games = Adapter(map, num_envs, interface, **options)
        self._batch, self._spaces = games.batch, games.spaces
        if self._batch.seats > 1:
            raise ValueError("Gymnasium has one agent in a game, so opponent must be a bot's level")
        self._over = np.zeros(num_envs, np.bool_)
        self.num_envs, self.render_mode = num_envs, games.render_mode
        self.metadata = games.metadata | {"autoreset_mode": self._mode}
        self.single_observation_space = self._spaces.observation
        self.single_action_space = self._spaces.action
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        """An int seeds game `i` with `seed + i`. `options["reset_mask"]` chooses the games."""
        if seed is None:
            seed = [None] * self.num_envs
        elif isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        chosen = np.asarray((options or {}).get("reset_mask", np.ones_like(self._over)))
        if len(seed) != self.num_envs:
            raise ValueError(f"seed must be one int, or {self.num_envs} of them")
        if chosen.dtype != np.bool_ or chosen.shape != self._over.shape:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, one for each game")
        for game, game_seed in enumerate(seed):
            if chosen[game] and game_seed is not None:
                self._games.reseed(game, game_seed)
        self._restart(chosen)
        return self._observe(), {}

    def step(self, actions: ArrayLike) -> tuple[Any, NDArray[np.float64], Flags, Flags, Info]:
        due = self._over
        if self._mode is AutoresetMode.DISABLED and due.any():
            raise ResetNeeded("An episode is over. Reset its game before the next step.")
        # Games that are due stand still, and repeat their ending.
        step = self._batch.step(self._spaces.calls(actions))
        terminated, truncated = step.ended & ~due, step.cut_short & ~due
        self._over = over = terminated | truncated
        info = _masked("outcome", step.outcome * over, over) if over.any() else {}
        if due.any():
            self._restart(due)
        elif info and self._mode is AutoresetMode.SAME_STEP:
            last, seen = np.full(self.num_envs, None, object), self._spaces.observe()
            for game in np.flatnonzero(over).tolist():
                last[game] = copied(seen, game)
            info = _masked("final_obs", last, over) | _masked("final_info", info, over)
            self._restart(over)
        return self._observe(), step.reward.astype(np.float64), terminated, truncated, info

    def action_masks(self) -> Flags:
        """[envs, options]: for each of the action's parts in turn, which values are allowed."""
        return self._spaces.masks()

    def render(self) -> tuple[Any, ...]:
        return tuple(map(self._games.render, range(self.num_envs)))

    def _restart(self, games: Flags) -> None:
        self._batch.reset(games)
        self._over = self._over & ~games

    def _observe(self) -> Any:
        seen = self._spaces.observe()
        return copied(seen) if self._copy else seen


def _masked(key: str, values: object, games: Flags) -> Info:
    """An entry of a vector environment's info, with the mask of the games that have it."""
    return {key: values, f"_{key}": games.copy()}
