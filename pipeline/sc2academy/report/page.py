"""Fills the templates in. They escape every value, so a user's text stays text."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import count
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sc2academy import wording
from sc2academy.population.standings import tables_of
from sc2academy.report.chart import Chart, as_svg
from sc2academy.report.lineage import ROW_HEIGHT, lineage_svg
from sc2academy.report.population import population_charts
from sc2academy.report.records import RunRecord, StageRecord, line_up
from sc2academy.report.sections import Section
from sc2agent.errors import BadInputError

if TYPE_CHECKING:
    from sc2academy.report.animations import Animation

_TEMPLATES = Environment(
    loader=PackageLoader("sc2academy.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(wording=wording, row_height=ROW_HEIGHT)
_TEMPLATES.globals.update(population_charts=population_charts, tables_of=tables_of)


class _Pictures:
    """Draws a page's pictures, each with ids of its own. Their text is escaped already."""

    def __init__(self) -> None:
        self._keys = map(str, count())

    def chart(self, chart: Chart) -> Markup:
        return Markup(f'<div class="chart">{as_svg([chart], next(self._keys))}</div>')

    def lineage(self, stages: Sequence[StageRecord]) -> Markup:
        return Markup(lineage_svg(stages, next(self._keys)))


def render_page(
    runs: Sequence[RunRecord],
    only: Sequence[str] = (),
    animate: Callable[[StageRecord], "Animation"] | None = None,
    *,
    by_map: bool = False,
) -> str:
    """HTML that needs no other file. `only` names the stages that get a section, if not all."""
    sections = _sections(runs, only, by_map)
    animations = [
        animate(section.best) if animate and section.best.status.saved_at else None
        for section in sections
    ]
    return render_template(
        "page.html",
        runs=runs,
        sections=list(zip(sections, animations, strict=True)),
        anchors={
            stage.location: f"stage-{number}"
            for number, section in enumerate(sections, 1)
            for stage in section.stages
        },
    )


def render_template(name: str, **values: object) -> str:
    page = _TEMPLATES.get_template(name).render(
        pictures=_Pictures(), written=datetime.now(UTC), version=version("sc2-academy"), **values
    )
    return wording.printable(page)


def render_curves(
    runs: Sequence[RunRecord], only: Sequence[str] = (), *, by_map: bool = False
) -> str:
    """The learning curves alone, one under another, as an SVG file."""
    charts = [section.learning_curve for section in _sections(runs, only, by_map)]
    if not charts:
        raise BadInputError("There is no curve to draw, since no such stage has current scores.")
    return as_svg(charts, "curves", is_file=True) + "\n"


def _sections(runs: Sequence[RunRecord], only: Sequence[str], by_map: bool) -> list[Section]:
    return [Section(stages) for stages in line_up(runs, only, by_map=by_map)]
