"""Finds the game and its maps as pysc2 does, and says how to get what is missing."""

import os
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pysc2 import maps, run_configs
from pysc2.lib.sc_process import SC2LaunchError

from sc2agent.errors import BadInputError
from sc2agent.settings import GameSpec
from sc2sim.compat import ignore_command_line
from sc2sim.installation import MARK
from sc2sim.pysc2_maps import ScenarioMap

GET_THE_GAME = """
  On Linux, unzip https://blzdistsc2-a.akamaihd.net/Linux/SC2.4.10.zip
  Entering its password accepts Blizzard's licence. Both are at
  https://github.com/Blizzard/s2client-proto#downloads
  On macOS, install it from Battle.net. Then set SC2PATH to the game's folder.
  To try all this without the game, set SC2PATH to a folder made by `sc2sim install DIR`."""
_MAP_PACKS = {
    "mini_games": "https://github.com/deepmind/pysc2/releases/download/v1.2/mini_games.zip",
    "Melee": "https://blzdistsc2-a.akamaihd.net/MapPacks/Melee.zip (with the game's password)",
}


@dataclass(frozen=True)
class Installation:
    folder: Path
    build: int  # The newest, which is the one that is played.
    is_stand_in: bool  # Whether it is the simulator, as `sc2sim install` puts it there.

    @property
    def name(self) -> str:
        return "The simulator's stand-in" if self.is_stand_in else "StarCraft II"

    def has_map(self, map: str | maps.lib.Map) -> bool:
        found = maps.get(map)
        if isinstance(found, ScenarioMap):
            return self.is_stand_in
        if self.is_stand_in:  # pysc2 is told that it has any map, so that it can explain itself.
            return (self.folder / "Maps" / found.path).is_file()
        try:
            found.data(run_configs.get())
        except (ValueError, OSError):
            return False
        return True

    def how_to_get(self, map_name: str) -> str:
        if self.is_stand_in:
            return f"Run `sc2sim install {shlex.quote(str(self.folder))}` again."
        pack = maps.get(map_name).directory
        return f"Unzip {_MAP_PACKS[pack]} so that the maps lie in {self.folder / 'Maps' / pack}."


def find_installation() -> Installation:
    ignore_command_line()
    try:
        config = run_configs.get()
    except OSError as error:
        place = Path(error.filename).parent
        raise BadInputError(f"StarCraft II is not installed in {place}.{GET_THE_GAME}") from None
    except (SC2LaunchError, ValueError) as error:
        raise BadInputError(f"StarCraft II can't be used: {error}{GET_THE_GAME}") from None
    folder, build = Path(config.data_dir), config.version.build_version
    executable = folder / "Versions" / f"Base{build:05}" / config._exec_name
    if not executable.is_file():
        raise BadInputError(f"StarCraft II lacks its program, {executable}.{GET_THE_GAME}")
    if not os.access(executable, os.X_OK):
        raise BadInputError(f"{executable} is not executable. Run `chmod +x` on it.")
    return Installation(folder, build, _has_mark(executable))


def _has_mark(executable: Path) -> bool:
    with suppress(OSError), executable.open("rb") as file:
        return MARK.encode() in file.read(256)
    return False


class _FileMap(maps.lib.Map):
    def __init__(self, spec: GameSpec) -> None:
        self._spec, self.players = spec, spec.map_players
        self.game_steps_per_episode = spec.map_info.loops

    @property
    def name(self) -> str:
        return self._spec.map

    @property
    def path(self) -> str | None:
        return self._spec.map_file


def pysc2_map(spec: GameSpec) -> maps.lib.Map:
    if spec.scenario:
        return ScenarioMap(spec.scenario)
    return _FileMap(spec) if spec.map_file else maps.get(spec.map)


def check_installed(spec: GameSpec) -> None:
    installation = find_installation()
    if installation.has_map(pysc2_map(spec)):
        return
    if spec.scenario:
        raise BadInputError(f"{spec.map} is a scenario, which only the simulator can play.")
    if spec.map_file:
        raise BadInputError(f"There is no {installation.folder / 'Maps' / spec.map_file}.")
    raise BadInputError(
        f"{installation.name} lacks the map {spec.map}. {installation.how_to_get(spec.map)}"
    )
