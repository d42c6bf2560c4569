"""`sc2sim install` and `sc2sim run`."""

import os
import shlex
import sys
import zlib
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from platformdirs import user_cache_path

from sc2sim import compat, installation

app = typer.Typer(
    help="Run pysc2 programs against the built-in simulator, in place of StarCraft II.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command()
def install(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="Where to make it.")],
) -> None:
    """Make a folder to use as SC2PATH. A real installation is never overwritten."""
    if not folder:
        _refuse("DIR is empty. Name a folder.")
    try:
        path = Path(folder).expanduser().resolve()
    except RuntimeError as error:  # A ~name that is no user's, or a loop of links.
        _refuse(f"{folder}: {error}")
    _install(path)
    from sc2sim.api.warm_up import warm_up  # Loads the engine.

    warm_up()
    print(f"export SC2PATH={shlex.quote(str(path))}")


@app.command(context_settings={"allow_interspersed_args": False, "ignore_unknown_options": True})
def run(
    program: Annotated[
        list[str],
        typer.Argument(metavar="(-m MODULE | SCRIPT) [ARGS...]", help="As you would give python."),
    ],
) -> None:
    """Run a pysc2 program, unchanged, against the simulator."""
    if program == ["-m"]:
        _refuse("-m needs a module, such as pysc2.bin.agent.")
    # The folder names this Python, so each environment has its own.
    cache = Path(os.environ.get("SC2SIM_CACHE") or user_cache_path("sc2sim")).resolve()
    folder = cache / f"stand-in-{zlib.crc32(os.fsencode(sys.executable)):08x}"
    _install(folder, advice=" Set SC2SIM_CACHE to a folder that can be written.")
    paths = [str(Path(__file__).with_name("startup")), os.environ.get("PYTHONPATH", "")]
    additions = {"SC2PATH": str(folder), "PYTHONPATH": os.pathsep.join(filter(None, paths))}
    # pysc2's viewer draws from a second thread, which today's SDL allows only without OpenGL.
    defaults = {"SDL_FRAMEBUFFER_ACCELERATION": "0"}
    os.execve(sys.executable, [sys.executable, *program], {**defaults, **os.environ, **additions})


def _install(folder: Path, advice: str = "") -> None:
    compat.install()
    try:
        installation.install(folder)
    except installation.OccupiedError as error:
        _refuse(str(error))
    except OSError as error:
        _refuse(f"Can't install in {folder}: {error.strerror}.{advice}")


def _refuse(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise typer.Exit(2)


def main() -> None:
    app(prog_name="sc2sim")
