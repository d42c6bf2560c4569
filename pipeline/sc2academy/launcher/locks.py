"""Taking a run's locks, with errors in a user's terms."""

from collections.abc import Iterator
from contextlib import contextmanager

from tenacity import Retrying

from sc2academy.fleets import Notify
from sc2agent.errors import AcademyError
from sc2agent.retry import retrying
from sc2agent.runs import HeldLock, Lock, LockBusyError, Stage
from sc2agent.runs.lock import LOCK_SECONDS
from sc2agent.settings import StageSettings
from sc2agent.storage import StorageError


def retrying_storage(notify: Notify) -> Retrying:
    """For as long as a lock could survive the outage."""
    return retrying(StorageError, LOCK_SECONDS, notify)


def acquire(lock: Lock, location: str, party: str | None = None) -> HeldLock:
    try:
        lock.outwait(party)  # We may be the retry of a launcher that died on another machine.
        return lock.acquire(party=party)
    except LockBusyError as error:
        raise AcademyError(f"{location} is already being trained, by {error.holder}.") from None


@contextmanager
def leased(stage: Stage, settings: StageSettings, notify: Notify) -> Iterator[HeldLock]:
    """Within this, the stage's fleet is wanted, and finds these settings."""
    retry = retrying_storage(notify)
    with retry(lambda: acquire(stage.lease, stage.storage.location)) as lease:
        retry(lambda: stage.write_settings(lease, settings))
        yield lease
