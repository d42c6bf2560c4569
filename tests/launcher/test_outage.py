"""The launcher's storage fails while a stage trains."""

from types import SimpleNamespace

import pytest

from sc2academy.launcher import run_stage
from sc2agent.runs import Run, Status
from sc2agent.settings import with_defaults
from sc2agent.storage import StorageError

STAGE = with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 1, "actors": 1})


def train_through_outage(tmp_path, *, it_ends):
    run, notices = Run(str(tmp_path)), []
    stage, in_the_way = run.stage("a"), tmp_path / "a/status/0099.json"

    def finish_unreadably(_):
        with stage.writer.acquire() as writer:
            stage.report(writer, Status(state="succeeded", lease=1))
        in_the_way.symlink_to(in_the_way)
        return True

    def notice(message):
        notices.append(message)
        if it_ends:
            in_the_way.unlink()

    def ignore(*_):
        return None

    workers = SimpleNamespace(supervise=finish_unreadably, stop=ignore)
    fleet = SimpleNamespace(workers=lambda *_: workers, default_slots=lambda _: 1)
    listener = SimpleNamespace(notice=notice, stage_starts=ignore, stage_goes_on=ignore)
    return run_stage(run, STAGE, fleet, listener), notices


def test_a_brief_outage_is_reported_and_waited_out(tmp_path):
    status, [notice] = train_through_outage(tmp_path, it_ends=True)
    assert status.state == "succeeded" and "Trying again" in notice


def test_one_that_outlasts_the_lease_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("sc2academy.launcher.locks.LOCK_SECONDS", 0.3)
    with pytest.raises(StorageError, match="0099"):
        train_through_outage(tmp_path, it_ends=False)
