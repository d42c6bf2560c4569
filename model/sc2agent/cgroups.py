"""Where Linux keeps the limits of this process. Imports nothing heavy."""

from collections.abc import Iterator
from pathlib import Path


def cgroups(root: Path, controller: str) -> Iterator[tuple[int, Path]]:
    """The version and the folder of each cgroup that this process is in or under."""
    try:
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, path = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        version = 1 if controllers else 2
        # In a container the mount may begin anywhere along the path, so every level is tried.
        for level in (Path(path), *Path(path).parents):
            yield version, root / "sys/fs/cgroup" / controllers / level.relative_to("/")
