"""Faults that restarting can't mend."""

from contextlib import nullcontext

import pytest

from sc2academy.fleets import FleetError, LocalFleet
from sc2academy.fleets.local import MOST_DEATHS_IN_A_ROW
from sc2academy.launcher import run_stage, summarize
from sc2agent.runs import Plan, Run
from sc2agent.settings import with_defaults

STAGE = with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 100, "actors": 1})


class Notices(list):
    notice = list.append

    def stage_starts(self, settings, status):
        pass

    def stage_goes_on(self, status):
        pass


@pytest.fixture
def broken(tmp_path, monkeypatch):
    """Makes a library fail to load in the fleet's processes, as in a broken installation."""

    def broken(library):
        (tmp_path / f"{library}.py").write_text(f"raise ImportError('{library} is broken')")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")

    return broken


@pytest.mark.parametrize("stages_prepared", [None, [STAGE]], ids=["started", "forked"])
def test_a_crash_loop_fails_the_stage_with_the_last_log_lines(tmp_path, broken, stages_prepared):
    broken("tensorflow")
    run, notices = Run(str(tmp_path / "run")), Notices()
    run.write_plan(Plan(name="test", stages=(STAGE,), given={}))
    fleet = LocalFleet()
    with fleet.prepare(stages_prepared, print) if stages_prepared else nullcontext():
        status = run_stage(run, STAGE, fleet, notices)
    assert (status.state, summarize(run).state) == ("failed", "failed")
    assert "ImportError: tensorflow is broken" in summarize(run).stages[0].reason
    assert len(notices) == MOST_DEATHS_IN_A_ROW - 1
    assert b"Traceback" in run.stage("a").storage.read("logs/actor-0.crash.log")
    assert not run.stage("a").writer.is_held()


def test_a_game_that_cannot_be_prepared_is_reported(broken):
    broken("numba")
    with pytest.raises(FleetError, match="numba is broken"), LocalFleet().prepare([STAGE], print):
        pass
