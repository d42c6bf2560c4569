"""A stage's charts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from sc2academy import wording
from sc2academy.report.chart import Chart, Key, Level, Line, Mark, Span, Symbol
from sc2academy.report.records import Points, StageRecord
from sc2academy.report.references import references_for
from sc2academy.report.series import COLOURS, Band, Group, band_across, thinned
from sc2agent.metrics.stage import HEADS
from sc2agent.runs.event import EventKind

MOST_DOTS = 200
_NEUTRAL, _ROLLBACK = "#59636e", "#cf222e"
_PHASE_COLOURS = {"imitation": "#e69f00", "value warm-up": "#8250df"}
_LEVEL_COLOURS = {
    "random": "#8c959f",
    "SC2LE": "#8250df",
    "human": "#1a7f37",
    "grandmaster": "#bf3989",
    "target": "#1f2328",
}
_SCRIPT_COLOUR = "#9a6700"
_MARKS: dict[EventKind, Symbol] = {"evaluation": "dot", "confirmation": "confirmation"}
#: By title: each chart's values of a progress event, and their names in its legend.
_DIAGNOSTICS = {
    "Agent steps a second": {"steps_per_second": ""},
    "Entropy, in nats": {"entropy_loss": "action"} | {f"entropy_{head}": head for head in HEADS},
    "Approximate KL": {"approx_kl": ""},
    "KL to the weights that RL began with": {"anchor_loss": ""},
    "Clip fraction": {"clip_fraction": ""},
    "Explained variance": {"explained_variance": ""},
    "Gradient norm": {"gradient_norm": "global", "critic_gradient_norm": "critic"},
    "Staleness, in updates": {"staleness": ""},
}


def learning_curve(groups: Sequence[Group]) -> Chart:
    stages = [stage for group in groups for stage in group.stages]
    first = stages[0]
    measure = "mean result (-1 to +1)" if first.counts_wins else "mean score"
    against = f" against {first.opponent}" if first.opponent else ""
    title = f"{first.settings.map}: {measure}{against}, {wording.GAME_NAMES[first.played]}"
    chart = Chart(title, width=660, plot_height=240)
    for group in groups:
        _add_lines(chart, group.colour, [s.points("progress", "score") for s in group.stages])
        for stage in group.stages:
            _add_events(chart, stage, group.colour)
    if len(stages) == 1:
        _add_error_band(chart, first, groups[0].colour)
    known = list(references_for(first.settings.map, first.played).items())
    known += {("target", s.settings.target) for s in stages if s.settings.target is not None}
    for name, score in known:
        chart.levels.append(Level(score, name, _LEVEL_COLOURS.get(name, _SCRIPT_COLOUR)))
    chart.phases = _phases(groups)
    chart.keys = _legend(chart, groups)
    return chart


def diagnostics(groups: Sequence[Group]) -> list[Chart]:
    """A small chart for each figure that was recorded."""
    charts = []
    for title, names in _DIAGNOSTICS.items():
        if len(groups) == 1:
            charts.append(_by_name(title, names, groups[0]))
        else:  # Colours tell the groups apart, so each figure needs a chart of its own.
            for name, part in names.items():
                charts.append(_by_group(f"{title}: {part}" if part else title, name, groups))
    return [chart for chart in charts if not chart.is_empty]


def _small_chart(title: str, groups: Sequence[Group]) -> Chart:
    # Of these figures, only explained variance can be negative, and it has no lower bound.
    return Chart(title, width=360, plot_height=96, phases=_phases(groups), floor=-1)


def _by_name(title: str, names: Mapping[str, str], group: Group) -> Chart:
    chart = _small_chart(title, [group])
    for (name, part), colour in zip(names.items(), cycle(COLOURS)):
        curves = [stage.points("progress", name) for stage in group.stages]
        if any(map(len, curves)):
            _add_lines(chart, colour, curves)
            chart.keys.append(Key("line", colour, part))
    return chart if len(chart.keys) > 1 else replace(chart, keys=[])


def _by_group(title: str, name: str, groups: Sequence[Group]) -> Chart:
    chart = _small_chart(title, groups)
    for group in groups:
        _add_lines(chart, group.colour, [stage.points("progress", name) for stage in group.stages])
    return chart


def _add_lines(chart: Chart, colour: str, curves: Sequence[Points]) -> None:
    curves = [thinned(curve) for curve in curves if len(curve)]
    band = band_across(curves)
    if band:
        chart.bands.append((band, colour))
    chart.lines += [Line(curve, colour, "faint" if band else "line") for curve in curves]


def _add_error_band(chart: Chart, stage: StageRecord, colour: str) -> None:
    scores, errors = (thinned(stage.points("progress", name)) for name in ("score", "score_error"))
    if len(scores) and len(errors):
        steps, mean = scores.T
        error = np.interp(steps, errors[:, 0], errors[:, 1])
        chart.bands.append((Band(steps, mean - error, mean, mean + error), colour))


def _add_events(chart: Chart, stage: StageRecord, colour: str) -> None:
    for kind, symbol in _MARKS.items():
        events = [event for event in stage.history if event.kind == kind]
        stride = -(-len(events) // MOST_DOTS) or 1
        for event in events[::-stride]:  # From the end, so that the latest is among them.
            mean, error = event.values["mean"], _error_of(event.values)
            note = f"{stage.label}: {wording.estimate(mean, error)} at step {event.steps:,}"
            chart.marks.append(Mark(event.steps, mean, colour, note, error or 0, symbol))
    for event in stage.history:
        if event.kind == "rollback":
            note = f"{stage.label}: rolled back to {event.checkpoint} at step {event.steps:,}"
            chart.rollbacks.append(Span(event.steps, event.steps, _ROLLBACK, note))


def _error_of(values: Mapping[str, float]) -> float | None:
    """From the deviation and the count, which older histories have too."""
    episodes = values.get("episodes", 0)
    return values["std"] / (episodes - 1) ** 0.5 if episodes > 1 and "std" in values else None


def _phases(groups: Sequence[Group]) -> list[Span]:
    """Those that all the stages share. A group's other phases are named in the legend."""
    each = [stage.phases for group in groups for stage in group.stages]
    return [
        Span(*steps, _PHASE_COLOURS[name], name)
        for name, steps in each[0].items()
        if all(other.get(name) == steps for other in each)
    ]


