"""Writes the Grafana dashboard, and the operators' copies of the alerts: `make monitoring`."""

import io
import json
from functools import partial
from pathlib import Path

from grafana_foundation_sdk.builders import (
    bargauge,
    common,
    dashboard,
    prometheus,
    stat,
    table,
    timeseries,
)
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as models
from grafana_foundation_sdk.models.prometheus import PromQueryFormat
from k8s.monitoring.panels import ROWS, RUN, Panel
from ruamel.yaml import YAML

HERE = Path(__file__).parent
SOURCE = models.DataSourceRef(type_val="prometheus", uid="${datasource}")


Drawn = stat.Panel | bargauge.Panel | table.Panel | timeseries.Panel


def visualization(kind: str) -> Drawn:
    last = common.ReduceDataOptions().calcs(["lastNotNull"])
    blue = dashboard.FieldColor().mode(models.FieldColorModeId.FIXED).fixed_color("blue")
    if kind == "stat":
        named = stat.Panel().text_mode(options.BigValueTextMode.VALUE_AND_NAME)
        return named.reduce_options(last).color_scheme(blue)
    if kind == "bars":
        bars = bargauge.Panel().orientation(options.VizOrientation.HORIZONTAL).min(0).max(1)
        return bars.reduce_options(last).color_scheme(blue)
    if kind == "matrix":
        fields = {"rowField": "player", "columnField": "opponent", "valueField": "Value"}
        return table.Panel().with_transformation(
            models.DataTransformerConfig(id_val="groupingToMatrix", options=fields)
        )
    legend = common.VizLegendOptions().show_legend(True).placement(options.LegendPlacement.BOTTOM)
    graph = timeseries.Panel().legend(legend.display_mode(options.LegendDisplayMode.LIST))
    if kind == "stacked":
        stacking = common.StackingConfig().mode(options.StackingMode.NORMAL)
        return graph.stacking(stacking).fill_opacity(70).min(0).max(1)
    if kind == "logarithmic":
        scale = common.ScaleDistributionConfig().type(options.ScaleDistribution.LOG).log(10)
        return graph.scale_distribution(scale)
    return graph


def build(panel: Panel, number: int) -> Drawn:
    is_instant = panel.kind in ("stat", "bars", "matrix")
    built = visualization(panel.kind).id(number).title(panel.title).description(panel.description)
    for letter, (legend, query) in zip("ABCDEF", panel.queries.items(), strict=False):
        target = prometheus.Dataquery().expr(query).legend_format(legend).ref_id(letter)
        if panel.kind == "matrix":
            target.format(PromQueryFormat.TABLE)
        built.with_target((target.instant() if is_instant else target.range()).datasource(SOURCE))
    return built.datasource(SOURCE).unit(panel.unit).span(panel.span).height(6 if is_instant else 8)


def picker(name: str, series: str) -> dashboard.QueryVariable:
    variable = dashboard.QueryVariable(name).label(name.title()).datasource(SOURCE)
    variable.refresh(models.VariableRefresh.ON_TIME_RANGE_CHANGED)
    return variable.query(f"label_values({series}, {name})")


def dashboard_json() -> str:
    everything = models.VariableOption(selected=True, text="All", value="$__all")
    stages = picker("stage", f"sc2academy_budget_steps{{{RUN}}}").multi(True).include_all(True)
    board = (
        dashboard.Dashboard("SC2 Academy")
        .uid("sc2academy")
        .tags(["sc2academy"])
        .time("now-3h", "now")
        .refresh("30s")
        .tooltip(models.DashboardCursorSync.CROSSHAIR)
        .with_variable(
            dashboard.DatasourceVariable("datasource").label("Source").type("prometheus")
        )
        .with_variable(picker("run", "sc2academy_curriculum_stages"))
        .with_variable(stages.all_value(".*").current(everything))
    )
    for row, (title, panels) in enumerate(ROWS.items(), 1):
        board.with_row(dashboard.Row(title).id(100 * row))
        for number, panel in enumerate(panels, 100 * row + 1):
            board.with_panel(build(panel, number))
    built = board.build()
    for variable in built.templating.list_val:  # The SDK adds these, and the schema lacks them.
        variable.auto = variable.auto_count = variable.auto_min = None
    return json.dumps(built, cls=JSONEncoder, indent=1, sort_keys=True) + "\n"


def rules(api: str, kind: str) -> str:
    """Kustomize can't put a file's content into an object of this kind."""
    yaml, text = YAML(), io.StringIO()
    yaml.width = 1000
    head = {"apiVersion": api, "kind": kind, "metadata": {"name": "sc2academy"}}
    groups = yaml.load(HERE / "stack/alerts.yml")["groups"]
    yaml.dump({**head, "spec": {"groups": groups}}, text)
    return f"# Made from ../stack/alerts.yml by `make monitoring`.\n{text.getvalue()}"


FILES = {
    "dashboard/sc2academy.json": dashboard_json,
    "operator/rules.yaml": partial(rules, "monitoring.coreos.com/v1", "PrometheusRule"),
    "gke/rules.yaml": partial(rules, "monitoring.googleapis.com/v1", "Rules"),
}

if __name__ == "__main__":
    for name, make in FILES.items():
        (HERE / name).write_text(make())
