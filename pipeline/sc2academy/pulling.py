"""Copying a stage's best checkpoint to a folder, even while the stage trains."""

import logging
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sc2agent.checkpoints import Checkpoint, Manifest
from sc2agent.checkpoints.checkpoint import MANIFEST, OPTIMIZER, WEIGHTS, commit
from sc2agent.checkpoints.manifest import FileName
from sc2agent.checkpoints.mixture import FOLDER, INDEX, Mixture
from sc2agent.checkpoints.resolve import best_sound
from sc2agent.checkpoints.store import CHECKPOINTS, RUN_MARK
from sc2agent.errors import BadInputError
from sc2agent.runs import Run, Stage
from sc2agent.storage import (
    DamagedError,
    Record,
    Storage,
    StorageError,
    open_storage,
    read_record,
    write_record,
)

#: Is told the bytes done, and the bytes in all.
OnProgress = Callable[[int, int], None]
ORIGIN = "pulled.json"

log = logging.getLogger(__name__)


class Origin(Record):
    """Where a copy was pulled from."""

    run: str
    identity: str | None  # The run's.
    stage: str

    @classmethod
    def of(cls, stage: Stage) -> "Origin":
        run, _, name = stage.storage.location.rpartition("/")
        return cls(run=run, identity=Run(run).identity(), stage=name)

    def is_same_as(self, now: "Origin") -> bool:
        """A run that has been moved is the same one. A copy of it may have trained differently."""
        if self.identity is None or now.identity is None:
            return (self.run, self.stage) == (now.run, now.stage)
        has_moved = "://" not in self.run and Run(self.run).identity() != self.identity
        is_same_run = self.identity == now.identity and (self.run == now.run or has_moved)
        return is_same_run and self.stage == now.stage


def pull_stage(
    stage: Stage, folder: Path, on_progress: OnProgress = lambda *_: None, *, force: bool = False
) -> Checkpoint | None:
    """Returns the checkpoint that `folder` now holds a copy of, or None if the stage has none."""
    check_folder(stage, folder, force=force)
    target = open_storage(folder)
    files: dict[FileName, bytes] = {}

    def fetch_weights(checkpoint: Checkpoint) -> None:
        on_progress(0, _size(checkpoint))
        files.clear()
        files.update(_fetch(checkpoint, WEIGHTS, target))
        if WEIGHTS in files:
            checkpoint.parse(WEIGHTS, files[WEIGHTS])
        on_progress(checkpoint.manifest.files[WEIGHTS].bytes, _size(checkpoint))

    if not (found := best_sound(stage.storage, fetch_weights)):
        return None
    best, manifest = found.checkpoint, found.checkpoint.manifest
    if found.is_substitute and not force:
        _check_is_no_worse(best, target)
    if OPTIMIZER in manifest.files:
        try:
            files |= _fetch(best, OPTIMIZER, target)
        except DamagedError as error:
            if MANIFEST not in best.storage.names():  # Training has moved on, and pruned it.
                return pull_stage(stage, folder, on_progress, force=force)
            log.warning(
                "%s The copy has the weights alone, which is all that an agent needs.", error
            )
            alone = {"files": {WEIGHTS: manifest.files[WEIGHTS]}, "optimizer_updates": 0}
            manifest = manifest.model_copy(update=alone)
        on_progress(_size(best), _size(best))
    _put_in_place(files, manifest, Origin.of(stage), folder.resolve())
    if mixture := Mixture.find(stage.storage):
        mixture.copy_to(target.at(FOLDER))
    elif INDEX in target.names(FOLDER):  # Of another run's league, which `eval` would prefer.
        target.delete(f"{FOLDER}/{INDEX}")
    return best


