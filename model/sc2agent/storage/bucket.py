"""Storage under a prefix of a bucket. `gcs.py` and `s3.py` have what differs between services."""

import io
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple, Protocol, Self

from sc2agent.errors import BadInputError
from sc2agent.storage.protocol import MOST_BYTES, MissingError, StorageError, TooLargeError

SERVICES = {"gs": "sc2agent.storage.gcs", "s3": "sc2agent.storage.s3"}
# With a client's own minute, one stalled renewal would get no retry, and would cost a lock.
REQUEST_SECONDS = 10.0
PAGE_SIZE = 1000
MOST_RIVALS = 10  # That may rewrite an object while one write waits for its turn.


class RefusedError(StorageError, BadInputError):
    """The bucket is missing or closed to us, which only the user can mend."""


class Stat(NamedTuple):
    size: int
    version: str  # GCS's generation, or S3's ETag.
    mark: str | None  # What its writer gave to `put`.


class Service(Protocol):
    """A module with one service's calls. An object is given by its bucket and its full name."""

    def explaining(self, bucket: str, cannot: str) -> AbstractContextManager[None]:
        """Turns each failure of the calls below into a StorageError that begins with `cannot`."""

    def get(self, bucket: str, name: str, into: io.BytesIO) -> bool:
        """Returns whether the object exists."""

    def stat(self, bucket: str, name: str) -> Stat | None: ...

    def put(self, bucket: str, name: str, data: bytes, over: str | None, mark: str) -> str | None:
        """Writes only over that version, or over nothing. Returns the new version if it did."""

    def listing(self, bucket: str, prefix: str, *, is_deep: bool) -> list[str]:
        """Full names. Unless it is deep, one that ends with `/` stands for all that is under it."""

    def copy(self, bucket: str, name: str, to: str) -> None: ...

    def delete(self, bucket: str, names: Sequence[str]) -> None: ...

    def check_conditions(self, bucket: str, scratch: str) -> None:
        """Raises RefusedError if `put` would write whatever is there."""


@dataclass(frozen=True)
class Bucket:
    """An upload appears whole or not at all, and checksums are verified both ways."""

    scheme: str
    name: str
    prefix: str = ""
    poll_seconds: float = 1.0
    quiet_seconds: float = 30.0

    @classmethod
    def parse(cls, location: str) -> Self:
        scheme, _, rest = location.partition("://")
        scheme, (name, *parts) = scheme.lower(), rest.split("/")
        if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]", name):
            raise BadInputError(
                f"{location}: a bucket's name has at least 3 small letters, digits, '-', '_' "
                f"and '.', as in {scheme}://my-bucket/my-run."
            )
        is_printable = re.sub("[\u200c\u200d]", "", location).isprintable()  # Joiners are spelling.
        if {".", ".."} & set(parts) or not is_printable:
            raise BadInputError(f"{location!r}: '.', '..' and control characters can't be used.")
        return cls(scheme, name, _join(*parts))

    @property
    def location(self) -> str:
        return f"{self.scheme}://{_join(self.name, self.prefix)}"

    def at(self, prefix: str) -> Self:
        return replace(self, prefix=_join(self.prefix, prefix))

    def read(self, key: str, most_bytes: int = MOST_BYTES) -> bytes:
        location = self.at(key).location
        with self._doing("read", key) as (service, name), _Download(location, most_bytes) as data:
            if not service.get(self.name, name, data):
                raise MissingError(f"{location} does not exist.")
            return data.getvalue()

    def size(self, key: str) -> int:
        with self._doing("read", key) as (service, name):
            if found := service.stat(self.name, name):
                return found.size
        raise MissingError(f"{self.at(key).location} does not exist.")

    def write(self, key: str, data: bytes) -> None:
        """Names the version that it replaces, or an upload that had timed out might land later."""
        location = self.at(key).location
        with self._doing("write", key) as (service, name):
            seen = _last_seen(location)
            for _ in range(MOST_RIVALS):
                if written := service.put(self.name, name, data, seen.version, mark=""):
                    seen.version = written
                    return
                found = service.stat(self.name, name)
                seen.version = found.version if found else None
        raise StorageError(f"Can't write {location}: others keep rewriting it.")

    def create(self, key: str, data: bytes, *, private: bool = False) -> bool:
        """Nothing is more private than the bucket, whose policy covers all its objects."""
        with self._doing("write", key) as (service, name):
            mark = secrets.token_hex(8)
            service.check_conditions(self.name, f"{name}.check-{mark}")
            if written := service.put(self.name, name, data, None, mark):
                _last_seen(self.at(key).location).version = written
                return True
            # If the answer to our upload was lost, its retry has run into our own object.
            found = service.stat(self.name, name)
            return found is not None and found.mark == mark

    def names(self, prefix: str = "") -> list[str]:
        with self._doing("list", prefix) as (service, name):
            found = service.listing(self.name, _below(name), is_deep=False)
        # A cloud's console makes an empty object to stand for a folder. Its name here is "".
        return sorted({each.removeprefix(_below(name)).rstrip("/") for each in found} - {""})

    def move(self, key: str, to: str) -> None:
        """A bucket has no move. It copies without a download."""
        with self._doing("move", key) as (service, name):
            for each in self._all_at(service, name):
                service.copy(self.name, each, _join(self.prefix, to) + each.removeprefix(name))
                service.delete(self.name, [each])

    def delete(self, key: str) -> None:
        with self._doing("delete", key) as (service, name):
            service.delete(self.name, self._all_at(service, name))

    def _all_at(self, service: Service, name: str) -> list[str]:
        """The object of that name, and those under it."""
        found = service.listing(self.name, name, is_deep=True)
        return [each for each in found if each == name or each.startswith(_below(name))]

    @contextmanager
    def _doing(self, verb: str, key: str) -> Iterator[tuple[Service, str]]:
        service: Any = import_module(SERVICES[self.scheme])  # Each client is slow to load.
        with service.explaining(self.name, f"Can't {verb} {self.at(key).location}"):
            yield service, _join(self.prefix, key)


class _Download(io.BytesIO):
    """Asking for a range of bytes would bound it too, but a range has no checksum."""

    def __init__(self, location: str, most_bytes: int) -> None:
        super().__init__()
        self._location, self._most_bytes = location, most_bytes

    def write(self, chunk: Any) -> int:
        if self.tell() + len(chunk) > self._most_bytes:
            raise TooLargeError(self._location, self._most_bytes)
        return super().write(chunk)


@dataclass
class _Seen:
    version: str | None = None


@lru_cache(4096)
def _last_seen(location: str) -> _Seen:
    """What this process knows of an object. It spares a rewrite the look at what is there."""
    return _Seen()


def in_one_line(error: Exception) -> str:
    return " ".join(str(error).split())


def _join(*parts: str) -> str:
    return "/".join(part for part in parts if part)


def _below(name: str) -> str:
    return f"{name}/".lstrip("/")
