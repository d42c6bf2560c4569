import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from tests.waiting import wait_for

from sc2agent.runs import Lock, LockBusyError, LockLostError
from sc2agent.runs.holder import Holder
from sc2agent.storage import open_storage

HOLD = """
import sys
from sc2agent.runs import Lock
from sc2agent.storage import open_storage
held = Lock(open_storage(sys.argv[1])).acquire(seconds=float(sys.argv[2]))
input()
held.check()
"""


@pytest.fixture
def lock(tmp_path):
    return Lock(open_storage(str(tmp_path)))


@contextmanager
def another_holder(lock, seconds):
    command = [sys.executable, "-c", HOLD, lock.storage.location, str(seconds)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            wait_for(lock.latest)
            yield process
        finally:
            process.kill()


def test_one_of_many_rivals_gets_the_lock(lock):
    def attempt(_):
        with suppress(LockBusyError):
            return lock.acquire()

    with ThreadPoolExecutor(8) as pool:
        (winner,) = filter(None, pool.map(attempt, range(8)))
    winner.release()
    assert not lock.is_held()
    with lock.acquire():
        assert (lock.is_held(), lock.is_held(2), lock.is_held(1)) == (True, True, False)
    with pytest.raises(LockLostError):
        winner.check()


def test_a_holder_keeps_renewing(lock):
    with lock.acquire(seconds=0.3):
        first = lock.latest().expires
        wait_for(lambda: lock.latest().expires > first + 0.6)
        assert lock.latest().expires < time.time() + 1


def test_a_dead_holder_is_replaced_at_once(lock):
    with another_holder(lock, seconds=3600) as process:
        with pytest.raises(LockBusyError, match=f"process {process.pid}"):
            lock.acquire()
        process.kill()  # Not waited for: a zombie is dead too.
        with lock.acquire(wait=120) as held:
            assert held.epoch == 2


def test_a_frozen_holder_expires_and_then_knows_it(lock):
    with another_holder(lock, seconds=0.5) as process:
        process.send_signal(signal.SIGSTOP)
        with lock.acquire(wait=120) as held:
            process.send_signal(signal.SIGCONT)
            assert b"LockLostError" in process.communicate(b"\n")[1]
            held.check()


def test_only_a_holder_on_this_machine_is_known_to_be_dead():
    me = Holder.this_process()
    earlier_with_my_pid = me.model_copy(update={"started": me.started - 100})
    assert (me.is_dead(), earlier_with_my_pid.is_dead()) == (False, True)
    assert not earlier_with_my_pid.model_copy(update={"host": "elsewhere"}).is_dead()
    assert not earlier_with_my_pid.model_copy(update={"pid_namespace": 1}).is_dead()


def test_a_party_shares_the_lock_and_keeps_it_between_its_members(lock):
    first = lock.acquire(party="us")
    first.release(after=600)
    with pytest.raises(LockBusyError, match="held by us"):
        lock.acquire(party="them")
    with lock.acquire(party="us") as second:
        assert second.epoch == first.epoch
    assert not lock.is_held()


def test_waiting_tells_a_live_holder_elsewhere_from_a_dead_one(lock):
    with lock.acquire(party="live", seconds=6):
        lock.outwait()
        assert lock.is_held()
    lock.acquire(party="dead").release(after=0.5)
    lock.outwait()
    assert not lock.is_held()


def test_a_holder_renews_as_soon_as_its_machine_wakes(lock, monkeypatch):
    with lock.acquire(seconds=3600):
        on_waking = time.time() + 7200
        monkeypatch.setattr(time, "time", lambda: on_waking)
        wait_for(lock.is_held)
        assert lock.latest().expires == on_waking + 3600


def test_a_damaged_claim_is_taken_over_and_its_holder_is_fenced_out(lock, monkeypatch):
    monkeypatch.setattr("sc2agent.runs.lock.REPAIR_SECONDS", 0.2)
    with lock.acquire(seconds=3600) as old:
        lock.storage.write("0001.json", b"")
        assert not lock.is_held()
        with Lock(lock.storage).acquire() as new, pytest.raises(LockLostError):
            assert new.epoch == 2
            old.check()


def test_a_live_holder_repairs_its_claim_and_keeps_the_lock(lock):
    with lock.acquire(seconds=3) as held:
        lock.storage.write("0001.json", b"")
        assert lock.is_held(held.epoch)  # So its fleet goes on.
        with pytest.raises(LockBusyError):
            Lock(lock.storage).acquire()
        held.check()
