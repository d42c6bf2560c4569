"""A study's report: its table, and its learning curves with their bands."""

from collections.abc import Hashable, Sequence
from itertools import cycle

import numpy as np

from sc2academy import wording
from sc2academy.report.chart import Chart, Key, Level, Line
from sc2academy.report.page import render_template
from sc2academy.report.series import COLOURS, Band
from sc2academy.studies.results import Results, Row, bootstrap

_POINTS = 100


def render_study(results: Results) -> str:
    """The stages whose scores mean the same share a chart."""
    by_measure: dict[Hashable, list[Row]] = {}
    for row in results.rows:
        by_measure.setdefault(row.stage.measure, []).append(row)
    charts = [_chart(rows) for rows in by_measure.values()]
    return render_template("study.html", results=results, charts=charts)


def _chart(rows: Sequence[Row]) -> Chart:
    first = rows[0].stage
    against = f" against {first.opponent}" if first.opponent else ""
    title = f"{first.settings.map}: evaluations{against}, {wording.GAME_NAMES[first.played]}"
    chart = Chart(title, width=0, plot_height=300).widened()
    chart.levels = [Level(goal, "goal", "#59636e") for goal in {row.goal for row in rows}]
    has_stages = len({row.stage.settings.name for row in rows}) > 1
    for row, colour in zip(rows, cycle(COLOURS)):
        label, name = row.outcomes[0].trial.label, row.stage.settings.name
        label = f"{name}, {label}" if has_stages and label else label or name
        chart.keys.append(Key("line", colour, label))
        band = _band(row)
        chart.bands += [(band, colour)] if band else []
        chart.lines += [Line(e.curve, colour, "faint" if band else "line") for e in row.outcomes]
    return chart


def _band(row: Row) -> Band | None:
    """Over the steps that all of its seeds cover."""
    curves = [each.curve for each in row.outcomes if len(each.curve)]
    if len(curves) < 2:
        return None
    first, last = max(curve[0, 0] for curve in curves), min(curve[-1, 0] for curve in curves)
    if first >= last:
        return None
    steps = np.linspace(first, last, _POINTS)
    scores = np.array([np.interp(steps, *curve.T) for curve in curves])
    low, high = bootstrap(scores)
    return Band(steps, low, scores.mean(axis=0), high)
