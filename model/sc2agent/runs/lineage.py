"""Whether a stage's score still stands: its weights are there, and its sources are the same.

Weights go by their SHA-256, so they may move. A stage is stale only on evidence. A parent outside
the run that can't be found is none, and neither is a `pretrained:` agent that an upgrade replaced.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from sc2agent.checkpoints import Checkpoint, CheckpointStore
from sc2agent.checkpoints.checkpoint import WEIGHTS
from sc2agent.checkpoints.mixture import Mixture
from sc2agent.checkpoints.pretrained import is_pretrained
from sc2agent.checkpoints.store import best_of
from sc2agent.errors import AcademyError
from sc2agent.runs.stage import Stage
from sc2agent.runs.status import Status
from sc2agent.settings import StageSettings, names_a_stage
from sc2agent.storage import DamagedError, MissingError, open_storage

#: A reader verifies weights up to this size, which takes in `compact`. Of others it asks the size.
SMALL_BYTES = 8 * 2**20

#: Its own best weights are lost; a source in the run has changed; a source outside the run has.
Cause = Literal["lost", "inside", "outside"]
_ROLES = {"init_from": "parent", "teacher": "teacher"}


class Standing(NamedTuple):
    status: Status  # As it may be shown.
    reported: Status  # As `Stage.status` gives it.
    cause: Cause | None = None  # Why it is stale.


def assess(
    stages: Sequence[tuple[StageSettings, Stage]], outgoing: Collection[str], most_read: float
) -> dict[str, Standing]:
    """The standing of each of a plan's stages. What is stored for the `outgoing` doesn't count."""
    standings: dict[str, Standing] = {}
    by_name = {settings.name: stage for settings, stage in stages}

    def changed_source(settings: StageSettings, status: Status) -> tuple[Cause, str] | None:
        for key, source in settings.sources.items():
            origin = Origin(by_name[settings.name], status, key, most_read)
            whose = f"its {_ROLES[key]} {source!r}"
            if not origin.is_known or is_pretrained(source):
                continue
            if not names_a_stage(source):
                if origin.is_at(source) is False:
                    return "outside", f"{whose} now has other weights than it learned from"
            elif theirs := standings.get(source):
                if theirs.cause in ("inside", "outside"):
                    return "inside", f"{whose} is stale"
                if source in outgoing or not origin.is_result_of(by_name[source], theirs.reported):
                    return "inside", f"{whose} no longer has the weights that it learned from"
        return None

    for settings, stage in stages:
        if settings.name in outgoing:
            standings[settings.name] = Standing(Status(), Status())
            continue
        status = stage.status()
        standing = Standing(status, status)
        if fault := changed_source(settings, status):
            standing = Standing(_stale(status, fault[1]), status, fault[0])
        elif loss := lost_weights(stage, status, most_read):
            if status.state == "interrupted":  # Its server goes on from the next best.
                standing = Standing(status.revised(best=None), status)
            else:
                standing = Standing(_stale(status, loss), status, "lost")
        standings[settings.name] = standing
    return standings


def lost_weights(stage: Stage, status: Status, most_read: float = float("inf")) -> str | None:
    """What has become of the weights that the status calls best, unless they are sound."""
    if status.best is None or status.state == "running":  # A live server prunes as we read.
        return None
    best = f"its best checkpoint, {status.best.checkpoint} of step {status.best.steps:,},"
    try:
        checkpoint = stage.checkpoints.find(status.best.checkpoint)
        if checkpoint is None:
            return f"{best} is gone"
        size = checkpoint.manifest.files[WEIGHTS].bytes
        if size <= most_read:
            checkpoint.verified(WEIGHTS)
        elif checkpoint.storage.size(WEIGHTS) != size:
            return f"{best} is damaged"
    except (DamagedError, MissingError, KeyError):
        return f"{best} is damaged"
    return None


def teacher_of(stage: Stage, source: str) -> str:
    """The checkpoint at `source` that has taught the stage so far, be it still best or not."""
    if not is_pretrained(source) and (sha256 := stage.teacher_sha256()):
        return next((each.location for each in held_at(source) if each.sha256 == sha256), source)
    return source


def held_at(location: str) -> list[Checkpoint]:
    """The checkpoints that an AGENT's location has, as far as they can be read."""
    with suppress(AcademyError):
        storage = open_storage(location)
        if checkpoint := Checkpoint.find(storage):
            return [checkpoint]
        if checkpoints := CheckpointStore(storage).all():
            return checkpoints
        if mixture := Mixture.find(storage):
            players = (Checkpoint.find(mixture.storage.at(name)) for name in mixture.index.weights)
            return [player for player in players if player]
    return []


