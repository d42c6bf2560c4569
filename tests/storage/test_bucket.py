"""What a bucket does beyond the protocol, which test_storage.py holds it to."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from tests.relay import Answer, serving
from tests.storage.emulators import pointed_at

from sc2agent.errors import BadInputError
from sc2agent.runs import Lock, LockBusyError
from sc2agent.storage import MissingError, StorageError, open_storage


@contextmanager
def through(answer):
    with serving(answer) as url, pointed_at(url):
        yield


@pytest.mark.parametrize("typed", ["gs://b-1/a/run", "GS://b-1/a/run/", "gs://b-1//a//run"])
def test_a_location_as_typed(typed):
    assert open_storage(typed).location == "gs://b-1/a/run"


@pytest.mark.parametrize(
    "typed",
    [
        "gs://",
        "gs://Bucket/run",
        "gs:/bucket/run",
        "gs://bucket/../run",
        "s3:/bucket/run",
        "az://bucket/run",
    ],
)
def test_a_location_that_cannot_be(typed):
    with pytest.raises(BadInputError):
        open_storage(typed)


def test_an_object_large_enough_for_a_resumable_upload(bucket):
    data = random.Random(0).randbytes(9 * 2**20)
    bucket.write("stage ü/weights", data)
    assert bucket.read("stage ü/weights") == data


def test_listing_and_deleting_go_through_every_page(strict_bucket, monkeypatch):
    monkeypatch.setattr("sc2agent.storage.gcs.PAGE_SIZE", 3)
    names = [f"{n:02}" for n in range(11)]
    for n, name in enumerate(names):
        strict_bucket.write(f"run/{name}/inside" if n % 2 else f"run/{name}", b"")
    strict_bucket.write("run-2/other", b"")
    assert strict_bucket.names("run") == names
    strict_bucket.at("run").delete("")
    assert strict_bucket.names() == ["run-2"]


def test_one_of_many_rivals_gets_a_lock(strict_bucket):
    def attempt(_):
        with suppress(LockBusyError):
            return Lock(strict_bucket.at("lock")).acquire()

    with ThreadPoolExecutor(8) as pool:
        [winner] = [held for held in pool.map(attempt, range(8)) if held]
    winner.release()


def test_a_creation_whose_answer_was_lost_still_counts(strict_bucket, strict_emulator):
    losses = [Answer(503)]

    def lose_first_answer(request):
        answer = request.forward(strict_emulator)
        return losses.pop() if losses and request.method == "POST" else answer

    with through(lose_first_answer):
        assert strict_bucket.create("key", b"same")
        assert not strict_bucket.create("key", b"same")
    assert not losses


def test_an_upload_that_lands_late_undoes_no_newer_one(strict_bucket, strict_emulator):
    delayed = []

    def delay_first_upload(request):
        if request.method == "POST" and not delayed:
            delayed.append(request)
            return Answer(503)
        return request.forward(strict_emulator)

    strict_bucket.write("status", b"starting")
    with through(delay_first_upload):
        strict_bucket.write("status", b"running")
        strict_bucket.write("status", b"succeeded")
    assert delayed[0].forward(strict_emulator).status == 412
    assert strict_bucket.read("status") == b"succeeded"


def test_a_missing_object_costs_one_request(bucket, usual_emulator):
    paths = []
    with through(lambda request: paths.append(request.path) or request.forward(usual_emulator)):
        with pytest.raises(MissingError):
            bucket.read("absent")
        bucket.names()
    assert len(paths) == 2


def test_passing_failures_are_retried(bucket, usual_emulator):
    failures = []
    with through(lambda request: failures.pop() if failures else request.forward(usual_emulator)):
        for action, result in [
            (lambda: bucket.write("key", b"data"), None),
            (lambda: bucket.read("key"), b"data"),
            (bucket.names, ["key"]),
        ]:
            failures += [Answer(429), Answer(503)]
            assert action() == result


def test_a_request_that_stalls_is_made_again(bucket, usual_emulator, monkeypatch):
    monkeypatch.setattr("sc2agent.storage.gcs.REQUEST_SECONDS", 1)
    stalls, is_over = [], threading.Event()

    def stall_once(request):
        if stalls and stalls.pop():
            is_over.wait()
        return request.forward(usual_emulator)

    with through(stall_once):
        try:
            for action in (lambda: bucket.write("a", b"b"), lambda: bucket.read("a"), bucket.names):
                stalls.append(True)
                last = action()
        finally:
            is_over.set()
    assert (last, stalls) == (["a"], [])


def test_damage_on_the_way_is_caught_in_both_directions(bucket, usual_emulator):
    def damage(request):
        request.body = request.body.replace(b"newer", b"nEwer")
        answer = request.forward(usual_emulator)
        answer.body = answer.body.replace(b"older", b"Older")
        return answer

    bucket.write("key", b"older")
    with through(damage):
        with pytest.raises(StorageError):
            bucket.write("key", b"newer")
        with pytest.raises(StorageError, match="Checksum mismatch"):
            bucket.read("key")
    assert bucket.read("key") == b"older"


def test_a_missing_bucket_or_permission_is_the_users_to_mend(bucket):
    with pytest.raises(BadInputError, match="there is no bucket 'absent'"):
        open_storage("gs://absent/run").names()
    with through(lambda _: Answer(403)):
        for action in (bucket.names, lambda: bucket.read("a"), lambda: bucket.write("a", b"")):
            with pytest.raises(BadInputError, match="permission denied"):
                action()
