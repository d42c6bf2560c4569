"""A lock in storage that expires, and that counts its holders.

Each holder creates the object for the next epoch, which only one can do, and then renews it. The
lock belongs to the highest epoch, so a holder that was only frozen finds out that it has lost.
The epoch is the fencing token. It is in the object's name, and so outlives damage to the content.
"""

import logging
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from sc2agent.errors import AcademyError
from sc2agent.runs.holder import Holder
from sc2agent.storage import DamagedError, Record, Storage, StorageError, read_record, write_record
from sc2agent.timeouts import scaled

LOCK_SECONDS = scaled(60)
RENEWALS_PER_TERM = 3
#: A live holder rewrites a damaged claim within this, with its next renewal.
REPAIR_SECONDS = 1.25 * LOCK_SECONDS / RENEWALS_PER_TERM

log = logging.getLogger(__name__)


class LockBusyError(AcademyError):
    """A live process holds the lock."""

    def __init__(self, location: str, holder: str) -> None:
        super().__init__(f"{location} is held by {holder}.")
        self.holder = holder


class LockLostError(AcademyError):
    """Another process has taken the lock over."""


class Claim(Record):
    epoch: int
    holder: Holder | None  # None stands for a claim that is damaged.
    expires: float  # Unix time; 0 once released.
    party: str | None = None  # Names the processes that share it, such as a pipeline run's steps.
    fault: str = ""  # What made its holder let go, if anything went wrong.

    def is_live(self) -> bool:
        if self.holder is None:
            return False
        return time.time() < self.expires and (bool(self.party) or not self.holder.is_dead())

    def is_in_doubt(self) -> bool:
        """Whether only waiting, for a term at most, can tell a live holder from a dead one."""
        is_unseen = bool(self.party) or not (self.holder and self.holder.is_here())
        return is_unseen and 0 < self.expires - time.time() < 1.5 * LOCK_SECONDS


class Lock:
    def __init__(self, storage: Storage, epochs_used: Callable[[], int] = lambda: 0) -> None:
        """`epochs_used` finds the highest epoch in what holders wrote, should their claims go."""
        self.storage, self._epochs_used = storage, epochs_used
        self._damaged_since: float | None = None
        self._attempt: Claim | None = None  # May have been stored, though its write failed.

    def latest(self) -> Claim | None:
        epoch = latest_epoch(self.storage)
        try:
            claim = read_record(self.storage, epoch_key(epoch), Claim) if epoch else None
        except DamagedError:
            self._damaged_since = self._damaged_since or time.monotonic()
            return Claim(epoch=epoch, holder=None, expires=0)
        self._damaged_since = None
        return claim

    def is_held(self, epoch: int | None = None) -> bool:
        """Whether a live process holds it: any, or the one with the given epoch."""
        return self.holds(self.latest(), epoch)

    def holds(self, claim: Claim | None, epoch: int | None = None) -> bool:
        """The same, by what `latest` has just given."""
        if claim is None or epoch not in (None, claim.epoch):
            return False
        # A fleet goes on working for its own launcher while that may yet repair its claim.
        return claim.is_live() or (epoch is not None and self._may_be_repaired())

    def outwait(self, party: str | None = None) -> None:
        """Waits until another's claim is either renewed, which shows life, or has run out."""
        claim = self.latest()
        if claim and (party is None or party != claim.party):
            while claim.is_in_doubt() and self.latest() == claim:
                time.sleep(self.storage.poll_seconds)

    def acquire(
        self, *, wait: float = 0, seconds: float = LOCK_SECONDS, party: str | None = None
    ) -> "HeldLock":
        """Takes the lock for `seconds` at a time, or joins the `party` that has it.

        Raises LockBusyError after `wait` seconds. A damaged claim is taken over unless its holder
        repairs it, which takes up to REPAIR_SECONDS to find out.
        """
        deadline = time.monotonic() + wait
        while True:
            last = self.latest()
            if self._may_be_repaired():
                pass
            elif last is None or not last.is_live():
                epoch = (last.epoch if last else self._epochs_used()) + 1
                holder, expires = Holder.this_process(), time.time() + seconds
                claim = Claim(epoch=epoch, holder=holder, expires=expires, party=party)
                if self._create(claim):
                    return HeldLock(self.storage, claim, seconds)
            elif last == self._attempt or (party and party == last.party):
                self._attempt = None
                return HeldLock(self.storage, last, seconds)
            elif time.monotonic() >= deadline:
                raise LockBusyError(self.storage.location, last.party or str(last.holder))
            time.sleep(self.storage.poll_seconds)

    def _may_be_repaired(self) -> bool:
        since = self._damaged_since
        return since is not None and time.monotonic() - since < REPAIR_SECONDS

    def _create(self, claim: Claim) -> bool:
        try:
            return self.storage.create(epoch_key(claim.epoch), claim.model_dump_json().encode())
        except StorageError:
            self._attempt = claim
            raise


class HeldLock:
    """Renews itself from a thread until it is released."""

    def __init__(self, storage: Storage, claim: Claim, seconds: float) -> None:
        self._storage, self._claim, self._seconds = storage, claim, seconds
        self._released = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)
        self._renewer.start()

    @property
    def epoch(self) -> int:
        return self._claim.epoch

    def check(self) -> None:
        """Raises LockLostError if the lock has had another holder since."""
        if latest_epoch(self._storage) != self.epoch:
            raise LockLostError(f"Another process has taken over {self._storage.location}.")

    def renew(self) -> None:
        self._expire_at(time.time() + self._seconds)

    def release(self, after: float = 0, fault: str = "") -> None:
        """Lets go: now, or `after` some seconds in which only its party can take it up."""
        if not self._released.is_set():
            self._released.set()
            self._renewer.join()
            self._claim = self._claim.model_copy(update={"fault": fault})
            with suppress(StorageError):  # Then it expires.
                self._expire_at(time.time() + after if after else 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def _keep_renewing(self) -> None:
        # By the clock that claims expire on: a wait doesn't count the time that a laptop slept.
        interval, renewed = self._seconds / RENEWALS_PER_TERM, time.time()
        while not self._released.wait(min(interval, 0.5)):
            if abs(time.time() - renewed) < interval:
                continue
            renewed = time.time()
            try:
                self.renew()
            except StorageError as error:
                log.warning("A lock was not renewed. %s", error)
                renewed -= 0.8 * interval  # The next try comes sooner.

    def _expire_at(self, expires: float) -> None:
        claim = self._claim.model_copy(update={"expires": expires})
        write_record(self._storage, epoch_key(self.epoch), claim)


def epoch_key(epoch: int) -> str:
    return f"{epoch:04d}.json"


def latest_epoch(storage: Storage) -> int:
    """The highest epoch that has an object here, or 0."""
    names = (re.fullmatch(r"(\d+)\.json", name) for name in storage.names())
    return max((int(name[1]) for name in names if name), default=0)
