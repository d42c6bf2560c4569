"""From an AGENT's name to the one checkpoint that stands for it."""

import logging
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from sc2agent.checkpoints.checkpoint import MANIFEST, Checkpoint
from sc2agent.checkpoints.manifest import Score
from sc2agent.checkpoints.mixture import Mixture
from sc2agent.checkpoints.pretrained import location_of
from sc2agent.checkpoints.store import CHECKPOINTS, RUN_MARK, SLOT, CheckpointStore
from sc2agent.errors import BadInputError
from sc2agent.storage import DamagedError, Location, Record, Storage, open_storage, read_record
from sc2sim.reading.names import composed, hint

log = logging.getLogger(__name__)


class Found(NamedTuple):
    checkpoint: Checkpoint
    is_substitute: bool  # Whether the stage's best is lost, and these are other weights.


class _Best(Record):
    checkpoint: str
    score: Score


class _Status(Record):
    """The part of a stage's status that names its best. `sc2agent.runs` has the whole."""

    best: _Best | None = None


def open_checkpoint(location: Location) -> Checkpoint:
    """The checkpoint there, a stage's best sound one, or a league's player with the most weight."""
    storage = open_storage(location_of(location))
    if composed(storage.location) != storage.location and not storage.names():
        above, _, name = storage.location.rpartition("/")
        storage = open_storage(f"{above}/{composed(name)}")  # As a curriculum's names are stored.
    if checkpoint := Checkpoint.find(storage):
        _read_weights(checkpoint)
        return checkpoint
    if found := best_sound(storage):
        return found.checkpoint
    raise BadInputError(f"There is no checkpoint at {location}{_advice(storage)}")


def _read_weights(checkpoint: Checkpoint) -> object:
    return checkpoint.weights


def best_sound(
    stage: Storage, read: Callable[[Checkpoint], object] = _read_weights
) -> Found | None:
    """The stage's best checkpoint that `read` takes without a DamagedError. None if it has none.

    If the best is lost, a warning says so, and only weights that the stage has trained and
    evaluated may take its place. Raises DamagedError if there are none.
    """
    named = _named_best(stage)  # Read first, so that the listing is no older than the status.
    ranked = CheckpointStore(stage).ranked()
    loss, lost_sha256 = _lost_manifest(stage, named, ranked), None
    for checkpoint in _candidates(stage, ranked):
        if loss and not _may_substitute(checkpoint) and checkpoint.sha256 != lost_sha256:
            continue
        try:
            read(checkpoint)
        except DamagedError as error:
            if MANIFEST not in checkpoint.storage.names():  # Training has moved on, and pruned it.
                return best_sound(stage, read)
            if not loss:
                loss, lost_sha256 = str(error), checkpoint.sha256
            continue
        is_substitute = loss is not None and checkpoint.sha256 != lost_sha256
        if is_substitute:
            log.warning(
                "%s has lost its best weights. %s Taking the next best checkpoint, from step %s.",
                stage.location,
                loss,
                f"{checkpoint.manifest.counters.steps:,}",
            )
        return Found(checkpoint, is_substitute)
    if loss:
        raise DamagedError(
            f"{stage.location} has lost its best weights, and has no others that were trained and "
            f"evaluated. {loss} Restore the checkpoint, or train the stage again."
        )
    return None


def _named_best(stage: Storage) -> _Best | None:
    """According to the newest status that can be read."""
    names = (name for name in stage.names("status") if re.fullmatch(r"\d+\.json", name))
    for name in sorted(names, key=lambda name: (len(name), name), reverse=True):
        with suppress(DamagedError):
            if status := read_record(stage, f"status/{name}", _Status):
                return status.best
    return None


def _lost_manifest(stage: Storage, named: _Best | None, ranked: list[Checkpoint]) -> str | None:
    """Says so if the best checkpoint may be one that can't be listed."""
    if named is None:
        unlisted = CheckpointStore(stage).unreadable(ranked)
        if unlisted:  # One of them may have been committed since the listing.
            unlisted -= {each.name for each in CheckpointStore(stage).all()}
        missing = max(unlisted, default=None)
    elif any(each.name == named.checkpoint or _has_beaten(each, named) for each in ranked):
        return None
    else:
        missing = named.checkpoint
    return missing and f"The {MANIFEST} of {CHECKPOINTS}/{missing} is damaged or gone."


def _has_beaten(checkpoint: Checkpoint, named: _Best) -> bool:
    """A running stage may prune its former best a moment before its status names the new one."""
    score, confirmed = checkpoint.manifest.score, checkpoint.manifest.confirmed
    is_better = confirmed is not None or (score is not None and score.mean >= named.score.mean)
    return is_better and checkpoint.name > named.checkpoint


def _may_substitute(checkpoint: Checkpoint) -> bool:
    return checkpoint.manifest.score is not None and checkpoint.manifest.counters.steps > 0


def _candidates(stage: Storage, ranked: list[Checkpoint]) -> Iterator[Checkpoint]:
    """A population's own checkpoint is a copy of a player's, so the players follow it."""
    yield from ranked
    names, players = stage.names(), []
    if mixture := Mixture.find(stage):
        weights = mixture.index.weights
        try:
            players.append(mixture.player(max(weights, key=weights.__getitem__)))
        except DamagedError:
            if not ranked:
                raise
    slots = [name for name in names if name.startswith(SLOT) and RUN_MARK not in names]
    in_slots = [each for slot in slots for each in CheckpointStore(stage.at(slot)).ranked()]
    in_slots.sort(key=lambda each: -each.manifest.score.mean if each.manifest.score else math.inf)
    copied = ranked[0].sha256 if ranked else None
    yield from sorted((*players, *in_slots), key=lambda each: each.sha256 != copied)


def _advice(storage: Storage) -> str:
    """Helps one who named a run in place of its stage, or mistyped the stage."""
    if stages := _stages_in(storage):
        return f"; name one of the run's stages: {', '.join(stages)}"
    above, _, name = storage.location.rpartition("/")
    if RUN_MARK in open_storage(above or "/").names():
        return hint(name, _stages_in(open_storage(above))) if not storage.names() else " yet."
    return "."


def _stages_in(storage: Storage) -> list[str]:
    names = storage.names()
    if RUN_MARK not in names:
        return []
    return [name for name in names if storage.names(f"{name}/{CHECKPOINTS}")]
