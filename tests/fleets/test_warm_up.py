"""The local fleet's first step, which fills the simulator's cache."""

import os
import signal

import psutil
import pytest

from sc2academy.fleets import LocalFleet
from sc2academy.processes.template import Template
from sc2agent.games import warm_up
from sc2agent.settings import GameSpec, with_defaults

STAGE = with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 100})


def test_a_frozen_warm_up_is_restarted_and_a_warm_cache_is_not_called_compiling(monkeypatch):
    warm_up(STAGE.part(GameSpec))
    monkeypatch.setattr("sc2academy.fleets.warm_up.FROZEN_SECONDS", 0.5)
    actors, notices = Template("actor"), []
    frozen = actors.start()
    os.kill(frozen.pid, signal.SIGSTOP)
    with LocalFleet(actors).prepare([STAGE], notices.append):
        assert (frozen.exit_code, actors.start().exit_code) == (-signal.SIGKILL, None)
    assert notices == ["Preparing the game again, since its process was frozen."]


def test_an_empty_cache_is_called_compiling_and_ctrl_c_leaves_no_process(tmp_path, monkeypatch):
    def interrupt(notice):
        raise KeyboardInterrupt(notice)

    monkeypatch.setenv("SC2SIM_CACHE", str(tmp_path))
    before = set(psutil.Process().children())
    with (
        pytest.raises(KeyboardInterrupt, match="Compiling the simulator"),
        LocalFleet().prepare([STAGE], interrupt),
    ):
        pass
    assert set(psutil.Process().children()) <= before
