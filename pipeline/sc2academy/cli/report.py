"""`sc2academy report`."""

from pathlib import Path
from typing import Annotated

import typer

from sc2academy.cli.destination import Destination, folders_of, stored
from sc2academy.cli.options import ForceOption, ImportOption
from sc2academy.cli.playing import prepare_to_play
from sc2academy.terminal import console


def report(
    runs: Annotated[
        list[str],
        typer.Argument(
            metavar="RUN...", help="Folders, or places in buckets. Several are overlaid."
        ),
    ],
    to: Annotated[
        Path, typer.Option(metavar="FILE.html", help="Or FILE.svg, for the learning curves alone.")
    ],
    stages: Annotated[
        list[str] | None,
        typer.Option("--stage", metavar="NAME", help="Only this stage. May be repeated."),
    ] = None,
    by_map: Annotated[
        bool, typer.Option("--by-map", help="Compare all the stages of a map in one chart.")
    ] = False,
    animations: Annotated[
        bool, typer.Option(help="Film each stage's agent, which takes a few seconds a stage.")
    ] = True,
    modules: ImportOption = None,
    force: ForceOption = False,
) -> None:
    """Write one self-contained page about runs, finished or not."""
    destination = Destination(to, ".html", ".htm", ".svg")
    subjects = sorted(map(stored, runs), key=str)
    subject = [part for each in subjects for part in each]
    destination.claim("report", subject, folders_of(*runs), force=force)
    prepare_to_play(modules)
    from sc2academy.report import read_runs, render_curves, render_page  # Slow to load.

    with console(stderr=True).status("Writing the report"):
        records, only = read_runs(runs), stages or ()
        if destination.suffix == ".svg":
            content = render_curves(records, only, by_map=by_map)
        elif animations:
            from sc2academy.report.animations import animate  # Loads the game.

            content = render_page(records, only, animate, by_map=by_map)
        else:
            content = render_page(records, only, by_map=by_map)
    destination.write(content.encode())
    print(to)
