"""The local fleet's first step, which fills the simulator's cache."""

import os
import signal

import pytest

from sc2academy.fleets import LocalFleet, local
from sc2academy.fleets.child import Child
from sc2agent.games import warm_up
from sc2agent.settings import GameSpec, with_defaults

STAGE = with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 100})


def test_a_frozen_warm_up_is_restarted_and_a_warm_cache_is_not_called_compiling(monkeypatch):
    warm_up(STAGE.part(GameSpec))
    children, notices = [], []

    def frozen_at_first(module, arguments):
        children.append(Child(module, arguments))
        if len(children) == 1:
            os.kill(children[0]._process.pid, signal.SIGSTOP)
        return children[-1]

    monkeypatch.setattr(local, "Child", frozen_at_first)
    monkeypatch.setattr(local, "FROZEN_SECONDS", 0.5)
    LocalFleet().prepare([STAGE], notices.append)
    assert notices == ["Preparing the game again, since its process was frozen."]
    assert [child.exit_code for child in children] == [-signal.SIGKILL, 0]


def test_an_empty_cache_is_called_compiling(tmp_path, monkeypatch):
    def interrupt(notice):
        raise KeyboardInterrupt(notice)

    monkeypatch.setenv("SC2SIM_CACHE", str(tmp_path))
    with pytest.raises(KeyboardInterrupt, match="Compiling the simulator"):
        LocalFleet().prepare([STAGE], interrupt)
