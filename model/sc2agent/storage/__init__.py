"""Where runs and checkpoints are kept: named objects under one location."""

import errno
import os
import re
from pathlib import Path

from sc2agent.errors import BadInputError
from sc2agent.storage.bucket import SERVICES, Bucket
from sc2agent.storage.folder import Folder
from sc2agent.storage.protocol import DamagedError, MissingError, Storage, StorageError
from sc2agent.storage.records import Record, Versioned, read_record, write_record

__all__ = [
    "DamagedError",
    "Location",
    "MissingError",
    "Record",
    "Storage",
    "StorageError",
    "Versioned",
    "local_path",
    "open_storage",
    "read_record",
    "write_record",
]

#: A folder, gs://BUCKET/PREFIX or s3://BUCKET/PREFIX.
Location = str | os.PathLike[str]


def open_storage(location: Location) -> Storage:
    """The storage at a location, which need not exist yet."""
    location = os.fspath(location)
    if location.lower().startswith(tuple(f"{scheme}://" for scheme in SERVICES)):
        return Bucket.parse(location)
    if "://" in location or not location or re.match(r"(gs|s3):/?\w", location, re.IGNORECASE):
        raise BadInputError(
            f"{location!r} is neither a folder's path nor gs://BUCKET/PREFIX or s3://BUCKET/PREFIX."
        )
    return Folder(local_path(location).resolve())


def local_path(typed: Location) -> Path:
    """A path as a user typed it, with `~` expanded. Raises BadInputError if it can't be one."""
    path = Path(typed)
    if os.fspath(typed).startswith("~"):
        try:
            path = path.expanduser()
        except RuntimeError:
            if not os.path.lexists(path.parts[0]):
                raise BadInputError(
                    f"{typed}: {path.parts[0]} is no user's home. Write ~/{str(path)[1:]} for a "
                    f"path in yours, or ./{path} for one in this folder."
                ) from None
    try:
        path.stat()
    except ValueError:
        raise BadInputError(f"{str(path)[:200]!r} has a character that no path can have.") from None
    except OSError as error:
        if error.errno in (errno.ELOOP, errno.ENAMETOOLONG):
            raise BadInputError(f"{str(path)[:200]}: {error.strerror}.") from None
    return path
