"""Checks that take too long for CI. pytest runs them only when it is given this file's name."""

import pytest
from tests.cli.commands import json_of, sc2academy
from tests.cluster.chaos import survive_chaos
from tests.kubeflow.running import submitted

pytestmark = [pytest.mark.cluster, pytest.mark.timeout(3600)]


@pytest.fixture
def run_pipeline(site, out, tmp_path, monkeypatch):
    """Gives a function that runs a curriculum as Kubeflow would, and returns its stages."""
    site.add_pipeline_runner()
    monkeypatch.setenv("KUBECONFIG", str(site.kubeconfig_of("pipeline-runner")))

    def run_pipeline(curriculum, **parameters):
        pipeline = tmp_path / "pipeline.yaml"
        assert sc2academy("compile", curriculum, "--to", pipeline).returncode == 0
        with submitted(pipeline, out=out, actors=2, **site.pod_settings, **parameters) as run:
            assert run.wait()
        print(sc2academy("status", out).stdout)
        site.until(lambda: not site.leftovers())
        return json_of("status", out)["stages"]

    return run_pipeline


def test_all_of_quick(run_pipeline, out, tmp_path):
    assert [stage["state"] for stage in run_pipeline("quick")] == ["succeeded"] * 5
    assert sc2academy("pull", out, "--to", tmp_path / "pulled").returncode == 0
    score = json_of("eval", tmp_path / "pulled/beacon", "--map=MoveToBeacon")
    print(score)
    assert score["mean"] >= 24


@pytest.mark.parametrize("algorithm", ["a3c", "ppo"])
def test_chaos(site, out, algorithm):
    assert survive_chaos(site, out, algorithm, rounds=1) == []


def test_starcraft_from_the_second_image(run_pipeline, site):
    stage = {"name": "beacon", "map": "MoveToBeacon", "steps": 3_000, "eval_every": 3_000}
    stage |= {"actors": 1, "eval_episodes": 2}
    [ended] = run_pipeline(site.file("short.yaml", {"stages": [stage]}), game="starcraft")
    assert (ended["state"], ended["game"]) == ("succeeded", "starcraft")
    assert ended["steps"] >= 3_000 and ended["score"] is not None
