"""promtool plays alerts.test.yml; the rest keeps the generated files in step."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from k8s.monitoring import generate
from ruamel.yaml import YAML
from tests.monitoring.programs import program

from sc2agent.metrics.actor import ActorCollector
from sc2agent.metrics.population import POPULATION_METRICS
from sc2agent.metrics.run import PREFIX
from sc2agent.metrics.stage import STAGE_METRICS

CASES, ALERTS = Path(__file__).with_name("alerts.test.yml"), generate.HERE / "stack/alerts.yml"
DASHBOARD = generate.HERE / "dashboard/sc2academy.json"
EXPORTED = {
    *(PREFIX + metric.name for metric in (*STAGE_METRICS, *POPULATION_METRICS)),
    *(sample.name for family in ActorCollector({}, bool).collect() for sample in family.samples),
    f"{PREFIX}score_info",
    f"{PREFIX}curriculum_stages",
    f"{PREFIX}curriculum_progress_ratio",
}


def test_the_alerts_pass_their_promtool_tests():
    command = [program("promtool"), "test", "rules", CASES]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_every_alert_has_a_case_that_fires_and_one_that_does_not():
    [group] = YAML().load(ALERTS)["groups"]
    alerts = {rule["alert"] for rule in group["rules"] if "alert" in rule}
    cases = [case for test in YAML().load(CASES)["tests"] for case in test["alert_rule_test"]]
    assert {case["alertname"] for case in cases if case["exp_alerts"]} == alerts
    assert {case["alertname"] for case in cases if not case["exp_alerts"]} == alerts


@pytest.mark.parametrize("name", generate.FILES)
def test_a_generated_file_is_current(name):
    assert (generate.HERE / name).read_text() == generate.FILES[name](), "Run `make monitoring`."


@pytest.mark.parametrize("path", [ALERTS, DASHBOARD, CASES])
def test_queries_name_only_metrics_that_are_exported(path):
    assert set() < set(re.findall(rf"(?<!:){PREFIX}\w+", path.read_text())) <= EXPORTED


def test_the_manual_has_a_row_for_each_metric():
    manual = (generate.HERE.parents[1] / "docs/monitoring.md").read_text()
    rows = re.findall(r"^\| `([a-z_]+)` \|", manual, re.MULTILINE)
    assert {PREFIX + name for name in rows} == EXPORTED


def test_the_dashboard_has_its_pickers_and_rows_and_no_panel_covers_another():
    board = json.loads(DASHBOARD.read_text())
    assert [each["name"] for each in board["templating"]["list"]] == ["datasource", "run", "stage"]
    rows = [panel["title"] for panel in board["panels"] if panel["type"] == "row"]
    assert rows == ["Curriculum", "Learning", "Fleet", "Storage", "Population"]
    cells = [
        (place["x"] + x, place["y"] + y)
        for place in (panel["gridPos"] for panel in board["panels"])
        for x in range(place["w"])
        for y in range(place["h"])
    ]
    assert len(cells) == len(set(cells)) == 24 * (max(y for _, y in cells) + 1)
