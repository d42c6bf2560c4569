"""Scoring an AGENT outside any run."""

import logging
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike, fspath

from sc2agent.agents.evaluation import evaluate
from sc2agent.agents.named import NamedAgent, find_agent
from sc2agent.errors import BadInputError
from sc2agent.games import check_game
from sc2agent.games.protocol import SimOptions
from sc2agent.games.starcraft.versions import version_warning
from sc2agent.results import Evaluation
from sc2agent.settings import GameSpec, StageSettings, with_defaults
from sc2agent.settings.learner import BOT_LEVELS
from sc2agent.storage import open_storage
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
    #: The same seeds under the simulator's perturbed rules, if that was asked for.
    perturbed: Evaluation | None = None

    @property
    def share_kept(self) -> tuple[float, float] | None:
        """Of the score, or on a two-player map of the wins, when perturbed; and its standard error.

        None if there is nothing to keep: the nominal mean is not two standard errors above 0.
        """
        if self.perturbed is None or len(self.perturbed.episodes) < 2:
            return None
        by_wins = MAPS[self.game.map].players > 1
        (nominal, nominal_error), (kept, kept_error) = (
            _mean_and_error([float(e.outcome > 0) if by_wins else e.score for e in each.episodes])
            for each in (self.evaluation, self.perturbed)
        )
        if nominal <= 2 * nominal_error:
            return None
        share = kept / nominal
        return share, math.hypot(kept_error, share * nominal_error) / nominal


def _mean_and_error(values: list[float]) -> tuple[float, float]:
    return statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values))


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
    perturbed: bool = False,
    on_episode: Callable[[int], None] | None = None,
) -> Report:
    """Play `episodes` with sampled actions. The score on Simple64 is the Blizzard score.

    `opponent` is a bot's level or another AGENT, which plays at this one's pace and resolution.
    With `perturbed`, as many are then played under rules that no training has drawn.
    """
    opponent = fspath(opponent) if opponent else None
    replays = fspath(replays) if replays else None
    found = find_agent(fspath(agent), seen_functions, map)
    if perturbed and game != "sim":
        raise BadInputError("Only the simulator's rules can be perturbed, and not StarCraft II's.")
    if replays:
        open_storage(replays)
    stage = setup_for(
        found, map, game, opponent, step_mul, opponent_race=opponent_race, replays=replays
    )
    spec = stage.part(GameSpec)

    def play(options: SimOptions, before: int) -> Evaluation:
        player = found.build(min(episodes, stage.games_per_actor), seed)
        tell = (lambda done: on_episode(before + done)) if on_episode else None
        return evaluate(player, spec, episodes, seed, tell, opponent, options)

    evaluation = play(SimOptions(replays=replays), 0)
    version = evaluation.game_version
    if found.network and version and (warning := version_warning(found.game_version, version)):
        log.warning(warning)
    stressed = play(SimOptions("perturbed"), episodes) if perturbed else None
    return Report(evaluation, spec, found.functions, found.taught_on, stressed)
