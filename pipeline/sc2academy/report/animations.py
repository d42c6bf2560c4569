"""An animation of each stage's best agent."""

import base64
from dataclasses import dataclass

from sc2academy.report.records import StageRecord
from sc2academy.watch import Film, film_agent
from sc2agent.errors import AcademyError, BadInputError

FRAMES = 125  # Room for every second step of a two-minute minigame.


@dataclass(frozen=True)
class Animation:
    caption: str
    source: str | None = None  # A data URL.


def animate(stage: StageRecord) -> Animation:
    """A stage that can't be filmed gets a caption that says why, and spoils no other."""
    try:
        film = _film(stage)
    except AcademyError as error:
        return Animation(f"No animation. {error}")
    source = f"data:image/gif;base64,{base64.b64encode(film.gif).decode()}"
    return Animation(f"One episode of the best checkpoint: {film.result}.", source)


def _film(stage: StageRecord) -> Film:
    settings = stage.settings
    agent, label = stage.location, stage.label
    try:
        return film_agent(
            agent,
            settings.map,
            game=settings.game,
            opponent=settings.opponent,
            opponent_race=settings.opponent_race,
            frames=FRAMES,
            label=label,
        )
    except BadInputError:
        if settings.game == "sim":
            raise
    # A run on the real game is often read on a machine that doesn't have it.
    return film_agent(agent, settings.map, game="sim", frames=FRAMES, label=label)
