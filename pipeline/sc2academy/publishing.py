"""The report that a run keeps of itself."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from sc2academy.fleets import Notify
from sc2academy.processes.child import Child, fate, last_lines
from sc2agent.runs import Run
from sc2agent.runs.run import REPORT

#: With animations, without them, or no report at all.
EXTENTS, EXTENT_VARIABLE = ("full", "plain", "none"), "SC2ACADEMY_REPORT"
ANIMATION_SECONDS = 900  # The real game may need minutes for an episode.


def publish(
    run: Run, notify: Notify, *, animations: bool, modules: Sequence[str] = ()
) -> bytes | None:
    """Writes the run's report, and returns it. A failure is only told, since the run is unharmed.

    The page is stored without animations first, and those are made in a process of their own.
    So whatever becomes of TensorFlow or the game, it costs nothing but the animations.
    `modules` are those that the user has named.
    """
    from sc2academy.report import read_runs, render_page  # Too slow to load for `--help`.

    try:
        page = render_page(read_runs([run.location])).encode()
        run.storage.write(REPORT, page)
        if animations and (animated := _animated(run, notify, modules)):
            run.storage.write(REPORT, page := animated)
    except Exception as error:
        notify(f"The run is safe, but its report was not written: {error}")
        return None
    notify(f"Report: {run.location}/{REPORT}")
    return page


def _animated(run: Run, notify: Notify, modules: Sequence[str]) -> bytes | None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, REPORT)
        imports = (f"--import={module}" for module in modules if module != "__main__")
        child = Child("sc2academy.cli.tethered", ["report", f"--to={path}", *imports, run.location])
        try:
            in_time = child.wait(ANIMATION_SECONDS)
        finally:
            log = child.end()
        if child.exit_code == 0:
            return path.read_bytes()
    cause = f"{fate(child.exit_code or 0)}:{last_lines(log, 1)}" if in_time else "took too long."
    notify(f"The report has no animations, since making them {cause}")
    return None
