"""A stage's checkpoints: which there are, which is best, and which may go."""

import logging
import math
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Protocol

from sc2agent.checkpoints.checkpoint import (
    MANIFEST,
    OPTIMIZER,
    WEIGHTS,
    Checkpoint,
    commit,
    erase,
    write_arrays,
)
from sc2agent.checkpoints.layout import Vector
from sc2agent.checkpoints.manifest import Manifest, Score
from sc2agent.storage import DamagedError, Storage

CHECKPOINTS = "checkpoints"
SLOT = "slot-"  # With its number, the prefix of a population's slot under its stage's.
RUN_MARK = "run.json"  # Tells a whole run from an agent.
_NAME = re.compile(r"\d{4,}-\d{6,}")
_UNRANKED = (False, -math.inf)

log = logging.getLogger(__name__)


class Writer(Protocol):
    """Whoever holds the stage's lock."""

    @property
    def epoch(self) -> int: ...

    def check(self) -> None:
        """Raises if another has taken the lock since."""


class CheckpointStore:
    """The checkpoints under a stage's prefix.

    A name is the writer's epoch and a serial number. So no two writers ever touch one file, and
    whatever a replaced writer still had under way sorts before all that its successor writes.
    """

    def __init__(self, stage: Storage) -> None:
        self._storage = stage.at(CHECKPOINTS)

    def all(self) -> list[Checkpoint]:
        """The checkpoints with a sound manifest, oldest first."""
        return self._sound(self._names())

    def find(self, name: str) -> Checkpoint | None:
        """The checkpoint of that name. Raises DamagedError if its manifest can't be read."""
        return Checkpoint.find(self._storage.at(name)) if _NAME.fullmatch(name) else None

    def first(self) -> Checkpoint | None:
        """The oldest with a sound manifest. Reads no other."""
        for name in self._names():
            with suppress(DamagedError):
                if checkpoint := self.find(name):
                    return checkpoint
        return None

    def latest_epoch(self) -> int:
        """The epoch of the last writer that began a checkpoint, or 0."""
        return max((_order(name)[0] for name in self._names()), default=0)

    def best(self) -> Checkpoint | None:
        """The one that `best_of` picks or, before any evaluation, the newest."""
        return next(iter(self.ranked()), None)

    def ranked(self) -> list[Checkpoint]:
        """From the best down, and then those that were never evaluated, from the newest."""
        rising = sorted(self.all(), key=lambda c: _UNRANKED if _is_only_a_start(c) else _merit(c))
        return rising[::-1]

    def add(
        self,
        writer: Writer,
        manifest: Manifest,
        weights: Mapping[str, Vector],
        optimizer: Mapping[str, Vector],
    ) -> Checkpoint:
        serial = max((_order(name)[1] for name in self._names()), default=-1) + 1
        storage = self._storage.at(f"{writer.epoch:04d}-{serial:06d}")
        try:
            files = {
                WEIGHTS: write_arrays(storage, WEIGHTS, weights),
                OPTIMIZER: write_arrays(storage, OPTIMIZER, optimizer),
            }
            writer.check()
        except Exception:
            storage.delete("")  # On a full disk, half a checkpoint would block the next try.
            raise
        return commit(storage, manifest.model_copy(update={"files": files}))

    def score(self, writer: Writer, checkpoint: Checkpoint, score: Score | None) -> Checkpoint:
        writer.check()
        return commit(checkpoint.storage, checkpoint.manifest.model_copy(update={"score": score}))

    def confirm(self, writer: Writer, checkpoint: Checkpoint, score: Score) -> Checkpoint:
        writer.check()
        manifest = checkpoint.manifest.model_copy(update={"confirmed": score})
        return commit(checkpoint.storage, manifest)

    def remove(self, name: str) -> None:
        erase(self._storage.at(name))

    def prune(
        self,
        writer: Writer,
        newest: int,
        spare: Collection[str] = (),
        known: Iterable[Checkpoint] = (),
    ) -> set[str]:
        """Deletes all but the first, the best, the `newest`, the pinned and those to `spare`.

        Returns the names that are left. The manifests of the `known` are not read again.
        """
        names = self._names()
        checkpoints = self._sound(names, known)
        writer.check()
        kept = [checkpoints[0], best_of(checkpoints), *checkpoints[-newest:]] if checkpoints else []
        keep = {checkpoint.name for checkpoint in kept if checkpoint} | set(spare)
        keep |= {each.name for each in checkpoints if each.name not in keep and each.is_pinned()}
        keep |= self._damaged(names, checkpoints)  # Any may be the best, with sound weights.
        for name in names:
            if name not in keep:
                self.remove(name)
        return keep.intersection(names)

    def unreadable(self, readable: Iterable[Checkpoint]) -> set[str]:
        """The names of the others that were committed, whose manifest is therefore damaged."""
        return self._damaged(self._names(), readable)

    def _sound(self, names: Iterable[str], known: Iterable[Checkpoint] = ()) -> list[Checkpoint]:
        found, by_name = [], {checkpoint.name: checkpoint for checkpoint in known}
        for name in names:
            try:
                found.append(by_name.get(name) or Checkpoint.find(self._storage.at(name)))
            except DamagedError as error:
                log.warning("Skipping a checkpoint. %s", error)
        return [checkpoint for checkpoint in found if checkpoint]

    def _damaged(self, names: Iterable[str], readable: Iterable[Checkpoint]) -> set[str]:
        others = set(names) - {checkpoint.name for checkpoint in readable}
        return {name for name in others if MANIFEST in self._storage.names(name)}

    def _names(self) -> list[str]:
        names = (name for name in self._storage.names() if _NAME.fullmatch(name))
        return sorted(names, key=_order)


def best_of(checkpoints: Iterable[Checkpoint]) -> Checkpoint | None:
    """The one with the highest evaluation, among the confirmed ones if there are any.

    Of equals it is the last. The confirming episodes never choose, or they would flatter too.
    """
    return max(reversed([c for c in checkpoints if c.manifest.score]), key=_merit, default=None)


def _merit(checkpoint: Checkpoint) -> tuple[bool, float]:
    score, confirmed = checkpoint.manifest.score, checkpoint.manifest.confirmed
    return (confirmed is not None, score.mean) if score else _UNRANKED


def _is_only_a_start(checkpoint: Checkpoint) -> bool:
    """First weights are scored at once, but outrank none until they have beaten a rival."""
    return not checkpoint.manifest.counters.steps and not checkpoint.manifest.confirmed


def _order(name: str) -> tuple[int, int]:
    epoch, serial = name.split("-")
    return int(epoch), int(serial)
