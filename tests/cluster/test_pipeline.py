"""The compiled pipeline, with steps that have only the rights of Kubeflow's `pipeline-runner`."""

import json

import numpy as np
import pytest
from benchmarks.chaos.audit import holding
from tests.cli.commands import json_of, sc2academy
from tests.kubeflow.running import submitted
from tests.storage.emulators import S3_KEYS

from sc2agent.checkpoints import open_checkpoint
from sc2agent.runs import Run

pytestmark = [pytest.mark.cluster, pytest.mark.slow, pytest.mark.timeout(900)]

STAGES = [
    {"name": "beacon", "map": "MoveToBeacon", "steps": 250_000, "eval_every": 125_000},
    {"name": "Shards 2", "map": "CollectMineralShards", "steps": 5_000, "actors": 1},
]
DEFAULTS = {"algorithm": "a3c", "checkpoint_seconds": 2, "eval_episodes": 8, "eval_every": 10**6}


@pytest.mark.parametrize("store", ["out", "s3_out"])
def test_two_stages_in_pods_learn_and_survive_losses_and_a_duplicate(
    site, store, request, tmp_path, monkeypatch
):
    out = request.getfixturevalue(store)
    site.add_pipeline_runner()
    monkeypatch.setenv("KUBECONFIG", str(site.kubeconfig_of("pipeline-runner")))
    curriculum = site.file("short.yaml", {"defaults": DEFAULTS, "stages": STAGES})
    pipeline, run = tmp_path / "pipeline.yaml", Run(out)
    pods = site.file("pods.yaml", site.pod_settings)
    assert sc2academy("compile", curriculum, "--to", pipeline, "--pods", pods).returncode == 0
    parameters = {"out": out, "actors": 2}
    beacon = run.stage("beacon")

    with submitted(pipeline, **parameters) as first:
        site.until(lambda: beacon.status().saved_steps and len(site.running()) == 3, first)
        saved, plan = beacon.status().saved_steps, run.plan()
        hidden = {*site.credentials(), S3_KEYS["AWS_SECRET_ACCESS_KEY"]}
        logs = {pod: site.kubectl("logs", pod) for pod in site.running()}
        shown = [*logs.values(), site.kubectl("get", "pods,jobs,services", "-o", "yaml")]
        lost = {min(site.running("actor")), *site.running("server")}
        site.kubectl("delete", "pod", "--wait=false", *lost)
        with submitted(pipeline, **parameters, budget_scale=2.0) as duplicate:
            site.until(lambda: len(site.running() - lost) == 3, first)
            assert not any(job["status"].get("failed") for job in site.get("jobs"))
            assert not duplicate.wait()
        assert "is already being trained, by the pipeline run" in duplicate.output
        assert "are now deleted: 0." in duplicate.output
        assert first.wait()

    assert len(hidden) == 3 and not any(each in first.output + "".join(shown) for each in hidden)
    assert not [place for each in hidden for place in holding(each.encode(), run.storage)]
    actor_log = next(log for pod, log in logs.items() if "-actor-1-" in pod)
    entry = json.loads(next(line for line in actor_log.splitlines() if "starts" in line))
    assert entry.items() >= {"severity": "INFO", "run": out, "stage": "beacon", "actor": 1}.items()

    assert run.plan() == plan and beacon.lease.latest().epoch == 1
    assert not run.lock.is_held()
    site.until(lambda: not site.leftovers())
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
    score = json_of("eval", tmp_path / "pulled/beacon", "--map=MoveToBeacon", "--episodes=64")
    assert (score["episodes"], score["game"]) == (64, "sim") and score["mean"] >= 24  # Random: 1.


def test_the_exit_handler_deletes_its_own_runs_objects_only(site, out):
    from sc2academy.fleets.kubernetes import PodSettings
    from sc2academy.fleets.kubernetes.api import Api
    from sc2academy.fleets.kubernetes.jobs import Census, Jobs
    from sc2academy.fleets.kubernetes.manifests import Manifests
    from sc2academy.kubeflow.steps import _labels, clean_up
    from sc2agent.runs import Assignment
    from sc2agent.settings import with_defaults

    pods = PodSettings(image=site.image, server_node_selector={"no-such": "node"})
    api, stage, names = Api(), with_defaults(STAGES[0]), {}
    for pipeline_run in ("ours", "theirs"):
        manifests = Manifests(Assignment(out, "beacon"), stage, pods, _labels(pipeline_run))
        jobs = Jobs(api, manifests, owner=None)
        jobs.fill_in(Census())
        names[pipeline_run] = manifests.name("")
    site.until(lambda: len(site.leftovers()) == 10)
    clean_up("ours", out, "kubernetes", "")
    site.until(lambda: len(site.leftovers()) == 5)
    assert all(name.startswith(names["theirs"]) for name in site.leftovers())
