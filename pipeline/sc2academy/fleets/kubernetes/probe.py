"""What `doctor` runs in a pod: python -m sc2academy.fleets.kubernetes.probe LOCATION."""

import secrets
import sys
from importlib.metadata import version

from sc2agent.retry import retrying
from sc2agent.runtime import run_program
from sc2agent.storage import StorageError, open_storage

PATIENCE_SECONDS = 10  # A new pod's identity takes some seconds.


def try_out(location: str) -> None:
    """Does all that training does to storage, and leaves nothing."""
    storage, key = open_storage(location), f"run.probe-{secrets.token_hex(4)}"
    storage.create(key, b"first")
    try:
        storage.write(key, b"second")
        storage.read(key)
    finally:
        storage.delete(key)


def main() -> None:
    retrying(StorageError, PATIENCE_SECONDS)(try_out, sys.argv[1])
    print(version("sc2-academy"))


if __name__ == "__main__":
    run_program(main)
