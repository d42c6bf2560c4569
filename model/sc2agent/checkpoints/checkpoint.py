"""Writing, reading and verifying one checkpoint."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import safetensors.numpy

from sc2agent.checkpoints.layout import Vector
from sc2agent.checkpoints.manifest import FileEntry, FileName, Manifest
from sc2agent.storage import DamagedError, MissingError, Storage, read_record, write_record

MANIFEST = "manifest.json"
WEIGHTS: FileName = "weights.safetensors"
OPTIMIZER: FileName = "optimizer.safetensors"
PINS = "pins"


@dataclass(frozen=True)
class Checkpoint:
    """A committed checkpoint. Its arrays are read, and verified, when they are asked for."""

    storage: Storage
    manifest: Manifest

    @classmethod
    def find(cls, storage: Storage) -> "Checkpoint | None":
        manifest = read_record(storage, MANIFEST, Manifest)
        return cls(storage, manifest) if manifest else None

    @property
    def location(self) -> str:
        return self.storage.location

    @property
    def name(self) -> str:
        return self.location.rpartition("/")[2]

    @property
    def sha256(self) -> str | None:
        """Names the weights by their content, wherever they lie."""
        entry = self.manifest.files.get(WEIGHTS)
        return entry.sha256 if entry else None

    @cached_property
    def weights(self) -> dict[str, Vector]:
        """The network's arrays by name, kept after the first use."""
        return self.read(WEIGHTS)

    def read(self, file: FileName) -> dict[str, Vector]:
        """The arrays of one file. Raises DamagedError unless they are exactly as written."""
        return self.parse(file, self.verified(file))

    def parse(self, file: FileName, data: bytes) -> dict[str, Vector]:
        """The arrays in a file's verified content. Raises DamagedError unless all are usable."""
        try:
            arrays = safetensors.numpy.load(data)
        except (safetensors.SafetensorError, KeyError) as error:  # A type that numpy lacks.
            raise DamagedError(f"{self.location}/{file} is damaged: {error}") from None
        if not all(a.dtype == np.float32 and np.isfinite(a).all() for a in arrays.values()):
            raise DamagedError(f"{self.location}/{file} is damaged: not all is finite float32.")
        return arrays

    def verified(self, file: FileName) -> bytes:
        """One file's content, if its checksum is the manifest's."""
        try:
            entry = self.manifest.files[file]
            data = self.storage.read(file, entry.bytes)
        except (KeyError, MissingError):
            raise DamagedError(f"The checkpoint {self.location} has lost its {file}.") from None
        if _entry_for(data) != entry:
            raise DamagedError(f"{self.location}/{file} is damaged: its checksum is wrong.")
        return data

    def pin(self, holder: str) -> None:
        """Keeps retention from deleting this checkpoint, on behalf of whoever refers to it."""
        self.storage.write(_pin_key(holder), holder.encode())

    def unpin(self, holder: str) -> None:
        self.storage.delete(_pin_key(holder))

    def is_pinned(self) -> bool:
        return bool(self.storage.names(PINS))


def committed(storage: Storage) -> Checkpoint:
    """A checkpoint that is known to have been written. Its weights are verified."""
    checkpoint = Checkpoint.find(storage)
    if checkpoint is None:
        raise DamagedError(f"The checkpoint {storage.location} is gone.")
    _ = checkpoint.weights
    return checkpoint


def write_arrays(storage: Storage, file: FileName, arrays: Mapping[str, Vector]) -> FileEntry:
    data = safetensors.numpy.save(dict(arrays))
    storage.write(file, data)
    return _entry_for(data)


def commit(storage: Storage, manifest: Manifest) -> Checkpoint:
    write_record(storage, MANIFEST, manifest)
    return Checkpoint(storage, manifest)


def erase(storage: Storage) -> None:
    """Deletes a checkpoint, or what there is of one. Whatever a user has put beside it stays."""
    storage.delete(MANIFEST)  # First, so that no reader finds a part.
    ours = (WEIGHTS, OPTIMIZER, PINS)
    for name in ours if set(storage.names()) - set(ours) else [""]:
        storage.delete(name)


def copy_weights(checkpoint: Checkpoint, storage: Storage) -> Checkpoint:
    """A copy to play or to start from: without the optimiser, and without its place in a run."""
    files = {WEIGHTS: write_arrays(storage, WEIGHTS, checkpoint.weights)}
    left_out = {"transfer": None, "turn": None, "optimizer_updates": 0}
    return commit(storage, checkpoint.manifest.model_copy(update={"files": files, **left_out}))


def _entry_for(data: bytes) -> FileEntry:
    return FileEntry(bytes=len(data), sha256=hashlib.sha256(data).hexdigest())


def _pin_key(holder: str) -> str:
    return f"{PINS}/{hashlib.sha256(holder.encode()).hexdigest()[:16]}"
