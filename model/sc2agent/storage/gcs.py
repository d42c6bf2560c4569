"""Google Cloud Storage, as a bucket's `Service`."""

import base64
import functools
import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import google_crc32c
from google.api_core import exceptions
from google.auth.exceptions import GoogleAuthError
from google.cloud import storage
from google.cloud.storage.exceptions import DataCorruption, InvalidResponse
from google.cloud.storage.retry import DEFAULT_RETRY

from sc2agent.storage.bucket import PAGE_SIZE, REQUEST_SECONDS, RefusedError, Stat, in_one_line
from sc2agent.storage.protocol import StorageError

RETRY = DEFAULT_RETRY.with_delay(initial=0.5, maximum=8).with_timeout(60)
SLOWEST_BYTES_PER_SECOND = 1e6
_FAILURES = (exceptions.GoogleAPIError, DataCorruption, InvalidResponse, OSError)


@functools.cache
def client() -> storage.Client:
    # Or it would ask for the bucket's metadata, which a role for objects may not read.
    os.environ.setdefault("DISABLE_GCS_PYTHON_CLIENT_OTEL_BUCKET_METADATA", "true")
    return storage.Client(project=None)  # Working with objects needs no project.


@contextmanager
def explaining(bucket: str, cannot: str) -> Iterator[None]:
    try:
        yield
    except exceptions.NotFound:
        raise RefusedError(f"{cannot}: there is no bucket {bucket!r}.") from None
    except (exceptions.Forbidden, exceptions.Unauthorized) as error:
        raise RefusedError(
            f"{cannot}: permission denied. Reading a run takes roles/storage.objectViewer "
            f"on the bucket, and training roles/storage.objectUser. {in_one_line(error)}"
        ) from None
    except GoogleAuthError as error:  # May pass: a new pod's identity takes some seconds.
        raise StorageError(
            f"{cannot}: no Google credentials. Run `gcloud auth application-default login`, "
            f"or in a pod set up Workload Identity. {in_one_line(error)}"
        ) from None
    except _FAILURES as error:
        raise StorageError(f"{cannot}: {in_one_line(error)}") from error


def get(bucket: str, name: str, into: io.BytesIO) -> bool:
    try:
        _blob(bucket, name).download_to_file(into, retry=RETRY, timeout=REQUEST_SECONDS)
    except exceptions.NotFound:
        return False
    return True


def stat(bucket: str, name: str) -> Stat | None:
    blob = client().bucket(bucket).get_blob(name, retry=RETRY, timeout=REQUEST_SECONDS)
    return blob and Stat(int(blob.size), str(blob.generation), (blob.metadata or {}).get("mark"))


def put(bucket: str, name: str, data: bytes, over: str | None, mark: str) -> str | None:
    blob = _blob(bucket, name)
    blob.cache_control = "no-store"  # Or a public bucket would serve an hour-old status.
    if mark:
        blob.metadata = {"mark": mark}
    # Given the checksum beforehand, GCS refuses a damaged upload of any size and keeps the old.
    checksum = base64.b64encode(google_crc32c.Checksum(data).digest()).decode()
    try:
        blob.upload_from_string(
            data,
            "application/octet-stream",
            if_generation_match=int(over or 0),
            crc32c_checksum_value=checksum,
            retry=RETRY,
            timeout=REQUEST_SECONDS + len(data) / SLOWEST_BYTES_PER_SECOND,
        )
    except exceptions.PreconditionFailed:
        return None
    return str(blob.generation)


def listing(bucket: str, prefix: str, *, is_deep: bool) -> list[str]:
    pages = client().list_blobs(
        bucket,
        prefix=prefix,
        delimiter=None if is_deep else "/",
        page_size=PAGE_SIZE,
        fields="items(name),prefixes,nextPageToken",
        retry=RETRY,
        timeout=REQUEST_SECONDS,
    )
    objects = [blob.name for blob in pages]  # Reading the pages fills `prefixes`.
    return [*objects, *pages.prefixes]


def copy(bucket: str, name: str, to: str) -> None:
    blob = _blob(bucket, name)
    with suppress(exceptions.NotFound):
        blob.bucket.copy_blob(blob, blob.bucket, to, retry=RETRY, timeout=REQUEST_SECONDS)


def delete(bucket: str, names: Sequence[str]) -> None:
    for name in names:
        with suppress(exceptions.NotFound):
            _blob(bucket, name).delete(retry=RETRY, timeout=REQUEST_SECONDS)


def check_conditions(bucket: str, scratch: str) -> None:
    """GCS always honours them."""


def _blob(bucket: str, name: str) -> storage.Blob:
    return client().bucket(bucket).blob(name)
