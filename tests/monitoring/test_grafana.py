"""Grafana itself can't be had for tests. Its schema can, and so can the shell of its pod."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml
from k8s.monitoring.generate import HERE
from tests.monitoring.programs import program

DASHBOARD = json.loads((HERE / "dashboard/sc2academy.json").read_text())
POD = next(yaml.safe_load_all((HERE / "stack/grafana.yaml").read_text()))["spec"]["template"][
    "spec"
]

# JSON has an enum's values, where TypeScript wants its members.
CHECK = """
import type {{ Dashboard, Panel, RowPanel }} from "@grafana/schema";
type Plain<T> = T extends string ? `${{T}}` : T extends number ? number
  : T extends object ? {{ [Key in keyof T]: Plain<T[Key]> }} : T;
const dashboard: Plain<Dashboard> = {dashboard};
const panels: Plain<Panel>[] = {panels};
const rows: Plain<RowPanel>[] = {rows};
"""


def type_errors(dashboard, folder):
    compiler = Path(program("grafana-tsc")).resolve()
    (folder / "node_modules").symlink_to(compiler.parents[2])
    panels = dashboard["panels"]
    parts = {
        "dashboard": dashboard | {"panels": []},
        "panels": [panel for panel in panels if panel["type"] != "row"],
        "rows": [panel for panel in panels if panel["type"] == "row"],
    }
    (folder / "check.ts").write_text(CHECK.format(**{k: json.dumps(v) for k, v in parts.items()}))
    command = [compiler, "--noEmit", "--strict", "--skipLibCheck", "check.ts"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.slow
def test_the_dashboard_fits_grafanas_schema(tmp_path):
    assert type_errors(DASHBOARD, tmp_path) == ""


@pytest.mark.slow
def test_a_spoiled_dashboard_does_not(tmp_path):
    spoiled = json.loads(json.dumps(DASHBOARD).replace('"gridPos"', '"gridPosition"'))
    assert "gridPosition" in type_errors(spoiled, tmp_path)


def test_grafana_wants_a_password_that_each_pod_makes_up(tmp_path):
    *command, path = POD["initContainers"][0]["command"]
    env = {each["name"]: each["value"] for each in POD["containers"][0]["env"]}
    assert env["GF_SECURITY_ADMIN_PASSWORD__FILE"] == path
    assert env["GF_AUTH_ANONYMOUS_ENABLED"] == "false"
    for name in "ab":
        subprocess.run([*command, tmp_path / name], check=True)
    first, second = ((tmp_path / name).read_text() for name in "ab")
    assert first != second and len(first) == 36 and first.isalnum()
