"""`sc2academy study`."""

import sys
from typing import Annotated

import typer
from rich import box
from rich.table import Table

from sc2academy import launcher
from sc2academy.cli import training_options as shared
from sc2academy.cli.options import LOCATIONS, CurriculumArgument, count_option
from sc2academy.curriculum.overrides import parse_setting, parse_variation
from sc2academy.studies.design import MOST_RUNS
from sc2academy.terminal import print_whole
from sc2academy.training import TrainingOptions


def study(
    curriculum: CurriculumArgument,
    out: Annotated[str, typer.Option(metavar="DIR", help=LOCATIONS)],
    seeds: Annotated[int, count_option(1, MOST_RUNS, "How many runs each variation gets.")] = 3,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[STAGE.]KEY=A,B",
            help="Try each value. If repeated, every combination.",
            autocompletion=shared.complete_key,
        ),
    ] = None,
    goal: Annotated[
        list[str] | None,
        typer.Option(metavar="[STAGE=]SCORE", help="The score to count the steps to."),
    ] = None,
    jobs: Annotated[
        int | None, count_option(1, MOST_RUNS, "Runs at once; else as CPUs allow, or 4 in pods.")
    ] = None,
    settings: shared.SetOption = None,
    game: shared.GameOption = None,
    fleet: shared.FleetOption = "local",
    actors: shared.ActorsOption = None,
    budget_scale: shared.ScaleOption = 1,
    no_teachers: shared.NoTeachersOption = False,
    redo: shared.RedoOption = None,
    image: shared.ImageOption = None,
    namespace: shared.NamespaceOption = None,
    pods: shared.PodsOption = None,
) -> None:
    """Train a curriculum over seeds and variations, and compare them. It resumes as train does."""
    options = TrainingOptions(
        game=game,
        fleet=fleet,
        actors=actors,
        budget_scale=budget_scale,
        no_teachers=no_teachers,
        set=[parse_setting(each) for each in settings or ()],
        redo=redo or (),
        image=image,
        namespace=namespace,
        pods=pods,
    )
    axes = [parse_variation(each) for each in vary or ()]
    from sc2academy.studies.running import run_study  # Loads matplotlib.

    shared.stop_on_signals()
    try:
        results = run_study(curriculum, out, options, seeds, axes, goal or (), jobs)
    except shared.Interrupted as interruption:
        print(launcher.StoppedError(), file=sys.stderr)
        raise typer.Exit(interruption.exit_code) from None
    columns, *rows = results.table()
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    print_whole(table)
    print(*results.notes(), sep="\n")
    results.check_complete()
