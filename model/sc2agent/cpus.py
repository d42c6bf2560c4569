"""How many CPUs a process really has."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

from sc2agent.cgroups import cgroups


def usable_cpus(root: Path = Path("/")) -> int:
    """The CPUs that affinity allows, or fewer if a cgroup's quota says so."""
    has_affinity = hasattr(os, "sched_getaffinity")
    allowed = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    return max(1, math.floor(min([allowed, *_quotas(root)])))


def _quotas(root: Path) -> Iterator[float]:
    """The quota, in CPUs, of each cgroup that this process is in or under."""
    for _, folder in cgroups(root, "cpu"):
        version_1 = _read(folder / "cpu.cfs_quota_us") + " " + _read(folder / "cpu.cfs_period_us")
        match (_read(folder / "cpu.max") or version_1).split():
            case [quota, period] if quota.isdigit():
                yield int(quota) / int(period)


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
