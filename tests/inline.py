"""Training in the test's own process, which spares a fleet's start."""

from contextlib import nullcontext
from types import SimpleNamespace

import yaml

from sc2academy import launcher
from sc2academy.curriculum import load_curriculum
from sc2academy.fleets.inline import InlineFleet
from sc2agent.runs import Run


def ignore(*_):
    return None


LISTENER = SimpleNamespace(notice=ignore, stage_starts=ignore, stage_goes_on=ignore)


def train(folder, *stages, **defaults):
    """Returns the run, all of whose stages have succeeded."""
    path, run, fleet = folder / "c.yaml", Run(str(folder / "run")), InlineFleet()
    path.write_text(yaml.safe_dump({"defaults": defaults, "stages": list(stages)}))
    fleet.prepare = lambda *_: nullcontext()  # The actor compiles what it needs.
    launcher.train(load_curriculum(str(path)), run, fleet, LISTENER)
    for stage in stages:
        status = run.stage(stage["name"]).status()
        assert status.state == "succeeded", status.reason
    return run
