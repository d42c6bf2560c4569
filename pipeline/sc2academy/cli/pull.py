"""`sc2academy pull`."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.filesize import decimal
from rich.progress import BarColumn, DownloadColumn, Progress

from sc2academy import wording
from sc2academy.cli.options import ForceOption, RunArgument
from sc2academy.pulling import OnProgress, check_folder, pull_stage
from sc2academy.terminal import console
from sc2academy.training import named
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.runs import Run
from sc2agent.storage import DamagedError, local_path


def pull(
    run: RunArgument,
    to: Annotated[str, typer.Option(metavar="DIR", help="Each stage goes to DIR/STAGE.")],
    stage: Annotated[str | None, typer.Option(metavar="NAME", help="Only this stage.")] = None,
    force: ForceOption = False,
) -> None:
    """Fetch and verify each stage's best checkpoint. The run may still be training."""
    if "://" in to:
        raise BadInputError(f"--to: {to!r} is not a folder's path.")
    source = Run(run)
    names = [settings.name for settings in source.plan().stages]
    names = names if stage is None else [named("stage", stage, names)]
    folders = {name: local_path(to) / name for name in names}
    for name, folder in folders.items():  # So that a refusal leaves no mix of two runs behind.
        check_folder(source.stage(name), folder, force=force)
    pulled, damage = 0, []
    for name, folder in folders.items():
        try:
            with _showing_progress(name) as on_progress:
                checkpoint = pull_stage(source.stage(name), folder, on_progress, force=force)
        except DamagedError as error:
            damage.append(str(error))
            continue
        if checkpoint:
            print(f"{folder}: {wording.checkpoint(checkpoint)}", flush=True)
            pulled += 1
        else:
            console(stderr=True).print(f"{name}: no checkpoint yet")
    if damage:
        raise DamagedError("\n".join(damage))
    if not pulled:
        raise AcademyError(f"Nothing to pull yet. See: sc2academy status {shlex.quote(run)}")


@contextmanager
def _showing_progress(name: str) -> Iterator[OnProgress]:
    out = console(stderr=True)
    if not out.is_interactive:
        yield lambda done, total: out.print(f"{name}: {decimal(done)} of {decimal(total)}")
        return
    with Progress(name, BarColumn(), DownloadColumn(), console=out, transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
