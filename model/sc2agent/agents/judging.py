"""Scoring an AGENT outside any run."""

import logging
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any

from pydantic import ValidationError

from sc2agent.agents.evaluation import evaluate
from sc2agent.agents.named import NamedAgent, find_agent, import_agents
from sc2agent.errors import BadInputError, reading_input
from sc2agent.games import check_game
from sc2agent.games.protocol import SimOptions
from sc2agent.games.starcraft.versions import version_warning
from sc2agent.results import Evaluation
from sc2agent.settings import GameSpec, StageSettings, with_defaults
from sc2agent.settings.learner import BOT_LEVELS, OwnMapSpec, map_keys
from sc2agent.storage import open_storage
from sc2sim.reading.mistakes import explain
from sc2sim.reading.names import fold, match
from sc2sim.scenarios import MapSource, map_names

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
        by_wins = self.game.map_info.players > 1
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
    map: MapSource,
    game: str,
    opponent: str | None,
    step_mul: int | None,
    **keys: str | None,
) -> StageSettings:
    """How an agent plays outside training. A stage's defaults know how many games fit a process."""
    given = {
        "map_players": 2 if opponent else 1,
        **_keys_of(map, agent),
        "game": game,
        "opponent": opponent if opponent in BOT_LEVELS else None,
        "step_mul": step_mul or agent.step_mul,
        "network": agent.network,
        **keys,
        "race": keys.get("race") or agent.race,
    }
    if agent.network is None and agent.race not in (None, given["race"]):
        raise BadInputError(f"That opening is for {agent.race} alone. `scripted` plays any race.")
    if opponent and opponent not in BOT_LEVELS:
        own = find_agent(opponent, map=given["map"]).race
        if own and keys.get("opponent_race") not in (None, own):
            raise BadInputError(f"As an opponent, {opponent} plays its own race, which is {own}.")
        given["opponent_race"] = own or keys.get("opponent_race")
    stage = with_defaults(
        {"name": "eval", "steps": 1, "reward": "score"}
        | {key: value for key, value in given.items() if value is not None}
    )
    if opponent and opponent not in BOT_LEVELS and stage.map_info.players == 1:
        raise BadInputError(f"{stage.map} has no seat for an opponent.")
    check_game(stage.part(GameSpec))
    return stage


def _keys_of(map: MapSource, agent: NamedAgent) -> dict[str, Any]:
    """The name of the map that an agent was trained on needs no file, since the agent keeps it."""
    home = agent.trained_on
    if home and isinstance(map, str) and fold(map) == fold(home.map):
        stored = home.model_dump(include={"map", *OwnMapSpec.model_fields})
        try:
            GameSpec.model_validate(stored)
        except ValidationError as error:
            problem = explain(error.errors()[0])
            raise BadInputError(f"This version can't play the agent's own map: {problem}") from None
        return stored
    with reading_input():
        keys = map_keys(map)
    if len(keys) == 1:
        try:
            match(str(keys["map"]), map_names(), "map")
        except ValueError as error:
            raise BadInputError(str(error)) from None
    return keys


def evaluate_agent(
    agent: str | PathLike[str],
    map: MapSource,
    *,
    game: str = "sim",
    episodes: int = 100,
    seed: int = 0,
    opponent: str | PathLike[str] | None = None,
    race: str | None = None,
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
    import_agents(fspath(agent), opponent)
    found = find_agent(fspath(agent), seen_functions, str(map))
    if perturbed and game != "sim":
        raise BadInputError("Only the simulator's rules can be perturbed, and not StarCraft II's.")
    if replays:
        open_storage(replays)
    stage = setup_for(
        found,
        map,
        game,
        opponent,
        step_mul,
        race=race,
        opponent_race=opponent_race,
        replays=replays,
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
