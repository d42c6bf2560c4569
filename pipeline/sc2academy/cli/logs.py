"""`sc2academy logs`."""

from typing import Annotated

import typer

from sc2academy import wording
from sc2academy.cli.options import RunArgument
from sc2agent.errors import BadInputError
from sc2agent.runs import Run
from sc2sim.reading.names import match


def logs(
    run: RunArgument,
    stage: Annotated[
        str | None, typer.Argument(metavar="[STAGE]", help="Else every stage.")
    ] = None,
) -> None:
    """Print what a run's servers and actors have logged."""
    found = Run(run)
    names = [each.name for each in found.plan().stages]
    try:
        names = [match(stage, names, "stage")] if stage else names
    except ValueError as error:
        raise BadInputError(str(error)) from None
    parts = [
        f"==> {name}/{post} <==\n{log.rstrip()}"
        for name in names
        for post, log in found.stage(name).logs().items()
    ]
    print(wording.printable("\n\n".join(parts)) or "No process has left a log yet.")
