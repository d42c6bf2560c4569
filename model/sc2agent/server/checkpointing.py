"""Between the store's snapshots and the stage's checkpoints."""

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
from sc2agent.checkpoints.migration import upgraded
from sc2agent.checkpoints.pretrained import is_pretrained
from sc2agent.checkpoints.store import best_of
from sc2agent.rl.optimizers import OptimizerState
from sc2agent.rl.schedules import Schedule
from sc2agent.runs import HeldLock, Stage
from sc2agent.runs.teaching import TaughtOn, taught_on, with_own_teacher
from sc2agent.server.store import Snapshot
from sc2agent.settings import GameSpec, NetworkSpec, StageSettings
from sc2agent.storage import DamagedError, StorageError

log = logging.getLogger(__name__)


class CheckpointManager:
    """Writes a stage's checkpoints, and remembers those that are kept."""

    def __init__(self, stage: Stage, settings: StageSettings, writer: HeldLock) -> None:
        self._stage, self._settings, self._writer = stage, settings, writer
        self._stored = stage.checkpoints
        self.kept: list[Checkpoint] = []  # Oldest first.
        self.transfer: Transfer | None = None
        self._taught_on: TaughtOn = ()  # Of the weights that this server began with.

    @property
    def newest(self) -> Checkpoint | None:
        return self.kept[-1] if self.kept else None

    @property
    def evaluated(self) -> list[Checkpoint]:
        return [checkpoint for checkpoint in self.kept if checkpoint.manifest.score]

    @property
    def last_evaluated(self) -> Checkpoint | None:
        return next(reversed(self.evaluated), None)

    @property
    def leader(self) -> Checkpoint | None:
        """The one with the highest evaluation; of equals, the last."""
        scores = {i: c.manifest.score.mean for i, c in enumerate(self.kept) if c.manifest.score}
        return self.kept[max(reversed(scores), key=scores.__getitem__)] if scores else None

    @property
    def best(self) -> Checkpoint | None:
        """The leader, once it has been confirmed. Until then, the leader before it."""
        return best_of(each for each in self.kept if each.manifest.confirmed)

    def restore(self) -> Snapshot | None:
        """The newest sound checkpoint's state, or None if the stage has yet to begin."""
        self.kept = checkpoints = self._stored.all()
        if not checkpoints and not self._stored.unreadable(checkpoints):
            return None
        newest_weights = self._drop_damaged()
        if not self.newest or newest_weights is None:
            raise DamagedError(f"Every checkpoint of {self._stage.storage.location} is damaged.")
        for name in {each.name for each in checkpoints} - {each.name for each in self.kept}:
            self._stored.remove(name)
        self.transfer = self.newest.manifest.transfer
        self._taught_on = taught_on(self.newest)
        return _snapshot_of(self.newest, newest_weights)

    def begin(self, fresh: Mapping[str, Vector], parent_location: str | None) -> Snapshot:
        """Commits the stage's first checkpoint: its parent's weights, where they fit."""
        weights, seen = fresh, frozenset[int]()
        if parent_location:
            parent = open_checkpoint(parent_location)
            if not is_pretrained(parent_location):
                self._pin(parent)
            weights, self.transfer = inherit(fresh, parent, self._settings.new_function_handicap)
            if share := self._settings.reinit_share:
                weights = {
                    name: (1 - share) * weights[name] + share * fresh[name] for name in fresh
                }
            seen = frozenset(parent.manifest.functions_seen)
            self._taught_on = taught_on(parent)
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
            network=StoredNetwork.model_validate(settings.part(NetworkSpec)),
            game=StoredGame.model_validate(settings.part(GameSpec)),
            functions=settings.functions,
            functions_seen=tuple(sorted(snapshot.functions_seen)),
            taught_on=with_own_teacher(self._taught_on, settings)
            if counters.steps
            else self._taught_on,
            hyperparameters=StoredKeys.model_validate(
                snapshot.hyperparameters or Schedule.of(settings).at(counters)
            ),
            optimizer=settings.optimizer,
            optimizer_updates=snapshot.optimizer.updates,
            counters=counters,
            turn=snapshot.turn,
            transfer=self.transfer,
        )
        weights = snapshot.layout.split(snapshot.weights)
        self.kept.append(
            self._stored.add(self._writer, manifest, weights, snapshot.optimizer.moments)
        )
        return self.kept[-1]

    def score(self, checkpoint: Checkpoint, score: Score) -> None:
        self._replace(self._stored.score(self._writer, checkpoint, score))

    def confirm(self, checkpoint: Checkpoint, score: Score) -> None:
        self._replace(self._stored.confirm(self._writer, checkpoint, score))

    def discard(self, checkpoint: Checkpoint, damage: DamagedError) -> None:
        """Lets the next best take its place."""
        log.warning("Passing over a checkpoint. %s", damage)
        self._writer.check()
        self._stored.remove(checkpoint.name)
        self.kept = [each for each in self.kept if each.name != checkpoint.name]

    def prune(self, spare: Collection[Checkpoint]) -> None:
        """The last one evaluated stays too: it tells a successor when the next is due."""
        names = [each.name for each in (*spare, self.leader, self.last_evaluated) if each]
        left = self._stored.prune(self._writer, self._settings.keep_checkpoints, names, self.kept)
        self.kept = [each for each in self.kept if each.name in left]

    def _drop_damaged(self) -> dict[str, Vector] | None:
        """Until the newest, the leader and the best are sound. Returns the newest's weights.

        Each is read once, and no other is read.
        """
        weights = None
        while self.newest and (weights := _sound_weights(self.newest)) is None:
            self.kept = self.kept[:-1]
        sound = [self.newest]
        for choose in (lambda: self.leader, lambda: self.best):
            while (checkpoint := choose()) and checkpoint not in sound:
                if _sound_weights(checkpoint) is None:
                    self.kept = [each for each in self.kept if each is not checkpoint]
                else:
                    sound.append(checkpoint)
        return weights

    def _replace(self, changed: Checkpoint) -> None:
        self.kept = [changed if each.name == changed.name else each for each in self.kept]

    def _pin(self, parent: Checkpoint) -> None:
        try:
            parent.pin(self._stage.storage.location)
        except StorageError as error:  # Another's run may be read-only, and we have our own copy.
            log.warning("The parent checkpoint is not pinned. %s", error)


def load(checkpoint: Checkpoint) -> Snapshot:
    return _snapshot_of(checkpoint, checkpoint.read(WEIGHTS))


def _snapshot_of(checkpoint: Checkpoint, stored: dict[str, Vector]) -> Snapshot:
    manifest, weights = checkpoint.manifest, upgraded(stored)
    layout = Layout.of(weights)
    try:
        moments = {
            name: layout.flatten(upgraded(Layout.of(stored).split(flat), are_statistics=True))
            for name, flat in checkpoint.read(OPTIMIZER).items()
        }
        optimizer = OptimizerState(manifest.optimizer_updates, moments)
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


def flat_weights(checkpoint: Checkpoint) -> Vector:
    weights = upgraded(checkpoint.read(WEIGHTS))
    return Layout.of(weights).flatten(weights)


def _sound_weights(checkpoint: Checkpoint) -> dict[str, Vector] | None:
    """Weights are worth keeping even without their optimiser's statistics."""
    try:
        return checkpoint.read(WEIGHTS)
    except DamagedError as error:
        log.warning("Passing over a checkpoint. %s", error)
        return None
