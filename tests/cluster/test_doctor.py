"""`doctor --fleet kubernetes`."""

import pytest
from tests.cli.commands import sc2academy

from sc2agent.runs import Run

pytestmark = [pytest.mark.cluster, pytest.mark.slow]


def doctor(site, out, **settings):
    pods = site.file("pods.yaml", site.pod_settings | settings)
    result = sc2academy("doctor", "--fleet=kubernetes", "--out", out, "--pods", pods)
    print(result.stdout, result.stderr)
    site.until(lambda: not site.leftovers())
    return result.returncode, result.stdout


def test_a_ready_cluster_with_a_tight_quota(site, s3_out, monkeypatch):
    site.kubectl("create", "quota", "tight", "--hard=pods=3")
    site.until(lambda: "0/3" in site.kubectl("get", "quota"))
    monkeypatch.setenv("KUBECONFIG", site.kubeconfig)
    code, said = doctor(site, s3_out, namespace=site.namespace)
    assert code == 0 and "only 2 of 4 actors" in said and f"can write to {s3_out}" in said
    assert not Run(s3_out).storage.names()


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"namespace": "kube-public"}, "you may not: create jobs"),
        ({"image": "Not/An:Image!"}, "InvalidImageName"),
        ({}, "there is no bucket 'mistyped'"),
    ],
)
def test_what_would_fail_a_run(site, out, settings, problem):
    code, said = doctor(site, "gs://mistyped/run", **settings)
    assert code == 1 and problem in said and "is not ready" in said
