"""`sc2academy eval`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from sc2academy import wording
from sc2academy.cli import playing
from sc2academy.cli.options import ImportOption, count_option
from sc2academy.terminal import console
from sc2agent.checkpoints import Score
from sc2agent.games.starcraft.versions import game_played
from sc2agent.settings.learner import OwnMapSpec, SupervisionSpec
from sc2agent.timer import Timer

if TYPE_CHECKING:
    from sc2agent.agents.judging import Report

MOST_EPISODES = 100_000
PLAIN_LINE_SECONDS = 10
_TWO_PLAYER_KEYS = {"opponent", "race", "opponent_race", "reward"}


def evaluate(
    agent: playing.AgentArgument,
    map_name: Annotated[str, playing.MAP_OPTION],
    opponent: playing.OpponentOption = None,
    race: playing.RaceOption = None,
    opponent_race: playing.OpponentRaceOption = None,
    episodes: Annotated[int, count_option(1, MOST_EPISODES, "How many to play.")] = 100,
    game: playing.GameOption = "sim",
    seed: playing.SeedOption = 0,
    step_mul: playing.StepMulOption = None,
    seen_functions: Annotated[
        bool, typer.Option("--seen-functions", help="List the functions offered in training.")
    ] = False,
    replays: Annotated[
        str | None, typer.Option(metavar="DIR", help="Save each episode's replay there.")
    ] = None,
    perturbed: Annotated[
        bool, typer.Option("--perturbed", help="Also play under rules that training never draws.")
    ] = False,
    modules: ImportOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Play episodes with an agent, and print its score."""
    map_name, game, opponent = playing.proper_names(agent, map_name, game, opponent)
    race, opponent_race = playing.proper_races(race, opponent_race)
    with redirect_stdout(sys.stderr):  # What a user's code prints is no part of the result.
        playing.prepare_to_play(modules)
    from sc2agent.agents import evaluate_agent  # Loads the game, which other commands can skip.
    from sc2agent.agents.named import is_stored

    with _counting(episodes * (1 + perturbed)) as on_episode, redirect_stdout(sys.stderr):
        report = evaluate_agent(
            agent,
            map_name,
            game=game,
            episodes=episodes,
            seed=seed,
            opponent=opponent,
            race=race,
            opponent_race=opponent_race,
            step_mul=step_mul,
            seen_functions=seen_functions,
            replays=replays,
            perturbed=perturbed,
            on_episode=on_episode,
        )
    if as_json:
        print(json.dumps(_as_json(agent, report, opponent, seed), indent=2))
        return
    played = report.game
    teacher = wording.teaching(report.taught_on, played.map) if is_stored(agent) else None
    score = Score.of(report.evaluation, played, opponent)
    print(f"{agent} on {played.map}: {wording.score(score, played, report.functions, teacher)}")
    if report.perturbed:
        score = Score.of(report.perturbed, played, opponent)
        print(f"Under perturbed rules: {wording.score(score, played, report.functions, teacher)}")
        print(wording.share_kept(report.share_kept, played))


def _as_json(agent: str, report: "Report", opponent: str | None, seed: int) -> dict[str, Any]:
    score, played = Score.of(report.evaluation, report.game, opponent), report.game
    has_opponent = played.map_info.players > 1
    left_out = {
        *SupervisionSpec.model_fields,
        *OwnMapSpec.model_fields,
        "ladder",
        *(() if has_opponent else _TWO_PLAYER_KEYS),
    }
    result = {
        "agent": agent,
        **played.model_dump(exclude=left_out),
        "game_played": game_played(played.game, score.game_version),
        "seed": seed,
        **score.model_dump(exclude_none=True),
        "error": score.error,
    }
    if has_opponent:
        result |= {"win_rate_error": score.win_rate_error, "behaviour": report.evaluation.behaviour}
    if report.perturbed:
        stressed, kept = Score.of(report.perturbed, played, opponent), report.share_kept
        result["perturbed"] = {
            **stressed.figures,
            "share_kept": kept and kept[0],
            "share_kept_error": kept and kept[1],
            "scores": report.perturbed.scores,
        }
    return result | {
        "functions": report.functions,
        "taught_on": report.taught_on,
        "scores": report.evaluation.scores,
    }


@contextmanager
def _counting(episodes: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that shows how many episodes have been played."""
    out = console(stderr=True)
    if out.is_interactive:
        columns = ("Episodes", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=out, transient=True) as bar:
            task = bar.add_task("", total=episodes)
            yield lambda done: bar.update(task, completed=done)
        return
    timer = Timer(PLAIN_LINE_SECONDS)

    def print_now_and_then(done: int) -> None:
        if timer.is_due:
            out.print(f"{done}/{episodes} episodes")
            timer.restart()

    yield print_now_and_then
