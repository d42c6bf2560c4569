"""Storage in a folder, on a local disk or a shared volume."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sc2agent.storage.protocol import MOST_BYTES, MissingError, StorageError, TooLargeError

_DRAFT = ".draft-"


@dataclass(frozen=True)
class Folder:
    """Each object is a file, written in full under another name and then put in place."""

    path: Path
    poll_seconds: float = 0.1
    quiet_seconds: float = 0.1

    @property
    def location(self) -> str:
        return self.path.as_posix()

    def at(self, prefix: str) -> "Folder":
        return Folder(self.path / prefix)

    def read(self, key: str, most_bytes: int = MOST_BYTES) -> bytes:
        with self._doing("read", key) as path:
            try:
                found = path.stat()
                if found.st_size > most_bytes or not stat.S_ISREG(found.st_mode):
                    raise TooLargeError(str(path), most_bytes)
                return path.read_bytes()
            except (FileNotFoundError, NotADirectoryError):
                raise MissingError(f"{path} does not exist.") from None

    def size(self, key: str) -> int:
        with self._doing("read", key) as path:
            try:
                return path.stat().st_size
            except (FileNotFoundError, NotADirectoryError):
                raise MissingError(f"{path} does not exist.") from None

    def write(self, key: str, data: bytes) -> None:
        with self._doing("write", key) as path, _draft(path, data, 0o666) as draft:
            draft.replace(path)

    def create(self, key: str, data: bytes, *, private: bool = False) -> bool:
        mode = 0o600 if private else 0o666
        with self._doing("write", key) as path, _draft(path, data, mode) as draft:
            try:
                path.hardlink_to(draft)  # Unlike a rename, this never replaces.
            except FileExistsError:
                return False
        return True

    def names(self, prefix: str = "") -> list[str]:
        with self._doing("list", prefix) as path:
            try:
                return sorted(p.name for p in path.iterdir() if not p.name.startswith(_DRAFT))
            except (FileNotFoundError, NotADirectoryError):
                return []

    def move(self, key: str, to: str) -> None:
        with self._doing("move", key) as path:
            target = self.path / to
            if path.is_dir() and target.is_dir():
                for name in self.names(key):
                    self.move(f"{key}/{name}", f"{to}/{name}")
                self.delete(key)
            elif os.path.lexists(path):
                target.parent.mkdir(parents=True, exist_ok=True)
                path.replace(target)

    def delete(self, key: str) -> None:
        with self._doing("delete", key) as path, suppress(FileNotFoundError):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()

    @contextmanager
    def _doing(self, verb: str, key: str) -> Iterator[Path]:
        path = self.path / key
        try:
            yield path
        except OSError as error:
            raise StorageError(f"Can't {verb} {path}: {error.strerror}.") from error


@contextmanager
def _draft(path: Path, data: bytes, mode: int) -> Iterator[Path]:
    """A file beside `path` whose data has reached the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(_DRAFT + secrets.token_hex(8))
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)
    # Or a power cut could undo a commit, and keep the deletions that followed from it.
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        with suppress(OSError):  # Not every network file system can do this.
            os.fsync(folder)
    finally:
        os.close(folder)
