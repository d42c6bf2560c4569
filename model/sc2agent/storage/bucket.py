"""Storage under a prefix of a Google Cloud Storage bucket."""

import base64
import functools
import io
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import google_crc32c
from google.api_core import exceptions, page_iterator
from google.auth.exceptions import GoogleAuthError
from google.cloud import storage
from google.cloud.storage.exceptions import DataCorruption, InvalidResponse
from google.cloud.storage.retry import DEFAULT_RETRY

from sc2agent.errors import BadInputError
from sc2agent.storage.protocol import MOST_BYTES, MissingError, StorageError, TooLargeError

RETRY = DEFAULT_RETRY.with_delay(initial=0.5, maximum=8).with_timeout(60)
# With the client's own minute, one stalled renewal would get no retry, and would cost a lock.
REQUEST_SECONDS = 10.0
SLOWEST_BYTES_PER_SECOND = 1e6
PAGE_SIZE = 1000
_FAILURES = (exceptions.GoogleAPIError, DataCorruption, InvalidResponse, OSError)


class RefusedError(StorageError, BadInputError):
    """The bucket is missing or closed to us, which only the user can mend."""


@functools.cache
def _client() -> storage.Client:
    return storage.Client(project=None)  # Working with objects needs no project.


@dataclass(frozen=True)
class Bucket:
    """An upload appears whole or not at all, and checksums are verified both ways."""

    name: str
    prefix: str = ""
    poll_seconds: float = 1.0

    @classmethod
    def parse(cls, location: str) -> "Bucket":
        name, *parts = location[len("gs://") :].split("/")
        if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]", name):
            raise BadInputError(
                f"{location}: a bucket's name has at least 3 small letters, digits, '-', '_' "
                "and '.', as in gs://my-bucket/my-run."
            )
        is_printable = re.sub("[\u200c\u200d]", "", location).isprintable()  # Joiners are spelling.
        if {".", ".."} & set(parts) or not is_printable:
            raise BadInputError(f"{location!r}: '.', '..' and control characters can't be used.")
        return cls(name, _join(*parts))

    @property
    def location(self) -> str:
        return "gs://" + _join(self.name, self.prefix)

    def at(self, prefix: str) -> "Bucket":
        return Bucket(self.name, _join(self.prefix, prefix))

    def read(self, key: str, most_bytes: int = MOST_BYTES) -> bytes:
        with self._doing("read", key), _Download(self.at(key).location, most_bytes) as download:
            try:
                self._blob(key).download_to_file(download, retry=RETRY, timeout=REQUEST_SECONDS)
                return download.getvalue()
            except exceptions.NotFound:
                raise MissingError(f"{self.at(key).location} does not exist.") from None

    def size(self, key: str) -> int:
        with self._doing("read", key):
            blob = self._blob(key)
            try:
                blob.reload(retry=RETRY, timeout=REQUEST_SECONDS)
            except exceptions.NotFound:
                raise MissingError(f"{self.at(key).location} does not exist.") from None
        return int(blob.size)

    def write(self, key: str, data: bytes) -> None:
        with self._doing("write", key):
            _upload(self._blob(key), data)

    def create(self, key: str, data: bytes, *, private: bool = False) -> bool:
        """Nothing is more private than the bucket, whose policy covers all its objects."""
        with self._doing("write", key):
            blob, mark = self._blob(key), {"creation": secrets.token_hex(8)}
            blob.metadata = mark
            try:
                _upload(blob, data, if_generation_match=0)
            except exceptions.PreconditionFailed:
                # If the answer to our upload was lost, its retry has run into our own object.
                found = blob.bucket.get_blob(blob.name, retry=RETRY, timeout=REQUEST_SECONDS)
                return found is not None and found.metadata == mark
        return True

    def names(self, prefix: str = "") -> list[str]:
        with self._doing("list", prefix):
            listing = self._list(prefix, delimiter="/")
            objects = [blob.name for blob in listing]  # Reading the pages fills `prefixes`.
        start = len(self._below(prefix))
        # Google's console makes an empty object to stand for a folder. Its name here is "".
        return sorted({name[start:].rstrip("/") for name in (*objects, *listing.prefixes)} - {""})

    def move(self, key: str, to: str) -> None:
        """GCS has no move. It copies within a bucket without a download."""
        source, target = _join(self.prefix, key), _join(self.prefix, to)
        with self._doing("move", key):
            for blob in (self._blob(key), *self._list(key)):
                name = target + blob.name.removeprefix(source)
                with suppress(exceptions.NotFound):
                    blob.bucket.copy_blob(
                        blob, blob.bucket, name, retry=RETRY, timeout=REQUEST_SECONDS
                    )
                    blob.delete(retry=RETRY, timeout=REQUEST_SECONDS)

    def delete(self, key: str) -> None:
        with self._doing("delete", key):
            itself = [self._blob(key)] if _join(self.prefix, key) else []
            for blob in (*itself, *self._list(key)):
                with suppress(exceptions.NotFound):
                    blob.delete(retry=RETRY, timeout=REQUEST_SECONDS)

    def _blob(self, key: str) -> storage.Blob:
        return _client().bucket(self.name).blob(_join(self.prefix, key))

    def _below(self, key: str) -> str:
        return f"{_join(self.prefix, key)}/".lstrip("/")

    def _list(self, key: str, delimiter: str | None = None) -> page_iterator.HTTPIterator:
        return _client().list_blobs(
            self.name,
            prefix=self._below(key),
            delimiter=delimiter,
            page_size=PAGE_SIZE,
            fields="items(name),prefixes,nextPageToken",
            retry=RETRY,
            timeout=REQUEST_SECONDS,
        )

    @contextmanager
    def _doing(self, verb: str, key: str) -> Iterator[None]:
        cannot = f"Can't {verb} {self.at(key).location}"
        try:
            yield
        except exceptions.NotFound:
            raise RefusedError(f"{cannot}: there is no bucket {self.name!r}.") from None
        except (exceptions.Forbidden, exceptions.Unauthorized) as error:
            raise RefusedError(
                f"{cannot}: permission denied. Reading a run takes roles/storage.objectViewer "
                f"on the bucket, and training roles/storage.objectUser. {_said(error)}"
            ) from None
        except GoogleAuthError as error:  # May pass: a new pod's identity takes some seconds.
            raise StorageError(
                f"{cannot}: no Google credentials. Run `gcloud auth application-default login`, "
                f"or in a pod set up Workload Identity. {_said(error)}"
            ) from None
        except _FAILURES as error:
            raise StorageError(f"{cannot}: {_said(error)}") from error


class _Download(io.BytesIO):
    """Asking for a range of bytes would bound it too, but a range has no checksum."""

    def __init__(self, location: str, most_bytes: int) -> None:
        super().__init__()
        self._location, self._most_bytes = location, most_bytes

    def write(self, chunk: Any) -> int:
        if self.tell() + len(chunk) > self._most_bytes:
            raise TooLargeError(self._location, self._most_bytes)
        return super().write(chunk)


def _upload(blob: storage.Blob, data: bytes, if_generation_match: int | None = None) -> None:
    blob.cache_control = "no-store"  # Or a public bucket would serve an hour-old status.
    # Given the checksum beforehand, GCS refuses a damaged upload of any size and keeps the old.
    checksum = base64.b64encode(google_crc32c.Checksum(data).digest()).decode()
    blob.upload_from_string(
        data,
        "application/octet-stream",
        if_generation_match=if_generation_match,
        crc32c_checksum_value=checksum,
        retry=RETRY,
        timeout=REQUEST_SECONDS + len(data) / SLOWEST_BYTES_PER_SECOND,
    )


def _join(*parts: str) -> str:
    return "/".join(part for part in parts if part)


def _said(error: Exception) -> str:
    return " ".join(str(error).split())
