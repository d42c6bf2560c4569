"""A league's result: a folder of checkpoints, and the probability of drawing each for a game."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, field_validator

from sc2agent.checkpoints.checkpoint import Checkpoint, committed, copy_weights, erase
from sc2agent.checkpoints.store import RUN_MARK
from sc2agent.storage import DamagedError, Storage, Versioned, read_record, write_record

FOLDER, INDEX = "league", "league.json"
MOST_PLAYERS = 1024

Name = Annotated[str, Field(pattern=r"^[\w-]{1,63}$")]


class Index(Versioned):
    """Written last. Each player's checkpoint is in the folder of its name."""

    weights: dict[Name, NonNegativeFloat] = Field(max_length=MOST_PLAYERS)  # 0 for a mere elite.
    elites: dict[str, Name]  # By cell.

    @field_validator("weights")
    @classmethod
    def _can_be_drawn_from(cls, weights: dict[str, float]) -> dict[str, float]:
        if not 0.99 < sum(weights.values()) < 1.01:
            raise ValueError("should add up to 1")
        return weights


@dataclass(frozen=True)
class Mixture:
    storage: Storage
    index: Index

    @classmethod
    def find(cls, agent: Storage) -> Self | None:
        """In a league's own folder, or in that of a stage or a pulled stage that has one."""
        for storage in (agent, agent.at(FOLDER)) if RUN_MARK not in agent.names() else ():
            if index := read_record(storage, INDEX, Index):
                return cls(storage, index)
        return None

    def player(self, name: str) -> Checkpoint:
        return committed(self.storage.at(name))

    def copy_to(self, storage: Storage) -> None:
        write_mixture(storage, self.index, {name: self.player(name) for name in self.index.weights})


def write_mixture(storage: Storage, index: Index, players: Mapping[str, Checkpoint]) -> None:
    dropped: set[str] = set()
    with suppress(DamagedError):
        if old := read_record(storage, INDEX, Index):
            dropped = old.weights.keys() - players.keys()
    for name, checkpoint in players.items():
        copy_weights(checkpoint, storage.at(name))
    write_record(storage, INDEX, index)
    for name in dropped:
        erase(storage.at(name))
