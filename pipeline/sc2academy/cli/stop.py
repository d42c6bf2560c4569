"""`sc2academy stop`."""

import time

from sc2academy.cli.options import RunArgument
from sc2academy.studies.design import find_study
from sc2agent.errors import AcademyError
from sc2agent.runs import Run
from sc2agent.timer import Timer

PATIENCE_SECONDS = 300  # A launcher that is compiling the simulator looks only afterwards.


def stop(run: RunArgument) -> None:
    """Have a run, or a study, save and stop, wherever it was started. It can be resumed."""
    top = Run(run)
    if study := find_study(top.storage):
        runs = [Run(top.storage.at(trial.folder).location) for trial in study.trials]
    else:
        runs, _ = [top], top.plan()
    asked, patience = [each for each in runs if each.ask(stop=True)], Timer(PATIENCE_SECONDS)
    while any(map(_is_training, asked)):
        if patience.is_due:
            raise AcademyError(f"{top.location} has been asked to stop, and is still training.")
        time.sleep(max(top.storage.poll_seconds, 0.2))
    print(f"{top.location} {'has stopped' if asked else 'is not training'}.")


def _is_training(run: Run) -> bool:
    """A pipeline holds the run between its steps too, and each further step stops by itself."""
    claim = run.lock.latest()
    if claim and claim.party:
        return any(status.state == "running" for status in run.statuses().values())
    return run.lock.is_held()
