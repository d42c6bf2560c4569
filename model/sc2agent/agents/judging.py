"""Scoring an AGENT outside any run."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike, fspath

from sc2agent.agents.evaluation import evaluate
from sc2agent.agents.named import NamedAgent, find_agent
from sc2agent.errors import BadInputError
from sc2agent.games import check_game
from sc2agent.games.starcraft.versions import version_warning
from sc2agent.results import Evaluation
from sc2agent.settings import GameSpec, StageSettings, with_defaults
from sc2agent.settings.learner import BOT_LEVELS
from sc2sim.catalog import MAPS

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Report:
    """An evaluation, with all that must be said beside its score."""

    evaluation: Evaluation
    game: GameSpec
    functions: tuple[str, ...] | None
    #: The maps on which the agent or its ancestors had a teacher. None if that is not known.
    taught_on: tuple[str, ...] | None = None


def setup_for(
    agent: NamedAgent,
    map: str,
    game: str,
    opponent: str | None,
    step_mul: int | None,
    **keys: str | None,
) -> StageSettings:
    """How an agent plays outside training. A stage's defaults know how many games fit a process."""
    if opponent and opponent not in BOT_LEVELS and MAPS[map].players == 1:
        raise BadInputError(f"{map} has no seat for an opponent.")
    given = {
        "map": map,
        "game": game,
        "opponent": opponent if opponent in BOT_LEVELS else None,
        "step_mul": step_mul or agent.step_mul,
        "network": agent.network,
        **keys,
    }
    stage = with_defaults(
        {"name": "eval", "steps": 1, "reward": "score"}
        | {key: value for key, value in given.items() if value is not None}
    )
    check_game(stage.part(GameSpec))
    return stage


def evaluate_agent(
    agent: str | PathLike[str],
    map: str,
    *,
    game: str = "sim",
    episodes: int = 100,
    seed: int = 0,
    opponent: str | PathLike[str] | None = None,
    opponent_race: str | None = None,
    step_mul: int | None = None,
    seen_functions: bool = False,
    replays: str | PathLike[str] | None = None,
    on_episode: Callable[[int], None] | None = None,
) -> Report:
    """Play `episodes` with sampled actions. The score on Simple64 is the Blizzard score.

    `opponent` is a bot's level or another AGENT, which plays at this one's pace and resolution.
    """
    opponent = fspath(opponent) if opponent else None
    replays = fspath(replays) if replays else None
    found = find_agent(fspath(agent), seen_functions, map)
    if replays and game == "sim":
        raise BadInputError("The simulator saves no replays. `sc2academy watch` films an episode.")
    stage = setup_for(
        found, map, game, opponent, step_mul, opponent_race=opponent_race, replays=replays
    )
    spec = stage.part(GameSpec)
    player = found.build(min(episodes, stage.games_per_actor), seed)
    evaluation = evaluate(player, spec, episodes, seed, on_episode, opponent)
    version = evaluation.game_version
    if found.network and version and (warning := version_warning(found.game_version, version)):
        log.warning(warning)
    return Report(evaluation, spec, found.functions, found.taught_on)
