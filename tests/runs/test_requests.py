"""What keeps a stage's requests few. `benchmarks/bucket_requests.py` counts a whole stage's."""

from types import SimpleNamespace

import pytest
from tests.relay import serving
from tests.storage.emulators import pointed_at

from sc2agent.checkpoints import Counters
from sc2agent.runs import LockLostError, Run, Status
from sc2agent.runs.stage import StatusWriter


def test_an_hour_of_statuses_without_news_takes_few_requests(
    strict_bucket, strict_emulator, monkeypatch
):
    stage, clock, requests = Run(strict_bucket.location).stage("a"), SimpleNamespace(now=0), []
    monkeypatch.setattr("sc2agent.timer.time", SimpleNamespace(monotonic=lambda: clock.now))
    relay = serving(lambda each: requests.append(each) or each.forward(strict_emulator))
    with relay as url, pointed_at(url), stage.writer.acquire() as writer:
        statuses, running = StatusWriter(stage, writer), Status(state="running", steps_per_second=1)
        for clock.now in range(3600):
            statuses.publish(running.revised(counters=Counters(steps=clock.now)))
        assert 240 <= len(requests) < 260 and stage.reported_status().counters.steps >= 3570

        statuses.publish(running.revised(actors=2))
        assert stage.reported_status().actors == 2
        stage.writer.storage.create("0002.json", b"")
        with pytest.raises(LockLostError):
            statuses.publish(running.ended("succeeded", ""))
