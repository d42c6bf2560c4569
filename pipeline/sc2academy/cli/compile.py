"""`sc2academy compile`."""

from pathlib import Path
from typing import Annotated

import typer

from sc2academy.cli.destination import Destination
from sc2academy.cli.options import CurriculumArgument, ForceOption
from sc2academy.curriculum.loading import find_curriculum
from sc2academy.fleets.kubernetes import load_pod_settings
from sc2agent.storage import local_path


def compile_curriculum(
    curriculum: CurriculumArgument,
    to: Annotated[Path, typer.Option(metavar="FILE.yaml", help="The file to write.")],
    pods: Annotated[
        str | None, typer.Option(metavar="FILE", help="Pod settings, as the parameters' defaults.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Turn a curriculum into a pipeline for `kfp run submit`."""
    destination = Destination(to, ".yaml", ".yml")
    source = find_curriculum(curriculum)
    # A shipped curriculum goes by its name, wherever the package is installed.
    subject = source.resolve() if source == local_path(curriculum) else source.stem
    inputs = [source, local_path(pods)] if pods else [source]
    destination.claim("compile", [subject], inputs, force=force)
    settings = load_pod_settings(pods)
    from sc2academy.kubeflow.definition import compile_pipeline  # kfp is slow to load.

    destination.write(compile_pipeline(curriculum, settings).encode())
    print(to)
