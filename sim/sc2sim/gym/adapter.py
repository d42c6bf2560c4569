"""What the environments for Gymnasium and for PettingZoo share."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sc2sim.batch import Batch
from sc2sim.catalog import LOOPS_PER_GAME_SECOND, Dynamics, game_seeds
from sc2sim.gym.flat import FlatSpaces
from sc2sim.gym.rendering import render
from sc2sim.gym.spaces import FullSpaces, Spaces
from sc2sim.interface import Interface
from sc2sim.scenarios import MapSource

RENDER_MODES = ["rgb_array"]
_SPEED_UP = 8  # Of a video, beside the game's own clock.


class Adapter:
    """A batch of unseeded games, with its spaces."""

    def __init__(
        self,
        map: MapSource,
        games: int,
        interface: Interface = Interface(),  # noqa: B008 (it is frozen)
        *,
        step_mul: int = 8,
        opponent: str | None = "very_easy",
        race: str = "terran",
        opponent_race: str = "terran",
        reward: Literal["score", "win_loss"] = "score",
        dynamics: Dynamics = "nominal",
        flat: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"the simulator has no render mode {render_mode!r}, only rgb_array")
        if flat and race != "terran":
            raise ValueError("flat spaces have Terran's functions alone")
        self.batch = Batch(
            map,
            games,
            interface,
            step_mul=step_mul,
            seed=np.random.SeedSequence().generate_state(games).tolist(),
            opponent=opponent,
            race=race,
            opponent_race=opponent_race,
            reward=reward,
            dynamics=dynamics,
        )
        self.spaces: Spaces = (FlatSpaces if flat else FullSpaces)(self.batch, interface, step_mul)
        self.render_mode = render_mode
        rate = max(1, _SPEED_UP * LOOPS_PER_GAME_SECOND // step_mul)
        self.metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": rate}

    def reseed(self, game: int, seed: int) -> None:
        """From that game's next reset on."""
        setup = self.batch.games[game].setup
        setup.seed, setup.episode = game_seeds(seed, 1)[0], 0

    def render(self, game: int) -> NDArray[np.uint8] | None:
        return render(self.batch.games[game]) if self.render_mode else None
