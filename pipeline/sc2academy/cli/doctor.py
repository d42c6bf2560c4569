"""`sc2academy doctor`."""

import platform
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import version
from typing import Literal

import psutil
import typer

from sc2academy.terminal import console
from sc2agent.cpus import usable_cpus
from sc2agent.errors import AcademyError
from sc2agent.settings import GameSpec
from sc2sim.catalog import MAPS

Finding = tuple[Literal["ok", "note", "problem"], str]

_STYLES = {"ok": "green", "note": "yellow", "problem": "red"}


def doctor() -> None:
    """Check StarCraft II, its version and its maps, and say how to get what is missing."""
    out, is_ready = console(), True
    for verdict, text in _examine():
        out.print(f"{verdict:<8}", style=_STYLES[verdict], end="")
        out.print(text.replace("\n", "\n      "), soft_wrap=True)  # A link stays in one piece.
        is_ready &= verdict != "problem"
    if not is_ready:
        out.print("\n`--game starcraft` is not ready. The simulator needs none of that.")
        raise typer.Exit(1)
    out.print("\nReady for `--game starcraft`.")


def _examine() -> Iterator[Finding]:
    from sc2agent.games.starcraft.installation import find_installation  # Loads pysc2.

    gigabytes = psutil.virtual_memory().total / 2**30
    yield "ok", f"Python {platform.python_version()}, pysc2 {version('pysc2')}"
    yield "ok", f"{usable_cpus()} CPUs, {gigabytes:.0f} GiB of memory"
    try:
        installation = find_installation()
        yield "ok", f"{installation.name}, build {installation.build}, is in {installation.folder}"
        found = [name for name in MAPS if installation.has_map(name)]
        if found:
            yield "ok", f"Maps: {', '.join(found)}"
        missing = {name: installation.how_to_get(name) for name in MAPS if name not in found}
        for remedy in dict.fromkeys(missing.values()):
            names = ", ".join(name for name in missing if missing[name] == remedy)
            yield "problem", f"Missing: {names}. {remedy}"
        if found:
            yield from _try_out(found[0])
    except AcademyError as error:
        yield "problem", str(error)


def _try_out(map_name: str) -> Iterator[Finding]:
    from sc2agent.games.starcraft.batch import StarcraftGames
    from sc2agent.games.starcraft.versions import game_played, version_warning
    from sc2sim.interface import Interface

    console(stderr=True).print("Launching the game...", style="dim")
    spec = GameSpec.model_validate({"map": map_name, "game": "starcraft"})
    with closing(StarcraftGames(spec, Interface(), count=1, seed=0, most_failures=1)) as games:
        yield "ok", f"Version {games.version} launches and starts {map_name}"
        if game_played("starcraft", games.version) == "sim":
            yield "note", "This is the simulator, not StarCraft II. Its scores are marked so."
        if games.version and (warning := version_warning(None, games.version)):
            yield "note", warning
