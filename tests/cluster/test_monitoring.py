"""A real Prometheus, with the stack's configuration and rights, beside a fleet of pods."""

import json
import re
import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest
import requests
from k8s.monitoring.panels import ROWS
from ruamel.yaml import YAML
from tests.cluster.site import K8S
from tests.monitoring.programs import program
from tests.monitoring.queries import filled_in, queries_of

from sc2academy.fleets.kubernetes import naming
from sc2agent.runs import Run

pytestmark = [pytest.mark.cluster, pytest.mark.slow, pytest.mark.timeout(900)]

MONITORING = K8S / "monitoring"
DASHBOARD = json.loads((MONITORING / "dashboard/sc2academy.json").read_text())
#: A two-player map and a target give every panel something to show. Long steps end games soon.
STAGE = {
    "name": "full game",
    "map": "Simple64",
    "steps": 10**10,
    "reward": "score",
    "target": 10**6,
    "step_mul": 256,
    "games_per_actor": 1,
    "eval_every": 128,
    "eval_episodes": 1,
    "checkpoint_seconds": 2,
    "rollback": False,
}
#: One episode has no error, and these diagnostics depend on the algorithm and on its phase.
#: tests/metrics/test_scores.py puts their queries to promtool.
NOT_OF_THIS_STAGE = "_error|_confirmed|approx_kl|clip_fraction|critic_gradient_norm"


class Prometheus:
    def __init__(self, address):
        self._session = requests.Session()
        self._session.trust_env = False  # No proxy.
        self._url = f"http://{address}/api/v1"

    def get(self, path, **parameters):
        answer = self._session.get(f"{self._url}/{path}", params=parameters, timeout=120).json()
        assert answer["status"] == "success", (parameters, answer)
        return answer["data"]

    def values(self, query):
        return [float(each["value"][1]) for each in self.get("query", query=query)["result"]]


@contextmanager
def prometheus_in(site):
    """It runs outside the cluster, where no image can be pulled. So it is told what a pod knows."""
    site.kubectl("apply", "-f", MONITORING / "stack/rbac.yaml")
    config = YAML(typ="safe").load(MONITORING / "stack/prometheus.yml")
    [discovery] = config["scrape_configs"][0]["kubernetes_sd_configs"]
    discovery["kubeconfig_file"] = str(site.kubeconfig_of("sc2academy-prometheus"))
    discovery["namespaces"] = {"names": [site.namespace]}
    config["rule_files"] = [str(MONITORING / "stack" / name) for name in config["rule_files"]]
    log, command = site.folder / "prometheus.log", [program("prometheus")]
    command += [f"--config.file={site.file('prometheus.yml', config)}"]
    command += [f"--storage.tsdb.path={site.folder / 'data'}", "--web.listen-address=127.0.0.1:0"]
    with log.open("w") as file, subprocess.Popen(command, stderr=file) as process:
        try:
            site.until(lambda: process.poll() is not None or "Server is ready" in log.read_text())
            assert process.poll() is None, log.read_text()
            yield Prometheus(f"127.0.0.1:{listening_port(process)}")
        finally:
            process.kill()


def listening_port(process):
    sockets = psutil.Process(process.pid).net_connections()
    return next(each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN)


def test_prometheus_finds_a_fleet_answers_every_panel_and_gets_the_final_figures(site, out):
    queries = queries_of(ROWS.keys() - {"Population"}, out)
    unanswered = {query for query in queries if not re.search(NOT_OF_THIS_STAGE, query)}
    stage = Run(out).stage(STAGE["name"])

    def has_answered_all():
        for query in list(unanswered):
            if any(value == value for value in prometheus.values(query)):  # NaN is no answer.
                unanswered.remove(query)
        print(f"{time.ctime()}: no data yet for {sorted(unanswered)[:2]}")
        return not unanswered

    with prometheus_in(site) as prometheus:
        with site.training(out, STAGE) as launcher:
            site.until(lambda: stage.status().best, launcher)
            site.until(has_answered_all, launcher)
            targets = prometheus.get("targets")["activeTargets"]
            assert {each["labels"]["instance"] for each in targets} == site.running()
            assert sorted(each["labels"]["component"] for each in targets) == ["actor", "server"]
            site.until(lambda: prometheus.values("stage:sc2academy_running:max"), launcher)
            assert not prometheus.values('ALERTS{alertstate="firing"}')
        site.until(lambda: not site.running())

        for picker in DASHBOARD["templating"]["list"][1:]:
            series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", picker["query"]).groups()
            offered = prometheus.get(f"label/{label}/values", **{"match[]": filled_in(series, out)})
            assert offered == [{"run": out, "stage": STAGE["name"]}[label]]
        final = stage.reported_status()
        assert final.state == "interrupted"
        assert prometheus.values(
            'last_over_time(sc2academy_stage_state{state="interrupted"}[1h])'
        ) == [1]
        assert prometheus.values("last_over_time(sc2academy_steps_total[1h])") == [
            final.counters.steps
        ]


def test_the_stack_passes_strict_validation_in_a_restricted_namespace(site):
    site.kubectl("label", "namespace", site.namespace, "pod-security.kubernetes.io/warn=restricted")
    strictly = ["--dry-run=server", "--validate=strict", "--warnings-as-errors"]
    accepted = site.kubectl("apply", *strictly, "-k", MONITORING / "stack")
    assert accepted.count("(server dry run)") == 11


def test_the_operators_objects_select_our_pods_and_carry_the_alerts_and_the_dashboard(site):
    yaml = YAML(typ="safe")
    built = yaml.load_all(site.kubectl("kustomize", MONITORING / "operator"))
    objects = {each["kind"]: each for each in built}
    assert objects["PrometheusRule"]["spec"] == yaml.load(MONITORING / "stack/alerts.yml")
    assert objects["PodMonitor"]["spec"]["selector"]["matchLabels"] == naming.APP
    assert objects["ConfigMap"]["metadata"]["labels"]["grafana_dashboard"] == "1"
    assert json.loads(objects["ConfigMap"]["data"]["sc2academy.json"]) == DASHBOARD
