"""Replays. As in the real game, one holds how an episode began and what the players did.

So only the rules that it was played under can play it back. The file is gzipped JSON.
"""

import gzip
import io
import zlib
from collections import deque
from importlib.metadata import version
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError, model_validator

from sc2sim.batch import Batch
from sc2sim.bots.profiles import LEVEL_IDS
from sc2sim.catalog import LAST_LOOP, MAPS, Dynamics, episode_seed
from sc2sim.engine.dynamics import Draw
from sc2sim.engine.ledger import score_of
from sc2sim.engine.state import Game
from sc2sim.events import Event
from sc2sim.games import advance
from sc2sim.interface import Interface, Observation
from sc2sim.rules.kinds import Race
from sc2sim.scenarios import Map, Scenario
from sc2sim.view.camera import Viewport

MOST_BYTES = 256 * 2**20  # Unpacked.

Seat = Literal[0, 1]


class ReplayError(Exception):
    """The message follows the file's name."""


class Entry(NamedTuple):
    loop: int
    player: Seat
    event: Event


class Replay(BaseModel):
    format: Literal[1]
    version: str  # Of the package that saved it.
    map: str
    scenario: Scenario | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32)]
    dynamics: Dynamics
    fog: bool
    levels: tuple[str | None, str | None]  # Each seat's bot.
    races: tuple[Race, Race] = (Race.terran, Race.terran)  # As they were asked for.
    viewports: tuple[Viewport, Viewport]
    player: Seat  # Who saved it.
    entries: list[Entry]
    loops: Annotated[int, Field(ge=0, le=LAST_LOOP)]
    checksum: int  # Of the last state.

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if not (self.scenario or self.map in MAPS) or {*self.levels} - {None, *LEVEL_IDS}:
            raise ValueError("its map or its bot is unknown")
        if Race.none in self.races:
            raise ValueError("a seat has no race")
        if self.player >= self.played.players or not all(v.is_possible for v in self.viewports):
            raise ValueError("its seats are impossible")
        return self

    @property
    def played(self) -> Map:
        return self.scenario or MAPS[self.map]

    def to_bytes(self) -> bytes:
        return gzip.compress(self.model_dump_json().encode(), mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        if data.startswith(b"MPQ"):
            raise ReplayError("is a replay of StarCraft II, which only that game can play.")
        try:
            text = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
            if len(text) > MOST_BYTES:
                raise ReplayError(f"unpacks to more than {MOST_BYTES >> 20} MiB.")
            return cls.model_validate_json(text)
        except (OSError, EOFError, zlib.error, ValidationError):
            raise ReplayError("is damaged, or is no replay that this version can read.") from None


class Recorder:
    """Records the episode that a game has just begun."""

    def __init__(self, game: Game, map: Map) -> None:
        self.entries: list[Entry] = []
        names = {int(id): name for name, id in LEVEL_IDS.items()}
        self._game, self._map = game, map
        self._levels = [names.get(int(player.bot.level)) for player in game.players[:2]]
        self._races = [int(race) for race in game.setup.races]

    def note(self, player: Any, event: Event) -> None:
        self.entries.append(Entry(int(self._game.loop), player, event))

    def replay(self, player: int, viewports: tuple[Viewport, Viewport]) -> Replay:
        """Of the episode so far."""
        game, setup = self._game, self._game.setup
        return Replay.model_validate(
            {
                "format": 1,
                "version": version("sc2-academy"),
                "map": self._map.name,
                "scenario": self._map if isinstance(self._map, Scenario) else None,
                "seed": episode_seed(int(setup.seed), int(setup.episode) - 1),
                "dynamics": Draw(int(setup.draw)).name,
                "fog": bool(setup.fog),
                "levels": self._levels,
                "races": self._races,
                "viewports": viewports,
                "player": player,
                "entries": self.entries,
                "loops": int(game.loop),
                "checksum": _checksum(game),
            }
        )


class Playback:
    """Plays a replay again, as the player who saved it saw it."""

    def __init__(self, replay: Replay, interface: Interface) -> None:
        self._replay, self._entries = replay, deque(replay.entries)
        self._batch = Batch(
            replay.played, 1, interface, seed=[replay.seed], opponent=None, dynamics=replay.dynamics
        )
        self._game = self._batch.games[0]
        setup = self._game.setup
        setup.fog, setup.episode = replay.fog, 0
        for seat, level in enumerate(replay.levels):
            setup.levels[seat] = LEVEL_IDS[level] if level else 0
            setup.races[seat] = replay.races[seat]
        self._batch.reset()
        self.is_over = False

    @property
    def observation(self) -> Observation:
        return self._batch.observation.take(np.array([self._replay.player]))

    @property
    def outcome(self) -> int:
        return int(self._game.players[self._replay.player].outcome)

    @property
    def is_finished(self) -> bool:
        """Whether the game has reached a result or its map's time limit."""
        return bool(self._game.over or self._game.loop >= self._replay.played.loops)

    def play(self, loops: int) -> list[Event]:
        """Returns what the player did meanwhile. Raises ReplayError if the game ends otherwise."""
        game, replay, done = self._game, self._replay, []
        until = min(int(game.loop) + loops, replay.loops)
        while self._entries and (self._entries[0].loop < until or until == replay.loops):
            loop, player, event = self._entries.popleft()
            advance(game, min(max(loop, 0), until) - int(game.loop))
            event.apply(game, player, replay.viewports[player])
            if player == replay.player:
                done.append(event)
        advance(game, until - int(game.loop))
        self._batch.observe(np.ones(1, np.bool_))
        self.is_over = until == replay.loops
        if game.loop != until or (self.is_over and _checksum(game) != replay.checksum):
            raise ReplayError(
                f"doesn't play out as it was recorded. Version {replay.version} of the simulator "
                "saved it, and only the same rules can play it."
            )
        return done


def _checksum(game: Game) -> int:
    units: Any = game.units[: game.slots]
    figures = [units[field].round() for field in ("tag", "x", "y", "health")]
    scores = [int(game.loop), *(score_of(game, player) for player in game.players[:2])]
    return zlib.crc32(np.concatenate([*figures, scores]).astype("<i8").tobytes())
