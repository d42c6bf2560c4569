"""A line chart over agent steps: what it holds, and how matplotlib draws that."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from sc2academy.report import svg
from sc2academy.report.records import Points
from sc2academy.report.series import Band
from sc2academy.wording import abbreviated, printable

# In pixels.
_LEFT, _TOP, _BOTTOM, _RIGHT = 50, 28, 42, 14
_PAGE_WIDTH, _LEVELS_WIDTH, _ROW_HEIGHT, _LETTER_WIDTH, _FILE_MARGIN = 1160, 184, 18, 6.4, 14
#: A level higher than this many times the best score is only named, or the curve would lie flat.
_HEADROOM = 2.5

Symbol = Literal["line", "faint", "band", "phase", "dot", "confirmation", "rollback"]

_MARKER: dict[str, Any] = {"linestyle": "none", "markeredgewidth": 1.6, "clip_on": False}
_LOOKS: dict[Symbol, dict[str, Any]] = {
    "line": {"linewidth": 2},
    "faint": {"linewidth": 1, "alpha": 0.4},
    "band": {"linewidth": 0, "alpha": 0.2},
    "phase": {"linewidth": 0, "alpha": 0.14},
    "dot": _MARKER | {"marker": "o", "markersize": 6, "markerfacecolor": "white", "zorder": 3},
    "confirmation": _MARKER | {"marker": "D", "markersize": 6, "zorder": 4},
    "rollback": {
        "linewidth": 1,
        "linestyle": ":",
        "marker": "v",
        "markevery": [1],
        "clip_on": False,
    },
}


@dataclass(frozen=True)
class Line:
    points: Points
    colour: str
    symbol: Symbol = "line"


@dataclass(frozen=True)
class Mark:
    steps: float
    value: float
    colour: str
    note: str
    error: float = 0.0
    symbol: Symbol = "dot"


@dataclass(frozen=True)
class Span:
    """A stretch of steps, such as a phase of training. One of no length is a rollback."""

    start: float
    end: float
    colour: str
    note: str


@dataclass(frozen=True)
class Level:
    """A horizontal line."""

    value: float
    name: str
    colour: str


@dataclass(frozen=True)
class Key:
    symbol: Symbol
    colour: str
    text: str


@dataclass
class Chart:
    title: str
    width: int
    plot_height: int
    lines: list[Line] = field(default_factory=list)
    bands: list[tuple[Band, str]] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    phases: list[Span] = field(default_factory=list)
    rollbacks: list[Span] = field(default_factory=list)
    levels: list[Level] = field(default_factory=list)
    keys: list[Key] = field(default_factory=list)
    x_label: str = "agent steps"
    from_zero: bool = True  # Whether the heights take in 0.
    floor: float = -np.inf  # Lower values are cut off.

    def widened(self) -> "Chart":
        """For the page's whole width."""
        return replace(self, width=_PAGE_WIDTH)

    @property
    def is_empty(self) -> bool:
        return not self.marks and not any(len(line.points) for line in self.lines)

    @property
    def height(self) -> int:
        rows = -(-len(self.keys) // self.key_columns)
        return _TOP + self.plot_height + _BOTTOM + _ROW_HEIGHT * rows

    @property
    def key_columns(self) -> int:
        """The most that fit. A legend fills its columns one by one."""
        widths = np.array([40 + _LETTER_WIDTH * len(printable(key.text)) for key in self.keys])
        for columns in range(len(widths), 1, -1):
            if sum(part.max() for part in np.array_split(widths, columns)) <= self.width - _LEFT:
                return columns
        return 1

    def limits(self) -> tuple[float, float, float]:
        """The last step, and the lowest and the highest value, that the axes show."""
        ends = [(m.steps, m.value + side * m.error) for m in self.marks for side in (-1, 1)]
        points = np.vstack([np.reshape(ends, (-1, 2)), *(line.points for line in self.lines)])
        last = max([points[:, 0].max(), *(rollback.start for rollback in self.rollbacks)])
        heights = np.append(points[:, 1], [0] * self.from_zero).clip(self.floor)
        low, best = heights.min(), heights.max()
        levels = sorted(level.value for level in self.levels)
        near = [value for value in levels if value <= low + _HEADROOM * (best - low)]
        low, high = min([low, *levels]), max([best, *near, *levels[:1]])
        room = 0.06 * ((high - low) or abs(high) or 1)
        return 1.02 * last or 1, low - room * bool(low or not self.from_zero), high + room


def as_svg(charts: Sequence[Chart], key: str, *, is_file: bool = False) -> str:
    """The charts one under another. `key` must be unique among a page's drawings."""
    margin = _FILE_MARGIN if is_file else 0

    def draw(drawing: svg.Drawing) -> None:
        top = height - margin
        for chart in charts:
            _draw(drawing, chart, margin, top)
            top -= chart.height + 2 * margin

    width = max(chart.width for chart in charts) + 2 * margin
    height = sum(chart.height + 2 * margin for chart in charts)
    return svg.render(draw, width, height, key=key, label="; ".join(c.title for c in charts))


def _draw(drawing: svg.Drawing, chart: Chart, left: float, top: float) -> None:
    figure = drawing.figure
    _write(figure, left, top - 14, chart.title, size=13, weight=700, color=svg.TEXT)
    if chart.is_empty:
        middle = (left + chart.width / 2, top - chart.height / 2)
        _write(figure, *middle, "Nothing is recorded yet.", size=13, ha="center")
        return
    width = chart.width - _LEFT - (_LEVELS_WIDTH if chart.levels else _RIGHT)
    left, bottom = left + _LEFT, top - _TOP - chart.plot_height
    box = np.array([left, bottom, width, chart.plot_height]) / np.tile(figure.bbox.size, 2)
    axes = figure.add_axes(tuple(box))
    last, low, high = chart.limits()
    axes.set(xlim=(0, last), ylim=(low, high))
    round_steps = [1, 2, 5, 10]
    axes.xaxis.set_major_locator(MaxNLocator(width // 60, steps=round_steps, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(chart.plot_height // 22, steps=round_steps))
    axes.xaxis.set_major_formatter(lambda steps, _: abbreviated(steps))
    axes.yaxis.set_major_formatter(lambda y, _: abbreviated(y) if abs(y) >= 1e4 else f"{y:,.5g}")
    _write(figure, left + width / 2, bottom - 33, chart.x_label, ha="center")
    _draw_curves(axes, chart)
    _draw_events(drawing, axes, chart)
    levels = sorted(chart.levels, key=lambda level: -level.value)
    lines = [axes.axhline(each.value, color=each.colour, lw=1, ls=(0, (5, 4))) for each in levels]
    names = [f"{each.name} {each.value:,g}{' ↑' * bool(each.value > high)}" for each in levels]
    _legend(figure, lines, names, left + width + 10, top - _TOP)
    handles, texts = [_handle(key) for key in chart.keys], [key.text for key in chart.keys]
    _legend(figure, handles, texts, left, bottom - _BOTTOM - 2, chart.key_columns)


def _draw_curves(axes: Axes, chart: Chart) -> None:
    for band, colour in chart.bands:
        axes.fill_between(band.steps, band.low, band.high, color=colour, **_LOOKS["band"])
        axes.plot(band.steps, band.mean, color=colour, **_LOOKS["line"])
    for symbol in dict.fromkeys(line.symbol for line in chart.lines):
        lines = [line for line in chart.lines if line.symbol == symbol]
        points, colours = [line.points for line in lines], [line.colour for line in lines]
        axes.add_collection(LineCollection(points, colors=colours, **_LOOKS[symbol]))
    for line in chart.lines:
        if len(line.points) == 1:  # It has no length to draw.
            axes.plot(*line.points.T, ".", color=line.colour, clip_on=False)


def _draw_events(drawing: svg.Drawing, axes: Axes, chart: Chart) -> None:
    for phase in chart.phases:
        shade = axes.axvspan(phase.start, phase.end, color=phase.colour, **_LOOKS["phase"])
        shade.set_zorder(0)
        drawing.describe(shade, "phase", [phase.note])
    for rollback in chart.rollbacks:
        line = axes.axvline(rollback.start, color=rollback.colour, **_LOOKS["rollback"])
        drawing.describe(line, "rollback", [rollback.note])
    for symbol, colour in dict.fromkeys((mark.symbol, mark.colour) for mark in chart.marks):
        marks = [mark for mark in chart.marks if (mark.symbol, mark.colour) == (symbol, colour)]
        steps, values, errors = np.array([(m.steps, m.value, m.error) for m in marks]).T
        if errors.any():
            axes.vlines(steps, values - errors, values + errors, color=colour, linewidth=1.2)
        [dots] = axes.plot(steps, values, color=colour, **_LOOKS[symbol])
        drawing.describe(dots, symbol, [mark.note for mark in marks])


def _handle(key: Key) -> Artist:
    if key.symbol in ("band", "phase"):
        return Patch(color=key.colour, **_LOOKS[key.symbol])
    return Line2D([], [], color=key.colour, **_LOOKS[key.symbol])


def _legend(
    figure: Figure,
    handles: Sequence[Artist],
    texts: Sequence[str],
    left: float,
    top: float,
    columns: int = 1,
) -> None:
    if not handles:
        return
    corner = tuple(np.array([left, top]) / figure.bbox.size)
    # The texts are set afterwards, since a legend leaves out one that starts with an underscore.
    blanks = [" "] * len(texts)
    legend = figure.legend(handles, blanks, loc="upper left", bbox_to_anchor=corner, ncols=columns)
    for label, text in zip(legend.get_texts(), texts, strict=True):
        label.set_text(printable(text).replace("\n", " "))


def _write(figure: Figure, x: float, y: float, text: str, **looks: Any) -> None:
    figure.text(x / figure.bbox.width, y / figure.bbox.height, printable(text), **looks)
