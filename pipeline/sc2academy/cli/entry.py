"""Where the command begins, before anything slow is imported."""

import sys
from collections.abc import Sequence
from contextlib import closing

from sc2academy.processes.template import CAN_FORK, Template
from sc2agent.cpus import usable_cpus
from sc2agent.runtime import limit_blas


def main() -> None:
    """A local `train` waits longest for its actors to load, so they begin at once on a free CPU."""
    limit_blas()
    with closing(Template("actor")) as actors:
        if CAN_FORK and _trains_locally(sys.argv[1:]) and usable_cpus() > 1:
            actors.start()
        from sc2academy.cli.app import run

        run(actors)


def _trains_locally(arguments: Sequence[str]) -> bool:
    """A guess. If it is wrong, that only costs time."""
    words = [word for argument in arguments for word in argument.split("=")]
    is_other = {"-h", "--help", "--dry-run", "inline", "kubernetes"} & set(words)
    return words[:1] == ["train"] and not is_other
