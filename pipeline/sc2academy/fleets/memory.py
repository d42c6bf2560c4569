"""The least memory that a stage's processes take, so that what can't fit is refused at once.

The figures are measured lower bounds. A test holds those of rows and weights to the real sizes.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from sc2agent.cgroups import cgroups
from sc2agent.errors import BadInputError
from sc2agent.settings import StageSettings
from sc2sim.interface import PAPER_MINIMAP_LAYERS, PAPER_SCREEN_LAYERS

ACTOR_BYTES = 250e6  # TensorFlow, without the code that processes share. A tiny stage took 397 MB.
SERVER_BYTES = 100e6
GAME_BYTES = 800e3  # One simulated game. StarCraft II's own process is not counted.
#: `compact`'s inputs for one step of one game, at any resolution: with two units, and with 13.
FEW_UNITS_ROW_BYTES, ROW_BYTES = 5_400, 7_100
COMPACT_WEIGHTS = 300_000
#: An actor has its variables, the weights as they arrive, and a gradient. The server has the
#: weights, the optimiser's statistics and a gradient.
COPIES_OF_WEIGHTS = 3
_PAPER_CHANNELS = {"Baseline": 32, "PlusFC": 32, "PlusConv": 16}  # Into the dense layer.
_PAPER_WIDTH = 256


def row_bytes(stage: StageSettings) -> int:
    """What an actor keeps of one step of one game until its unroll is done."""
    if stage.network == "compact":
        return FEW_UNITS_ROW_BYTES if stage.map == "MoveToBeacon" or stage.scenario else ROW_BYTES
    if stage.network_kind == "plug-in":  # Only its code knows.
        return 0
    screen, minimap = _pixels(stage)
    return 2 * (len(PAPER_SCREEN_LAYERS) * screen + len(PAPER_MINIMAP_LAYERS) * minimap)


def weight_count(stage: StageSettings) -> int:
    if stage.network not in _PAPER_CHANNELS:
        return COMPACT_WEIGHTS
    return _PAPER_CHANNELS[stage.network] * sum(_pixels(stage)) * _PAPER_WIDTH


def actor_bytes(stage: StageSettings) -> float:
    games = stage.games_per_actor * (1 + len(stage.rehearse))
    unroll = stage.games_per_actor * stage.unroll * row_bytes(stage)
    return ACTOR_BYTES + games * GAME_BYTES + unroll + COPIES_OF_WEIGHTS * 4 * weight_count(stage)


def server_bytes(stage: StageSettings) -> float:
    return SERVER_BYTES + COPIES_OF_WEIGHTS * 4 * weight_count(stage)


def actors_that_fit(stage: StageSettings) -> int:
    """On this machine, and at least 1. In a population each may have a server of its own."""
    memory, server = usable_memory(), server_bytes(stage)
    if stage.members > 1:
        return max(1, int(memory // (actor_bytes(stage) + server)))
    return max(1, int((memory - server) // actor_bytes(stage)))


def check_machine(stage: StageSettings) -> None:
    """Raises BadInputError if the stage's whole fleet can't fit on this machine."""
    slots, actors, memory = stage.slots or 1, stage.actors or 1, usable_memory()
    needed = slots * (actors * actor_bytes(stage) + server_bytes(stage))
    if needed > memory:
        each = f", {_gib(actor_bytes(stage))} for each of {slots * actors} actors"
        fewer = "actors, " if actors > 1 else "slots, " if slots > 1 else ""
        raise BadInputError(
            f"it needs at least {_gib(needed)} of memory{each if fewer else ''}, and there are "
            f"{_gib(memory)} here. Lower {fewer}{_levers(stage)}."
        )


def check_pod(stage: StageSettings, role: str, limit: float) -> None:
    """The same for a server's or an actor's pod with a memory limit, in bytes."""
    needed = actor_bytes(stage) if role == "actor" else server_bytes(stage)
    if needed > limit:
        lower = f", or lower {_levers(stage)}" if role == "actor" else ""
        raise BadInputError(
            f"each {role} needs at least {_gib(needed)} of memory, and {role}_resources limits it "
            f"to {_gib(limit)}. Raise that{lower}."
        )


def usable_memory(root: Path = Path("/")) -> int:
    """This machine's memory in bytes, or less if a cgroup's limit says so."""
    return min([psutil.virtual_memory().total, *_cgroup_limits(root)])


def _cgroup_limits(root: Path) -> Iterator[int]:
    for version, folder in cgroups(root, "memory"):
        file = "memory.limit_in_bytes" if version == 1 else "memory.max"
        with suppress(OSError, ValueError):  # No limit is written "max".
            yield int((folder / file).read_text())


def _levers(stage: StageSettings) -> str:
    batch = f"games_per_actor ({stage.games_per_actor}) or unroll ({stage.unroll})"
    return batch if stage.network == "compact" else f"screen, minimap, {batch}"


def _pixels(stage: StageSettings) -> tuple[int, int]:
    return stage.screen[0] * stage.screen[1], stage.minimap[0] * stage.minimap[1]


def _gib(size: float) -> str:
    return f"{size / 2**30:,.2f} GiB"
