"""A folder that pysc2 takes for an installation of the game."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

#: The stand-in passes for 4.10.0, whose rules the simulator follows, and ends its version with
#: its own name, so that a score from it can't be taken for the real game's.
VERSION, BUILD, DATA_VERSION = "4.10.0.sc2sim", 75689, "B89B5D6FA7CBF6452E721311BFBC6CB2"

#: Every file that is installed says this in its first lines.
MARK = "Written by sc2sim, a simulator that stands in for StarCraft II."

#: A map's data that begins so goes on with a scenario.
SCENARIO_MARK = b"# A scenario for sc2sim.\n"

_EXECUTABLE = "SC2.app/Contents/MacOS/SC2" if sys.platform == "darwin" else "SC2_x64"
_GAME_ENTRIES = ("Versions", "Maps", "SC2Data", "Libs", ".build.info")


class OccupiedError(Exception):
    """The folder holds game files that are not the stand-in's."""


def map_path_of(name: str, players: int) -> str:
    return f"{'Melee' if players == 2 else 'mini_games'}/{name}.SC2Map"


def install(folder: Path) -> None:
    """Makes the folder, or brings an earlier one up to date. It needs `compat.install`."""
    from pysc2 import maps

    for entry in (folder / name for name in _GAME_ENTRIES):
        for path in (entry, *entry.rglob("*")):
            if path.is_symlink() or (path.is_file() and not _is_ours(path)):
                raise OccupiedError(
                    f"{folder} holds {path.relative_to(folder)}, which may be the real game's. "
                    "Nothing was changed. Choose another folder."
                )
    script = f'#!/bin/sh\n# {MARK}\nexec {shlex.quote(sys.executable)} -P -m sc2sim.api "$@"\n'
    _write(folder, Path("Versions", f"Base{BUILD}", _EXECUTABLE), script, 0o755)
    # Maps that the simulator lacks too: it can then say so, where pysc2 would call for a download.
    for path in {each().path for each in maps.get_maps().values()} - {None}:
        _write(folder, Path("Maps", path), f"{MARK}\n", 0o644)


def is_stand_in(folder: Path) -> bool:
    program = folder / "Versions" / f"Base{BUILD}" / _EXECUTABLE
    return program.is_file() and _is_ours(program)


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return MARK.encode() in file.read(256)


def _write(folder: Path, name: Path, text: str, mode: int) -> None:
    """In one move, since another program may be using or installing the same folder."""
    path, content = folder / name, os.fsencode(text)
    if path.is_file() and path.read_bytes() == content and path.stat().st_mode & 0o777 == mode:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as draft:
        draft.write(content)
    Path(draft.name).chmod(mode)
    Path(draft.name).replace(path)
