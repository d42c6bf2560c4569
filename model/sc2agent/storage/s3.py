"""Amazon S3, or a store that speaks its protocol, as a bucket's `Service`."""

import functools
import io
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from sc2agent.errors import BadInputError
from sc2agent.storage.bucket import PAGE_SIZE, REQUEST_SECONDS, RefusedError, Stat, in_one_line
from sc2agent.storage.protocol import StorageError

try:
    import boto3
    from botocore import exceptions
    from botocore.config import Config
except ImportError:
    raise BadInputError("s3:// needs an extra: pip install 'sc2-academy[s3]'") from None

ATTEMPTS = 6  # With the pauses between them, up to about a minute.
_MISSING = ("NoSuchKey", "404")
_UNMET = ("PreconditionFailed", "ConditionalRequestConflict", *_MISSING)
_DENIED = ("AccessDenied", "InvalidAccessKeyId", "SignatureDoesNotMatch", "403")
_checked_buckets: set[str] = set()


@functools.cache
def client() -> Any:
    """Its endpoint, region and credentials come from AWS's usual variables and files."""
    patience = {"connect_timeout": REQUEST_SECONDS, "read_timeout": REQUEST_SECONDS}
    retries = {"mode": "standard", "total_max_attempts": ATTEMPTS}
    config = Config(**patience, retries=retries, max_pool_connections=32)
    try:
        return boto3.Session().client("s3", config=config)
    except (ValueError, exceptions.ProfileNotFound, exceptions.PartialCredentialsError) as error:
        raise RefusedError(f"The AWS settings can't be used. {in_one_line(error)}") from None


@contextmanager
def explaining(bucket: str, cannot: str) -> Iterator[None]:
    try:
        yield
    except exceptions.ClientError as error:
        if _code(error) == "NoSuchBucket":
            raise RefusedError(f"{cannot}: there is no bucket {bucket!r}.") from None
        if _code(error) in _DENIED:
            raise RefusedError(
                f"{cannot}: permission denied. Reading a run takes s3:ListBucket and s3:GetObject, "
                f"and training also s3:PutObject and s3:DeleteObject. {in_one_line(error)}"
            ) from None
        raise StorageError(f"{cannot}: {in_one_line(error)}") from error
    except exceptions.NoCredentialsError:  # May pass: a new pod's identity takes some seconds.
        client.cache_clear()  # A client looks for credentials only once.
        raise StorageError(
            f"{cannot}: no AWS credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "
            "or for pods `s3_secret`."
        ) from None
    except (exceptions.BotoCoreError, OSError) as error:
        raise StorageError(f"{cannot}: {in_one_line(error)}") from error


def get(bucket: str, name: str, into: io.BytesIO) -> bool:
    if found := _unless(_MISSING, "get_object", Bucket=bucket, Key=name):
        with closing(found["Body"]) as body:
            shutil.copyfileobj(body, into)
    return bool(found)


def stat(bucket: str, name: str) -> Stat | None:
    found = _unless(_MISSING, "head_object", Bucket=bucket, Key=name)
    if found is None:
        return None
    metadata = {key.lower(): value for key, value in found["Metadata"].items()}
    return Stat(found["ContentLength"], found["ETag"], metadata.get("mark"))


def put(bucket: str, name: str, data: bytes, over: str | None, mark: str) -> str | None:
    options: dict[str, Any] = {"IfMatch": over} if over else {"IfNoneMatch": "*"}
    options["Metadata"] = {"mark": mark} if mark else {}
    written = _unless(_UNMET, "put_object", Bucket=bucket, Key=name, Body=data, **options)
    return written["ETag"] if written else None


def listing(bucket: str, prefix: str, *, is_deep: bool) -> list[str]:
    options = {"Bucket": bucket, "Prefix": prefix, "PaginationConfig": {"PageSize": PAGE_SIZE}}
    options |= {} if is_deep else {"Delimiter": "/"}
    pages = client().get_paginator("list_objects_v2").paginate(**options)
    return [name for name in pages.search("[Contents[].Key, CommonPrefixes[].Prefix][]") if name]


def copy(bucket: str, name: str, to: str) -> None:
    source = {"Bucket": bucket, "Key": name}
    _unless(_MISSING, "copy_object", Bucket=bucket, Key=to, CopySource=source)


def delete(bucket: str, names: Sequence[str]) -> None:
    for name in names:
        client().delete_object(Bucket=bucket, Key=name)


def check_conditions(bucket: str, scratch: str) -> None:
    """Some stores take the conditions and write anyway. Two launchers would then share a lock."""
    if bucket in _checked_buckets:
        return
    try:
        put(bucket, scratch, b"first", None, "")
        is_sound = not any(put(bucket, scratch, b"second", over, "") for over in (None, '"0"'))
    except exceptions.ClientError as error:
        if _code(error) != "NotImplemented":
            raise
        is_sound = False
    delete(bucket, [scratch])
    if not is_sound:
        raise RefusedError(
            f"The store at {client().meta.endpoint_url} does not honour conditional writes "
            "(If-None-Match and If-Match), on which a run's locks rest. Upgrade it, or use another."
        )
    _checked_buckets.add(bucket)


def _unless(codes: Sequence[str], call: str, **arguments: Any) -> dict[str, Any] | None:
    """The call's answer, or None if it fails with one of those codes."""
    try:
        return getattr(client(), call)(**arguments)
    except exceptions.ClientError as error:
        if _code(error) in codes:
            return None
        raise


def _code(error: exceptions.ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")