class Origin:
    """What a stage has stored of the weights that it took by one key: `init_from` or `teacher`."""

    def __init__(self, stage: Stage, status: Status, key: str, most_read: float) -> None:
        self._key, self._most_read = key, most_read
        self._first = stage.first_checkpoint()
        self._transfer = (self._first.manifest.transfer if self._first else None) or status.transfer
        if key == "teacher":
            self._sha256 = stage.teacher_sha256() if self._first else None
        else:
            self._sha256 = self._transfer.parent_sha256 if self._transfer else None

    @property
    def is_known(self) -> bool:
        return bool(self._sha256 or self._first)

    @property
    def is_exact(self) -> bool:
        """Whether it can tell the weights by content. Else it only knows when they existed."""
        return bool(self._sha256) or (self._key == "init_from" and self._has_first_weights)

    def is_at(self, location: str) -> bool | None:
        """Whether they are at a location outside the run. None if nothing is there."""
        held = held_at(location)
        if not held:
            return None
        # Any stage begins with its parent's weights. That doesn't make it stand for that parent.
        best = best_of(held) or held[-1]
        own = [c for c in held[::-1] if c is best or c.manifest.counters.steps or c.is_pinned()]
        return any(map(self._could_be, own)) or self._has_trained_on(location, held)

    def is_result_of(self, stage: Stage, status: Status) -> bool:
        """Whether they may be what another stage of the run hands on."""
        if status.best is None:
            return any(map(self._could_be, stage.checkpoints.all()))
        with suppress(DamagedError):
            if best := stage.checkpoints.find(status.best.checkpoint):
                return self._could_be(best)
        return True  # That stage has lost its weights, which says nothing against this one.

    @property
    def _has_first_weights(self) -> bool:
        return bool(self._first and self._transfer and not self._first.manifest.counters.steps)

    def _could_be(self, other: Checkpoint) -> bool:
        if self._sha256:
            return other.sha256 == self._sha256
        # Older runs have no checksums of sources, but a first checkpoint has the parent's arrays.
        first = self._first
        if first is None or first.sha256 == other.sha256:
            return True
        sizes = (each.manifest.files.get(WEIGHTS) for each in (first, other))
        is_small = all(entry and entry.bytes <= self._most_read for entry in sizes)
        if self._transfer and self.is_exact and is_small:
            with suppress(DamagedError):
                ours, theirs = first.read(WEIGHTS), other.read(WEIGHTS)
                copied = ours.keys() & set(self._transfer.copied)
                return all(n in theirs and np.array_equal(ours[n], theirs[n]) for n in copied)
        return other.manifest.created <= first.manifest.created

    def _has_trained_on(self, location: str, held: list[Checkpoint]) -> bool:
        """Whether the parent was training when we began, and may have pruned what we took."""
        if not (
            self._first and self._transfer and self._transfer.parent.startswith(f"{location}/")
        ):
            return False
        return held[0].manifest.created < self._first.manifest.created < held[-1].manifest.created


def _stale(status: Status, reason: str) -> Status:
    stale = status.ended("stale", reason)
    return stale.revised(best=None, latest=None, training_score=None, recent={})
