"""`sc2academy export`."""

from pathlib import Path
from typing import Annotated

import typer

from sc2academy.cli.destination import Destination, folders_of, stored
from sc2academy.cli.options import ForceOption
from sc2agent.agents.export import as_keras_file
from sc2agent.checkpoints import open_checkpoint
from sc2agent.errors import BadInputError


def export(
    agent: Annotated[
        str,
        typer.Argument(metavar="AGENT", help="RUN/STAGE for that stage's best, or a checkpoint."),
    ],
    to: Annotated[Path, typer.Option(metavar="FILE.keras", help="The file to write.")],
    force: ForceOption = False,
) -> None:
    """Write an agent's network as a Keras model."""
    destination = Destination(to, ".keras")
    if agent.casefold() in ("random", "scripted"):
        raise BadInputError(f"The {agent} agent has no network to export.")
    checkpoint = open_checkpoint(agent)
    destination.claim("export", stored(agent), folders_of(agent), force=force)
    destination.write(as_keras_file(checkpoint))
    print(to)
