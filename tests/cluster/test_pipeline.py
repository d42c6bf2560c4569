"""The compiled pipeline, with steps that have only the rights of Kubeflow's `pipeline-runner`."""

import numpy as np
import pytest
from tests.cli.commands import json_of, sc2academy
from tests.kubeflow.running import submitted

from sc2agent.checkpoints import open_checkpoint
from sc2agent.runs import Run

pytestmark = [pytest.mark.cluster, pytest.mark.slow, pytest.mark.timeout(900)]

STAGES = [
    {"name": "beacon", "map": "MoveToBeacon", "steps": 250_000, "eval_every": 125_000},
    {"name": "Shards 2", "map": "CollectMineralShards", "steps": 5_000, "actors": 1},
]
DEFAULTS = {"checkpoint_seconds": 2, "eval_episodes": 8, "eval_every": 10**6}


def test_two_stages_in_pods_learn_and_survive_losses_and_a_duplicate(
    site, out, tmp_path, monkeypatch
):
    site.add_pipeline_runner()
    monkeypatch.setenv("KUBECONFIG", str(site.kubeconfig_of("pipeline-runner")))
    curriculum = site.file("short.yaml", {"defaults": DEFAULTS, "stages": STAGES})
    pipeline, run = tmp_path / "pipeline.yaml", Run(out)
    assert sc2academy("compile", curriculum, "--to", pipeline).returncode == 0
    parameters = {"out": out, "actors": 2, **site.pod_settings}
    beacon = run.stage("beacon")

    with submitted(pipeline, **parameters) as first:
        site.until(lambda: beacon.status().saved_steps and len(site.running()) == 3, first)
        saved, plan, jobs = beacon.status().saved_steps, run.plan(), _uids(site)
        lost = {min(site.running("actor")), *site.running("server")}
        site.kubectl("delete", "pod", "--wait=false", *lost)
        with submitted(pipeline, **parameters, budget_scale=2.0) as duplicate:
            site.until(lambda: len(site.running() - lost) == 3, first)
            assert _uids(site) == jobs
            assert not any(job["status"].get("failed") for job in site.get("jobs"))
            assert not duplicate.wait()
        assert "is already being trained, by the pipeline run" in duplicate.output
        assert "are now deleted: 0." in duplicate.output
        assert first.wait()

    assert run.plan() == plan and beacon.lease.latest().epoch == 1
    assert not site.leftovers() and not run.lock.is_held()
    starts = [event.steps for event in beacon.history() if event.kind == "start"]
    assert len(starts) == 2 and starts[1] >= saved
    status = json_of("status", out)
    assert [stage["state"] for stage in status["stages"]] == ["succeeded"] * 2

    handed_on = open_checkpoint(str(first.artifact("beacon", "checkpoint"))).weights
    inherited = run.stage("Shards 2").checkpoints.all()[0]
    assert inherited.manifest.counters.steps == 0 and inherited.weights.keys() == handed_on.keys()
    same = {name for name in handed_on if np.array_equal(inherited.weights[name], handed_on[name])}
    assert handed_on.keys() - same == {"function_head/vectors", "available/vectors"}  # New rows.

    assert sc2academy("pull", out, "--to", tmp_path / "pulled").returncode == 0
    assert open_checkpoint(str(tmp_path / "pulled/Shards 2")).manifest.score
    score = json_of("eval", tmp_path / "pulled/beacon", "--map=MoveToBeacon", "--episodes=16")
    assert (score["episodes"], score["game"]) == (16, "sim") and score["mean"] > 22  # Random: 1.


def test_the_exit_handler_deletes_its_own_runs_objects_only(site, out):
    from sc2academy.fleets.kubernetes import PodSettings
    from sc2academy.fleets.kubernetes.api import Api
    from sc2academy.fleets.kubernetes.manifests import Manifests, reference
    from sc2academy.kubeflow.steps import _labels, clean_up
    from sc2agent.runs import Assignment
    from sc2agent.settings import with_defaults

    pods = PodSettings(image=site.image, server_node_selector={"no-such": "node"})
    api, stage, names = Api(), with_defaults(STAGES[0]), {}
    for pipeline_run in ("ours", "theirs"):
        manifests = Manifests(Assignment(out, "beacon"), stage, pods, _labels(pipeline_run))
        api.create(manifests.service(reference(api.create(manifests.job("server", None)))))
        names[pipeline_run] = manifests.name("server")
    site.until(lambda: len(site.leftovers()) == 6)
    clean_up("ours", out, "kubernetes", "")
    site.until(lambda: len(site.leftovers()) == 3)
    assert all(name.startswith(names["theirs"]) for name in site.leftovers())


def _uids(site):
    return {job["metadata"]["uid"] for job in site.get("jobs")}
