"""The world that a request to create a game asks for, and its clock."""

import secrets
import threading
import time
from pathlib import Path, PureWindowsPath
from typing import Any

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api

from sc2sim.api.refusals import RefusedError, warn_once
from sc2sim.bots.profiles import LEVEL_IDS
from sc2sim.catalog import LAST_LOOP, LEVELS
from sc2sim.events import Ending, Event
from sc2sim.games import advance, new_games, start_episode
from sc2sim.installation import MARK, SCENARIO_MARK
from sc2sim.reading.document import parse_document
from sc2sim.replay import Recorder
from sc2sim.scenarios import Map, find_map, is_scenario_file, map_names
from sc2sim.scenarios.finding import read_scenario
from sc2sim.view.camera import Viewport

LOOPS_PER_SECOND = 22.4  # In real time.

_LEVELS = {api.Difficulty.Value(level.title().replace("_", "")): level for level in LEVELS}


class Match:
    def __init__(self, request: Any, map: Map | None = None, games: Any = None) -> None:
        """With `map` and an array of one game, it is about a game that another is playing."""
        self.map = map or _map_of(request)
        self.players = list(request.player_setup)
        _check_players(self.map, self.players)
        seed = request.random_seed if request.HasField("random_seed") else secrets.randbits(32)
        self._games: Any = new_games(self.map, [seed]) if games is None else games
        self.game = self._games[0]
        #: Without feature layers, a screen only decides which raw units are on it.
        self.viewports = [Viewport(64, 64, 64, 64)] * 2
        self.game.setup.fog &= not request.disable_fog
        for index, player in enumerate(self.players):
            if player.type == api.Computer:
                self.game.setup.levels[index] = LEVEL_IDS[_LEVELS[player.difficulty]]
                self.game.setup.races[index] = player.race or common.Random
        self._realtime, self._started_at = request.realtime, 0.0
        #: The players that agents take, the host's first.
        self.agents = [i for i, each in enumerate(self.players) if each.type == api.Participant]
        #: Held for each request, since a guest's come on another thread.
        self.lock = threading.Condition()
        self._wanted: dict[int, int] = {}  # The loop that each player has asked to go on to.

    def join(self, player: int, race: int) -> None:
        """Begins the game once all agents are in."""
        self.game.setup.races[player] = race or common.Random
        self._wanted[player] = 0
        if len(self._wanted) == len(self.agents):
            self.start()
            self.lock.notify_all()
        self.lock.wait_for(lambda: len(self._wanted) == len(self.agents))

    def leave(self, player: int) -> None:
        """Who leaves a game under way has lost it."""
        with self.lock:
            self._wanted[player] = 0
            if not self.game.over:
                self.apply(player, Ending(outcome=-1))

    def apply(self, player: int, event: Event) -> int:
        """Every change from outside comes through here, so that the replay has it."""
        self._recorder.note(player, event)
        refusal = event.apply(self.game, player, self.viewports[player])
        if self.game.over:
            self.lock.notify_all()
        return refusal

    def start(self) -> None:
        start_episode(self.game)
        self.note_start()

    def note_start(self) -> None:
        self.first_cameras = [(each.camera_x, each.camera_y) for each in self.game.players[:2]]
        self.chat: list[tuple[int, Any]] = []  # Each message with its sender.
        self._recorder = Recorder(self.game, self.map)
        self._saved: tuple[Any, int] | None = None
        self._started_at = time.monotonic()

    def replay(self, player: int) -> bytes:
        return self._recorder.replay(player, (self.viewports[0], self.viewports[1])).to_bytes()

    def quick_save(self) -> None:
        if len(self.agents) == 2:
            raise RefusedError("A game of two agents can't be saved.")
        self._saved = self._games.copy(), len(self._recorder.entries)

    def quick_load(self) -> None:
        if not self._saved:
            raise RefusedError("This episode has no quick save.")
        self._games[:], entries = self._saved
        del self._recorder.entries[entries:]
        self._started_at = time.monotonic() - self.game.loop / LOOPS_PER_SECOND

    def step(self, player: int, loops: int) -> None:
        """The game goes only as far as all agents have asked, so this may wait for the other."""
        if self._realtime:
            raise RefusedError("A game in real time can't be stepped.")
        if int(self.game.loop) + loops > LAST_LOOP and not self.game.setup.time_limit:
            raise RefusedError(f"A game can't go past loop {LAST_LOOP}.")
        wanted = self._wanted[player] = int(self.game.loop) + loops
        advance(self.game, min(self._wanted.values()) - int(self.game.loop))
        self.lock.notify_all()
        self.lock.wait_for(lambda: self.game.over or self.game.loop >= wanted)

    def keep_time(self) -> None:
        """In real time, plays the loops that have gone by."""
        if self._realtime:
            due = int((time.monotonic() - self._started_at) * LOOPS_PER_SECOND)
            advance(self.game, due - int(self.game.loop))

    def wait_for(self, loop: int) -> None:
        while self._realtime and self.game.loop < loop and not self.game.over:
            self.lock.wait(0.25 / LOOPS_PER_SECOND)
            self.keep_time()


def _map_of(request: Any) -> Map:
    if not request.WhichOneof("Map"):
        raise RefusedError("No map is named.", "MissingMap")
    path, data = (
        request.battlenet_map_name or request.local_map.map_path,
        request.local_map.map_data,
    )
    try:
        if data.startswith(SCENARIO_MARK):
            return read_scenario(parse_document(data, path), Path(path))
        if is_scenario_file(path):
            return find_map(path)
    except ValueError as error:
        raise RefusedError(str(error), "InvalidMapData") from None
    name = PureWindowsPath(path).stem  # It takes either kind of slash.
    if name.casefold() not in map(str.casefold, map_names()):
        raise RefusedError(
            f"The simulator has no map {name!r}. It has {', '.join(map_names())}, "
            "and takes a scenario's file.",
            "InvalidMapPath",
        )
    if data and MARK.encode() not in data:
        warn_once(f"The simulator plays its own {name}, and doesn't read the map's file.")
    return find_map(name)


def _check_players(map: Map, players: list[Any]) -> None:
    if not players:
        raise RefusedError("No player is named.", "MissingPlayerSetup")
    types = [player.type for player in players]
    if len(types) != map.players or api.Participant not in types or api.Observer in types:
        cast = "an agent against a bot or an agent" if map.players == 2 else "one agent alone"
        raise RefusedError(f"The simulator plays {map.name} with {cast}.", "InvalidPlayerSetup")
    for bot in (player for player in players if player.type == api.Computer):
        if bot.difficulty not in _LEVELS:
            raise RefusedError(
                f"The simulator has no {api.Difficulty.Name(bot.difficulty)} bot. "
                f"Its levels are {', '.join(LEVELS)}.",
                "InvalidPlayerSetup",
            )
        if bot.ai_build != api.RandomBuild:
            warn_once("The simulator's bots choose their own build.")
