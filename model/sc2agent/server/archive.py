"""Between the server's snapshots and the stage's checkpoints."""

import logging
from collections.abc import Collection, Mapping
from datetime import UTC, datetime

from sc2agent.checkpoints import (
    Checkpoint,
    Layout,
    Manifest,
    Score,
    Transfer,
    Vector,
    inherit,
    open_checkpoint,
)
from sc2agent.checkpoints.checkpoint import OPTIMIZER, WEIGHTS
from sc2agent.checkpoints.manifest import StoredGame, StoredKeys, StoredNetwork
from sc2agent.checkpoints.pretrained import is_pretrained
from sc2agent.checkpoints.shelf import best_of
from sc2agent.runs import HeldLock, Stage
from sc2agent.server.optimizers import OptimizerState
from sc2agent.server.parameters import Snapshot
from sc2agent.server.schedules import scheduled
from sc2agent.settings import GameSpec, Hyperparameters, NetworkSpec, StageSettings
from sc2agent.storage import DamagedError, StorageError

log = logging.getLogger(__name__)


class Archive:
    """Writes a stage's checkpoints, and remembers those that matter."""

    def __init__(self, stage: Stage, settings: StageSettings, writer: HeldLock) -> None:
        self._stage, self._settings, self._writer = stage, settings, writer
        self._shelf = stage.checkpoints
        self.transfer: Transfer | None = None
        self.newest: Checkpoint | None = None
        self.last_evaluated: Checkpoint | None = None
        self.best: Checkpoint | None = None

    def resume(self) -> Snapshot | None:
        """The newest sound checkpoint's state, or None if the stage has yet to begin."""
        checkpoints = self._shelf.all()
        if not checkpoints and not self._shelf.unreadable(checkpoints):
            return None
        sound = _without_damaged(checkpoints)
        if not sound:
            raise DamagedError(f"Every checkpoint of {self._stage.storage.location} is damaged.")
        for checkpoint in checkpoints:
            if checkpoint not in sound:
                self._shelf.remove(checkpoint.name)
        self.newest, self.best = sound[-1], best_of(sound)
        self.last_evaluated = next((each for each in sound[::-1] if each.manifest.score), None)
        self.transfer = self.newest.manifest.transfer
        return load(self.newest)

    def begin(self, fresh: Mapping[str, Vector], parent_location: str | None) -> Snapshot:
        """Commits the stage's first checkpoint: its parent's weights, where they fit."""
        weights, seen = fresh, frozenset[int]()
        if parent_location:
            parent = open_checkpoint(parent_location)
            if not is_pretrained(parent_location):
                self._pin(parent)
            weights, self.transfer = inherit(fresh, parent)
            seen = frozenset(parent.manifest.functions_seen)
        layout = Layout.of(weights)
        snapshot = Snapshot(layout, layout.flatten(weights), functions_seen=seen)
        self.save(snapshot)
        return snapshot

    def save(self, snapshot: Snapshot) -> Checkpoint:
        settings, counters = self._settings, snapshot.counters
        if self.newest and self.newest.manifest.counters == counters:
            return self.newest
        manifest = Manifest(
            stage=settings.name,
            created=datetime.now(UTC),
            network=StoredNetwork(**dict(settings.part(NetworkSpec))),
            game=StoredGame(**dict(settings.part(GameSpec))),
            functions=settings.functions,
            functions_seen=tuple(sorted(snapshot.functions_seen)),
            hyperparameters=StoredKeys(
                **dict(
                    snapshot.hyperparameters
                    or scheduled(settings.part(Hyperparameters), settings, counters)
                )
            ),
            optimizer=settings.optimizer,
            optimizer_updates=snapshot.optimizer.updates,
            counters=counters,
            turn=snapshot.turn,
            transfer=self.transfer,
        )
        weights = snapshot.layout.split(snapshot.weights)
        self.newest = self._shelf.add(self._writer, manifest, weights, snapshot.optimizer.slots)
        return self.newest

    def score(self, checkpoint: Checkpoint, score: Score) -> None:
        scored = self._shelf.score(self._writer, checkpoint, score)
        if self.newest and self.newest.name == scored.name:
            self.newest = scored
        evaluated = [each for each in (self.best, self.last_evaluated, scored) if each]
        evaluated.sort(key=lambda each: each.manifest.counters.steps)
        self.best, self.last_evaluated = best_of(evaluated), evaluated[-1]

    def discard(self, best: Checkpoint, damage: DamagedError) -> None:
        """Lets the next best take its place."""
        log.warning("Passing over a checkpoint. %s", damage)
        self._writer.check()
        self._shelf.remove(best.name)
        self.best = best_of(self._shelf.all())

    def prune(self, spare: Collection[Checkpoint]) -> None:
        """The last one evaluated stays too: it tells a successor when the next is due."""
        names = [checkpoint.name for checkpoint in (*spare, self.last_evaluated) if checkpoint]
        self._shelf.prune(self._writer, self._settings.keep_checkpoints, names)

    def _pin(self, parent: Checkpoint) -> None:
        try:
            parent.pin(self._stage.storage.location)
        except StorageError as error:  # Another's run may be read-only, and we have our own copy.
            log.warning("The parent checkpoint is not pinned. %s", error)


def load(checkpoint: Checkpoint) -> Snapshot:
    manifest, weights = checkpoint.manifest, checkpoint.read(WEIGHTS)
    layout = Layout.of(weights)
    try:
        optimizer = OptimizerState(manifest.optimizer_updates, checkpoint.read(OPTIMIZER))
    except DamagedError as error:
        log.warning("The optimiser starts afresh. %s", error)
        optimizer = OptimizerState()
    return Snapshot(
        layout,
        layout.flatten(weights),
        optimizer,
        manifest.counters,
        frozenset(manifest.functions_seen),
        turn=manifest.turn,
    )


def _without_damaged(checkpoints: list[Checkpoint]) -> list[Checkpoint]:
    """Drops checkpoints until the newest and the best are sound. Others aren't worth reading."""
    left = list(checkpoints)
    for choose in (lambda: left[-1] if left else None, lambda: best_of(left)):
        while (checkpoint := choose()) and not _is_sound(checkpoint, checkpoint is best_of(left)):
            left.remove(checkpoint)
    return left


def _is_sound(checkpoint: Checkpoint, is_best: bool) -> bool:
    """The best weights are worth keeping even without their optimiser's statistics."""
    try:
        for file in (WEIGHTS,) if is_best else (WEIGHTS, OPTIMIZER):
            checkpoint.read(file)
    except DamagedError as error:
        log.warning("Passing over a checkpoint. %s", error)
        return False
    return True
