"""`sc2academy scale`."""

import time
from typing import Annotated

import typer

from sc2academy import wording
from sc2academy.cli.options import RunArgument, count_option
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.runs import Run
from sc2agent.settings.stage import MOST_ACTORS
from sc2agent.timer import Timer
from sc2sim.reading.names import match

PATIENCE_SECONDS = 20  # Besides the time that a launcher takes to look at the run.


def scale(
    run: RunArgument,
    actors: Annotated[int, count_option(1, MOST_ACTORS, "In a population, for each slot.")],
    stage: Annotated[
        str | None, typer.Option(metavar="NAME", help="Else every stage that is training.")
    ] = None,
) -> None:
    """Change the number of a running stage's actors. Its server goes on."""
    found = Run(run)
    statuses = found.statuses()
    try:
        asked = [match(stage, list(statuses), "stage")] if stage else list(statuses)
    except ValueError as error:
        raise BadInputError(str(error)) from None
    names = [name for name in asked if statuses[name].state == "running"]
    if not names or not found.ask(actors=dict.fromkeys(names, actors)):
        raise BadInputError(
            f"{asked[0] if stage else found.location} is not training. Give `train` --actors."
        )
    patience = Timer(PATIENCE_SECONDS + found.storage.quiet_seconds)
    for name in names:
        while getattr(found.stage(name).launched_settings(), "actors", None) != actors:
            if patience.is_due:
                raise AcademyError(f"{name} has not changed. Its launcher's output says why.")
            time.sleep(found.storage.poll_seconds)
        print(f"{name} goes on with {wording.counted(actors, 'actor')}.")
