"""`sc2academy list`."""

from collections.abc import Iterator
from typing import Annotated, get_args

import typer
from rich.table import Column, Table

from sc2academy import wording
from sc2academy.curriculum import shipped_names
from sc2academy.launcher import summarize
from sc2academy.studies.design import find_study
from sc2academy.terminal import console
from sc2agent.checkpoints.pretrained import shipped_agents
from sc2agent.checkpoints.store import RUN_MARK
from sc2agent.errors import AcademyError
from sc2agent.runs import Run
from sc2agent.settings.learner import Algorithm, Network
from sc2agent.storage import open_storage
from sc2sim.catalog import MAPS
from sc2sim.scenarios import map_names


def list_all(
    folder: Annotated[
        str | None,
        typer.Argument(
            metavar="[FOLDER]", help="List only the runs there, or in a bucket's prefix."
        ),
    ] = None,
) -> None:
    """List what is built in, and the runs and studies in ./runs."""
    out = console()
    if folder is None:
        names = {
            "curricula": shipped_names(),
            "maps": MAPS,
            "scenarios": [name for name in map_names() if name not in MAPS],
            "agents": shipped_agents(),
            "networks": get_args(Network),
            "algorithms": get_args(Algorithm),
        }
        table = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
        for kind, each in names.items():
            table.add_row(kind, ", ".join(each))
        out.print(table, "")
    table = Table.grid(Column(style="bold", overflow="fold"), Column(), Column(), padding=(0, 2))
    for row in _runs_in(place := folder or "runs"):
        table.add_row(*map(wording.printable, row))
    out.print(table if table.rows else f"There is no run in {wording.printable(place)}.")


def _runs_in(folder: str) -> Iterator[tuple[str, str, str]]:
    storage = open_storage(folder)
    for name in storage.names():
        inner, location = storage.at(name), f"{folder.rstrip('/')}/{name}"
        try:
            if RUN_MARK in (present := inner.names()):
                summary = summarize(Run(inner.location))
                done = sum(stage.state == "succeeded" for stage in summary.stages)
                stages = wording.counted(len(summary.stages), "stage")
                yield location, summary.state, f"{summary.name}: {done} of {stages} done"
            elif present and (study := find_study(inner)):
                yield location, "study", wording.counted(len(study.trials), "run")
        except AcademyError as error:
            yield location, "unreadable", str(error)
