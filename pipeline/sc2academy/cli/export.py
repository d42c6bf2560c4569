"""`sc2academy export`."""

from pathlib import Path
from typing import Annotated

import typer

from sc2academy.cli.destination import Destination, folders_of, stored
from sc2academy.cli.options import ForceOption, ImportOption
from sc2academy.cli.playing import prepare_to_play
from sc2agent.agents.export import as_keras_file
from sc2agent.agents.named import is_stored
from sc2agent.checkpoints import open_checkpoint
from sc2agent.errors import BadInputError


def export(
    agent: Annotated[
        str,
        typer.Argument(metavar="AGENT", help="RUN/STAGE for that stage's best, or a checkpoint."),
    ],
    to: Annotated[Path, typer.Option(metavar="FILE.keras", help="The file to write.")],
    modules: ImportOption = None,
    force: ForceOption = False,
) -> None:
    """Write an agent's network as a Keras model."""
    destination = Destination(to, ".keras")
    if not is_stored(agent):
        raise BadInputError(f"The {agent} agent has no network to export.")
    checkpoint = open_checkpoint(agent)
    destination.claim("export", stored(agent), folders_of(agent), force=force)
    prepare_to_play(modules)
    destination.write(as_keras_file(checkpoint))
    print(to)
