"""What a place must do to hold a run. It asks no more than an object store gives."""

from typing import Protocol

from sc2agent.errors import AcademyError

MOST_BYTES = 64 * 2**20  # Of any object but a checkpoint's arrays.


class StorageError(AcademyError):
    """The storage refused or failed. Trying again may work."""


class MissingError(StorageError):
    """There is no such object."""


class DamagedError(AcademyError):
    """A stored object is not what was written."""


class TooLargeError(DamagedError):
    def __init__(self, location: str, most_bytes: int) -> None:
        super().__init__(f"{location} is damaged: it is no file of up to {most_bytes:,} bytes.")


class Storage(Protocol):
    """Objects under keys such as `beacon/status/0001.json`. Every failure is a StorageError."""

    @property
    def location(self) -> str:
        """The absolute form that `open_storage` takes, with `/` between its parts."""

    @property
    def poll_seconds(self) -> float:
        """How long to wait between two looks for a change that is expected."""

    @property
    def quiet_seconds(self) -> float:
        """The same while none is. A bucket charges for each look."""

    def at(self, prefix: str) -> "Storage":
        """The part of this storage under a prefix."""

    def read(self, key: str, most_bytes: int = MOST_BYTES) -> bytes:
        """An object's content, or a MissingError. One that is too large is not read to its end."""

    def size(self, key: str) -> int:
        """An object's length in bytes, or a MissingError."""

    def write(self, key: str, data: bytes) -> None:
        """Sets an object. A reader sees all of the old content or all of the new."""

    def create(self, key: str, data: bytes, *, private: bool = False) -> bool:
        """Writes an object unless it exists. Of any number of rivals, exactly one gets True."""

    def names(self, prefix: str = "") -> list[str]:
        """The objects and prefixes directly under a prefix, sorted."""

    def move(self, key: str, to: str) -> None:
        """Moves an object, or all that is under a prefix, over whatever has the new keys.

        It need not exist. A move that is cut short loses nothing, and the same call completes it.
        """

    def delete(self, key: str) -> None:
        """Removes an object, or all that is under a prefix. It need not exist."""
