"""Runs' histories as one table."""

from typing import TYPE_CHECKING

from sc2academy.studies.design import find_study
from sc2agent.errors import BadInputError
from sc2agent.runs import Run
from sc2agent.storage import Location

if TYPE_CHECKING:
    from pandas import DataFrame

_FIRST_COLUMNS = ("stage", "kind", "steps", "time", "checkpoint")


def read_history(location: Location) -> "DataFrame":
    """A row for each event of a run, or of all of a study's, and a column for each value."""
    try:
        import pandas
    except ModuleNotFoundError:
        raise BadInputError("This needs pandas: install it, or the extra `pandas`.") from None
    top = Run(location)
    if study := find_study(top.storage):
        trials = [(Run(top.storage.at(t.folder).location), t.columns) for t in study.trials]
        runs = [(run, columns) for run, columns in trials if run.find_plan()]
    else:
        runs = [(top, {})]
    rows = [
        {"stage": stage.name, **event.model_dump(exclude={"values"}), **event.values, **columns}
        for run, columns in runs
        for stage in run.plan().stages
        for event in run.stage(stage.name).history()
    ]
    names = dict.fromkeys([*_FIRST_COLUMNS, *(name for row in rows for name in row)])
    table = pandas.DataFrame(rows, columns=list(names))
    return table.assign(time=pandas.to_datetime(table["time"], unit="s", utc=True))
