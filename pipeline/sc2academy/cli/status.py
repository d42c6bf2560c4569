"""`sc2academy status`, and the table that `train` closes with."""

import json
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer
from rich import box
from rich.table import Column, Table
from rich.text import Text

from sc2academy import wording
from sc2academy.cli.options import RunArgument
from sc2academy.launcher import RunSummary, StageSummary, summarize
from sc2academy.population.standings import Listing, tables_of
from sc2academy.terminal import console, print_whole
from sc2agent.runs import Run
from sc2agent.settings import SCRATCH

_STYLES = {
    "running": "cyan",
    "interrupted": "yellow",
    "stale": "yellow",
    "succeeded": "green",
    "failed": "red",
}
_TEACHER_MARKS = {
    "*": "Had a teacher on this map, in this stage or an earlier one.",
    "+": "Had a teacher on other maps, in an earlier stage.",
    "?": "Began with weights that don't record whether they had a teacher.",
}


def status(
    run: RunArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show how far a run has come. It may be training, or not."""
    summary = summarize(Run(run))
    if as_json:
        print(json.dumps(summary.model_dump(mode="json"), indent=2))
        return
    print_summary(summary)
    for stage in summary.stages:
        for listing in tables_of(stage.population) if stage.population else ():
            _print_listing(stage.name, listing)
    for failure in summary.failures():
        print(failure)


def print_summary(summary: RunSummary) -> None:
    scored = [stage for stage in summary.stages if stage.score is not None]
    games = {wording.game_name(stage.game, stage.game_version) for stage in scored}
    out = console()
    name, place = wording.printable(summary.name), wording.printable(summary.location)
    state = (summary.state, _STYLES.get(summary.state, ""))
    out.print(Text.assemble((name, "bold"), f" at {place}: ", state), soft_wrap=True)
    out.print(_table(summary, name_games=len(games) > 1, gap=2 if out.width >= 100 else 1))
    for note in _score_notes(scored):
        out.print(note)
    if len(games) == 1:
        out.print(f"Game of these scores: {games.pop()}.")
    names = [stage.name for stage in summary.stages]
    for before, stage in zip([SCRATCH, *names], summary.stages, strict=False):
        if stage.init_from not in (before, SCRATCH):
            origin = wording.printable(stage.init_from)
            out.print(f"Stage {stage.name!r} starts from {origin}.", soft_wrap=True)
    for stage in summary.stages:
        if stage.functions:
            out.print(f"Stage {stage.name!r} is {wording.held_to(stage.functions)}.")
        if stage.state == "stale":
            reason = wording.printable(stage.reason)
            out.print(f"Stage {stage.name!r} is stale: {reason}.", soft_wrap=True)


def _score_notes(scored: Sequence[StageSummary]) -> Iterator[str]:
    """How the scores were measured, and what the marks beside them mean."""
    if not scored:
        return
    if all(stage.confirmed for stage in scored):
        yield "Scores are means ± one standard error, confirmed on fresh episodes."
    else:
        yield "Scores are means ± one standard error."
        yield "Those in brackets are not confirmed on fresh episodes, and may be too high."
    marks = {_teacher_mark(stage) for stage in scored}
    if marks == {""}:
        yield "No teacher was used."
    yield from (f"{mark} {meaning}" for mark, meaning in _TEACHER_MARKS.items() if mark in marks)


def _teacher_mark(stage: StageSummary) -> str:
    if stage.taught_on is None:
        return "?"
    return "*" if stage.map in stage.taught_on else "+" if stage.taught_on else ""


def _print_listing(stage: str, listing: Listing) -> None:
    table = Table(
        *listing.columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for row in listing.rows:
        table.add_row(*row)
    console().print(Text(f"\n{stage}: {listing.title}", "bold"))
    print_whole(table)


def _table(summary: RunSummary, *, name_games: bool, gap: int) -> Table:
    """Where it would be wider than the terminal, names fold, and figures stay whole."""
    table = Table(
        *(Column(title, overflow="fold") for title in ("stage", "map")),
        Column("state", no_wrap=True),
        *(Column(title, justify="right", no_wrap=True) for title in ("steps", "time")),
        Column("best score", no_wrap=True),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, gap - 1, 0, 0),
    )
    for stage in summary.stages:
        table.add_row(*_row(stage, name_game=name_games))
    return table


def _row(stage: StageSummary, *, name_game: bool) -> list[str | Text]:
    budget = "" if stage.state == "succeeded" else f"/{wording.abbreviated(stage.budget)}"
    return [
        stage.name,
        stage.map,
        Text(stage.state, _STYLES.get(stage.state, "dim")),
        wording.abbreviated(stage.steps) + budget,
        wording.duration(stage.seconds) if stage.seconds else "-",
        "\n".join(_score_lines(stage, name_game=name_game)),
    ]


def _score_lines(stage: StageSummary, *, name_game: bool) -> Iterator[str]:
    if stage.score is None:
        yield "-"
        return
    score = wording.estimate(stage.score, stage.score_error)
    yield (score if stage.confirmed else f"({score})") + _teacher_mark(stage)
    if stage.win_rate is not None:
        yield wording.wins(stage.win_rate, stage.win_rate_error)
        yield f"vs {stage.opponent}"
        if races := wording.races(stage):
            yield races.strip()
    if name_game:
        yield wording.GAME_NAMES[stage.game_played]