def _legend(chart: Chart, groups: Sequence[Group]) -> list[Key]:
    colour = groups[0].colour if len(groups) == 1 else _NEUTRAL
    stages = [stage for group in groups for stage in group.stages]
    opponents = ", ".join(dict.fromkeys(o for stage in stages for o in stage.training_opponents))
    keys = [Key("line", colour, f"training, against {opponents}" if opponents else "training")]
    if chart.bands and len(stages) > 1:
        seeds = f"{len(stages)} seeds" if len(groups) == 1 else "seeds"
        keys.append(Key("band", colour, f"mean and range of {seeds}"))
    drawn = {mark.symbol for mark in chart.marks}
    keys += [Key(symbol, colour, kind) for kind, symbol in _MARKS.items() if symbol in drawn]
    if chart.rollbacks:
        keys.append(Key("rollback", _ROLLBACK, "rollback"))
    keys += [Key("phase", phase.colour, phase.note) for phase in chart.phases]
    shaded = {phase.note for phase in chart.phases}
    if len(groups) == 1:
        keys[0] = Key("line", colour, f"{keys[0].text} ({stages[0].teaching})")
    else:
        for group in groups:
            remarks = ", ".join(_remarks(group.stages[0], shaded))
            keys.append(Key("line", group.colour, f"{group.label} ({remarks})"))
    return keys


def _remarks(stage: StageRecord, shaded: set[str]) -> Iterator[str]:
    yield stage.teaching
    for name, (_, end) in stage.phases.items():
        if name not in shaded:
            yield f"{name} to {wording.abbreviated(end)}"
