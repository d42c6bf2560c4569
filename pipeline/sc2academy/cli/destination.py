"""The file that a command's `--to` names, and whether it may be replaced.

Each output ends with a mark, in a comment of its format:

    Written by sc2academy COMMAND: SUBJECT SUBJECT CONTENT

All three are digests, so a file that is passed on tells no path. The first names what the file was
made from by absolute paths, and the second by paths from the file, which a moved project keeps.
The third is of all that precedes the mark, so an output that has been edited is the user's own.
"""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from sc2agent.checkpoints.pretrained import is_pretrained, location_of, pretrained_name
from sc2agent.errors import BadInputError
from sc2agent.runs import Run
from sc2agent.runs.run import REPORT
from sc2agent.settings import PRETRAINED
from sc2agent.storage import local_path, open_storage
from sc2agent.storage.folder import Folder

_MARK = re.compile(rb"Written by sc2academy \w+: (\w{16}) (\w{16}) (\w{16})(\n| -->\n|\0;|)\Z")
_MOST_MARK_BYTES = 128

#: What an output is made from. A path is a file or a folder on this machine, and all else is text.
Subject = Sequence[str | Path]


def stored(location: str) -> Subject:
    """A run, or an AGENT's checkpoint or stage. A new run in an old one's place is another."""
    if is_pretrained(location):
        return [PRETRAINED + pretrained_name(location)]
    storage = open_storage(location)
    above = storage.location.rpartition("/")[0]
    identity = Run(location).identity() or (
        above not in ("", "gs:/", "s3:/") and Run(above).identity()
    )
    return [storage.path if isinstance(storage, Folder) else storage.location, identity or ""]


def folders_of(*locations: str) -> list[Path]:
    """The folders of those runs and AGENTs that are on this machine."""
    storages = (open_storage(location_of(location)) for location in locations)
    return [storage.path for storage in storages if isinstance(storage, Folder)]


class Destination:
    """Refuses a bad name before the work begins, and replaces an old file only by a whole one."""

    def __init__(self, path: Path, *suffixes: str) -> None:
        self.suffix, self._typed = path.suffix.lower(), path
        if self.suffix not in suffixes:
            raise BadInputError(f"--to: {path} should end with {' or '.join(suffixes)}.")
        if path.parts[0].endswith(":"):
            raise BadInputError("--to: should be a file on this machine, not in a bucket.")
        path = local_path(path)
        self._path = path.parent.resolve() / path.name
        if self._path.is_dir():
            raise BadInputError(f"--to: {self._typed} is a folder.")
        if not (nearest := next(each for each in self._path.parents if each.exists())).is_dir():
            raise BadInputError(f"--to: {nearest} is not a folder.")

    def claim(self, command: str, subject: Subject, inputs: Sequence[Path], *, force: bool) -> None:
        """Raises BadInputError if writing would replace what the user may need. Call it first.

        `inputs` are the files and folders that the command reads.
        """
        self._command, self._inputs, self._force = command, inputs, force
        folder = self._path.parent
        from_here = (os.path.relpath(x, folder) if isinstance(x, Path) else x for x in subject)
        self._subjects = [
            _digest(ascii([command, *map(str, parts)]).encode()) for parts in (subject, from_here)
        ]
        self._check()

    def write(self, content: bytes) -> None:
        self._check()  # The work may have taken minutes.
        open_storage(self._path.parent).write(self._path.name, self._marked(content))

    def _check(self) -> None:
        if not self._path.exists():
            return
        if any(each.is_file() and self._path.samefile(each) for each in self._inputs):
            raise BadInputError(f"--to: {self._typed} is an input. Choose another --to.")
        try:
            old = self._path.read_bytes() if self._path.is_file() else None
        except OSError:
            old = None
        mark = _MARK.search(old, max(0, len(old) - _MOST_MARK_BYTES)) if old else None
        is_output = bool(old and mark and _digest(old[: mark.start()]) == mark[3].decode())
        is_output = is_output or self._is_report_of_the_run(old)
        for folder in self._inputs:
            if self._path.resolve().is_relative_to(folder.resolve()) and not is_output:
                raise BadInputError(
                    f"--to: {self._typed} is a file in {folder}, which is an input. "
                    "Choose another --to."
                )
        if self._force or old == b"" or self._is_report_of_the_run(old):
            return
        if mark is None:
            problem = f"exists, and has no mark of `sc2academy {self._command}`"
        elif not is_output:
            problem = "has been changed since it was written"
        elif not any(
            a.decode() == b for a, b in zip(mark.group(1, 2), self._subjects, strict=True)
        ):
            problem = "was made from something else"
        else:
            return
        raise BadInputError(
            f"--to: {self._typed} {problem}. Choose another --to, or replace it with --force."
        )

    def _is_report_of_the_run(self, old: bytes | None) -> bool:
        """The page that a run keeps of itself, which `train` too replaces each time."""
        is_in_place = self._path.name == REPORT and list(self._inputs) == [self._path.parent]
        return is_in_place and b"SC2 Academy</title>" in (old or b"")

    def _marked(self, content: bytes) -> bytes:
        words = f"Written by sc2academy {self._command}: {' '.join(self._subjects)} ".encode()
        size = len(words) + len(_digest(b""))
        if self.suffix == ".gif":  # A comment extension, before the byte that ends a GIF.
            before, after = content[:-1] + b"\x21\xfe" + bytes([size]), b"\0;"
        elif self.suffix == ".keras":  # A zip file ends with the length of its comment.
            before, after = content[:-2] + size.to_bytes(2, "little"), b""
        elif self.suffix in (".yaml", ".yml"):
            before, after = content.removesuffix(b"\n") + b"\n# ", b"\n"
        else:
            before, after = content.removesuffix(b"\n") + b"\n<!-- ", b" -->\n"
        return before + words + _digest(before).encode() + after


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
