"""The commands, and how their failures reach the user."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from sc2academy.cli.compile import compile_curriculum
from sc2academy.cli.doctor import doctor
from sc2academy.cli.evaluate import evaluate
from sc2academy.cli.export import export
from sc2academy.cli.listing import list_all
from sc2academy.cli.logs import logs
from sc2academy.cli.pull import pull
from sc2academy.cli.report import report
from sc2academy.cli.scale import scale
from sc2academy.cli.status import status
from sc2academy.cli.stop import stop
from sc2academy.cli.study import study
from sc2academy.cli.train import train
from sc2academy.cli.watch import watch
from sc2academy.processes.template import Template
from sc2agent.errors import exiting_on_error
from sc2agent.plugins import blaming_users_code

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # They would print local variables, the token among them.
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(train)
app.command()(study)
app.command("list")(list_all)
app.command()(status)
app.command()(logs)
app.command()(scale)
app.command()(stop)
app.command("eval")(evaluate)
app.command()(watch)
app.command()(report)
app.command()(doctor)
app.command()(pull)
app.command()(export)
app.command("compile")(compile_curriculum)


def _show_version(asked: bool) -> None:
    if asked:
        print(version("sc2-academy"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Train StarCraft II agents through a curriculum."""


def run(actors: Template) -> None:
    """`actors` is for `train`, and may be loading already."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Names may not fit the locale.
    with exiting_on_error(), blaming_users_code():
        app(prog_name="sc2academy", obj=actors)
