"""`sc2academy doctor`."""

import platform
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from importlib.metadata import version
from typing import Annotated

import psutil
import typer

from sc2academy.cli import training_options as shared
from sc2academy.terminal import Finding, console
from sc2academy.training import TrainingOptions
from sc2agent.cpus import usable_cpus
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.runs import Run
from sc2agent.settings import GameSpec
from sc2sim.catalog import MAPS

_STYLES = {"ok": "green", "note": "yellow", "problem": "red"}


def doctor(
    fleet: shared.FleetOption = "local",
    out: Annotated[
        str | None, typer.Option(metavar="RUN", help="Where the pods must be able to write.")
    ] = None,
    actors: shared.ActorsOption = None,
    image: shared.ImageOption = None,
    namespace: shared.NamespaceOption = None,
    pods: shared.PodsOption = None,
) -> None:
    """Check StarCraft II and its maps or, with --fleet kubernetes, a cluster before a run."""
    options = TrainingOptions(fleet=fleet, image=image, namespace=namespace, pods=pods)
    if options.is_local:
        if out or actors:
            raise BadInputError("--out and --actors go with --fleet kubernetes.")
        return _show(_examine(), "`--game starcraft`", " The simulator needs none of that.")
    if out is None:
        raise BadInputError("Missing option '--out': where the run is to be kept.")
    from sc2academy.fleets.kubernetes.preflight import examine  # Its client is slow to load.

    tell = partial(console(stderr=True).print, style="dim", soft_wrap=True)
    findings = examine(Run(out).location, options.pod_settings, actors, tell)
    return _show(findings, "`--fleet kubernetes`")


def _show(findings: Iterator[Finding], subject: str, comfort: str = "") -> None:
    out, is_ready = console(), True
    for verdict, text in _until_error(findings):
        out.print(f"{verdict:<8}", style=_STYLES[verdict], end="")
        out.print(text.replace("\n", "\n      "), soft_wrap=True)  # A link stays in one piece.
        is_ready &= verdict != "problem"
    if not is_ready:
        out.print(f"\n{subject} is not ready.{comfort}")
        raise typer.Exit(1)
    out.print(f"\nReady for {subject}.")


def _until_error(findings: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except AcademyError as error:
        yield "problem", str(error)


def _examine() -> Iterator[Finding]:
    from sc2agent.games.starcraft.installation import find_installation  # Loads pysc2.

    gigabytes = psutil.virtual_memory().total / 2**30
    yield "ok", f"Python {platform.python_version()}, pysc2 {version('pysc2')}"
    yield "ok", f"{usable_cpus()} CPUs, {gigabytes:.0f} GiB of memory"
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