def check_folder(stage: Stage, folder: Path, *, force: bool = False) -> None:
    """Raises BadInputError unless the folder is empty or holds an earlier copy of this stage."""
    target = open_storage(folder)
    if run := _run_around(Path(target.location)):
        raise BadInputError(f"{folder} is part of the run {run}. Choose another --to.")
    if folder.is_file():
        raise BadInputError(f"{folder} is a file. Choose another --to.")
    if force or not target.names():
        return
    copy, origin = _copy_in(target), None
    with suppress(DamagedError):
        origin = read_record(target, ORIGIN, Origin)
    if origin:
        best = stage.checkpoints.best()
        if origin.is_same_as(Origin.of(stage)) or (copy and best and _are_same(copy, best)):
            return
        holds = f"holds the stage {origin.stage!r} of another run, pulled from {origin.run}"
    elif copy:
        if _came_from(stage, copy):
            return
        holds = f"holds a checkpoint that is not from {stage.storage.location}"
    else:
        holds = f"exists, and has no checkpoint's {MANIFEST}"
    raise BadInputError(f"{folder} {holds}. Choose another --to, or replace it with --force.")


def _run_around(folder: Path) -> Path | None:
    """The run that the folder is, or of which it is a stage or a part of one."""
    stages = [folder, *(each for each in folder.parents if CHECKPOINTS in _names_in(each))]
    runs = (folder, *(stage.parent for stage in stages))
    return next((run for run in runs if RUN_MARK in _names_in(run)), None)


def _names_in(folder: Path) -> list[str]:
    with suppress(StorageError):  # A folder far above may be closed to us.
        return open_storage(folder).names()
    return []


def _copy_in(target: Storage) -> Checkpoint | None:
    with suppress(DamagedError):
        return Checkpoint.find(target)
    return None


def _are_same(one: Checkpoint, other: Checkpoint) -> bool:
    """The weights alone don't tell: a stage's first checkpoint has those of its parent."""
    return (one.sha256, one.manifest.created) == (other.sha256, other.manifest.created)


def _came_from(stage: Stage, copy: Checkpoint) -> bool:
    """For a copy that doesn't say: whether the stage has that checkpoint, or has evaluated it."""
    if any(_are_same(copy, each) for each in stage.checkpoints.all()):
        return True
    manifest, history = copy.manifest, stage.history()
    if not manifest.score or not history or manifest.created.timestamp() < history[0].time:
        return False
    evaluation = (manifest.counters.steps, manifest.score.mean, manifest.score.std)
    return evaluation in (
        (event.steps, event.values.get("mean"), event.values.get("std"))
        for event in history
        if event.kind == "evaluation"
    )


def _check_is_no_worse(substitute: Checkpoint, target: Storage) -> None:
    """An earlier copy may be all that is left of the stage's best."""
    copy, score = _copy_in(target), substitute.manifest.score
    if copy and copy.manifest.score and score and copy.manifest.score.mean > score.mean:
        with suppress(DamagedError):
            copy.verified(WEIGHTS)
            raise BadInputError(
                f"{target.location} holds better weights than the stage has left, and is kept. "
                "Choose another --to, or replace it with --force."
            )


def _size(checkpoint: Checkpoint) -> int:
    return sum(entry.bytes for entry in checkpoint.manifest.files.values())


def _fetch(source: Checkpoint, file: FileName, target: Storage) -> dict[FileName, bytes]:
    """The file's verified content, unless `target` has it already."""
    try:
        Checkpoint(target, source.manifest).verified(file)
    except DamagedError:
        return {file: source.verified(file)}
    return {}


def _put_in_place(
    files: dict[FileName, bytes], manifest: Manifest, origin: Origin, folder: Path
) -> None:
    """Writes beside the folder first, so that a full disk or Ctrl-C spoils no earlier copy."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".pulling-", dir=folder.parent) as beside:
            draft = open_storage(beside)
            for name, data in files.items():
                draft.write(name, data)
            write_record(draft, ORIGIN, origin)
            commit(draft, manifest)
            for part in (ORIGIN, *files, MANIFEST):
                Path(beside, part).replace(folder / part)
        if OPTIMIZER not in manifest.files:
            (folder / OPTIMIZER).unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Can't write to {folder}: {error.strerror}.") from None
