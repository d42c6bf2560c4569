"""Storage fails at each of a run's writes in turn. Launcher and servers are real, in threads."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from benchmarks.chaos.audit import Audit
from tests.server.bench import SHAPES, Client

from sc2academy import launcher
from sc2agent.actor.client import RemoteSession, ServerAwayError
from sc2agent.checkpoints import Layout
from sc2agent.errors import BadInputError
from sc2agent.retry import retrying
from sc2agent.runs import Plan, Run
from sc2agent.server.credentials import Credentials
from sc2agent.server.serve import listening, serve
from sc2agent.settings import with_defaults
from sc2agent.storage import StorageError
from sc2agent.storage.folder import Folder
from sc2agent.tasks import Evaluate

USUAL = {"map": "MoveToBeacon", "steps": 20, "games_per_actor": 1, "unroll": 10, "eval_episodes": 2}
STAGES = (
    with_defaults(USUAL | {"name": "plain", "eval_every": 20}),
    with_defaults(USUAL | {"name": "pbt", "init_from": "plain", "members": 2, "turn_steps": 10}),
)
PLAN = Plan(name="test", stages=STAGES, given={stage.name: () for stage in STAGES})
#: How many writes in a row fail, and whether each takes effect all the same.
FAILURES = {"an error": (1, False), "a time-out": (1, True), "a full disk": (8, False)}


class Disk:
    """One run's. It counts the writes of each object, and fails at the one that it was given."""

    def __init__(self, fails_at=None, failure="an error"):
        self.writes, self.has_failed = Counter(), False
        self._fails_at, (self._failures_left, self._takes_effect) = fails_at, FAILURES[failure]

    def write(self, name, really_write):
        self.writes[name] += 1
        self.has_failed |= (name, self.writes[name]) == self._fails_at
        if not self.has_failed or self._failures_left <= 0:
            return really_write()
        self._failures_left -= 1
        if self._takes_effect:
            really_write()
        raise StorageError(f"Can't write {name}.")


class WorkerGroup:
    """Nothing here is restarted: a server that gave up would fail the test."""

    def __init__(self, assignment, settings, _):
        self._assignment, self._name, self._stop = assignment, settings.name, threading.Event()
        self._credentials = Credentials(retrying(StorageError, 60)(assignment.run.token))
        self._pool = ThreadPoolExecutor(2)
        self._server = self._pool.submit(serve, assignment, self._listen, None, self._stop)
        self._actor = self._pool.submit(self._act)

    def supervise(self, _):
        for each in (self._server, self._actor):
            assert not (each.done() and each.exception())

    def stop(self):
        self._stop.set()
        self._pool.shutdown()
        self.supervise(None)

    def _listen(self, queue):
        return listening(queue, self._credentials, "127.0.0.1", 0)

    def _act(self):
        while not (port := self._assignment.stage.server_port()) and not self._server.done():
            time.sleep(0.05)
        token, layout = self._credentials, Layout(SHAPES)
        session = RemoteSession(f"127.0.0.1:{port}", token, self._name, 0, layout)
        with session, suppress(ServerAwayError):
            actor = Client(session, layout, fresh_seed=0, first_score=None)
            while actor.task:
                actor.score(1, 2) if isinstance(actor.task, Evaluate) else actor.push()


def ignore(*_):
    return None


FLEET = SimpleNamespace(
    default_actors=lambda _: 1,
    default_slots=lambda _: 1,
    check=ignore,
    prepare=lambda *_: nullcontext(),
    workers=WorkerGroup,
)
LISTENER = SimpleNamespace(notice=ignore, stage_starts=ignore, stage_goes_on=ignore)


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Gives a function that trains a new run on a disk, and returns the audit's findings."""
    disks = {}

    def through_its_disk(method):
        def write(folder, key, *data, **options):
            run, *name = (folder.path / key).relative_to(tmp_path).parts
            is_pin = "pins" in name  # Its name differs from run to run.
            path = Path(*name[:-1] if is_pin else name)
            return disks[run].write(path, lambda: method(folder, key, *data, **options))

        return write

    for name in ("write", "create"):
        monkeypatch.setattr(Folder, name, through_its_disk(getattr(Folder, name)))
    monkeypatch.setattr("sc2agent.retry.PAUSE_SECONDS", 0.05)

    def train(disk):
        disks[name := str(id(disk))] = disk
        run = Run(str(tmp_path / name))
        while True:
            try:
                launcher.train(PLAN, run, FLEET, LISTENER)
                return Audit(run).findings("", [run.token()])
            except BadInputError:  # A place that fails at once is refused, and nothing has begun.
                assert run.find_plan() is None
                run.storage.delete("")  # In real life, the next process finds its holder dead.

    return train


@pytest.mark.slow
@pytest.mark.parametrize("failure", FAILURES)
def test_a_run_finishes_whichever_write_fails(train, failure):
    sound = Disk()
    assert train(sound) == []
    places = [(name, n + 1) for name, count in sound.writes.items() for n in range(count)]
    disks = [Disk(place, failure) for place in places]
    with ThreadPoolExecutor(8) as pool:
        findings = dict(zip(places, pool.map(train, disks), strict=True))
    assert {place: found for place, found in findings.items() if found} == {}
    struck = sum(disk.has_failed for disk in disks)  # How often a status is written varies.
    print(f"{failure}: at {struck} of {len(places)} writes")
    assert struck > 0.8 * len(places) > 40
