"""Fleets whose launcher dies, loses the API for a while, or lives in a pod itself."""

import base64
import json
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from tests.cli.commands import sc2academy
from tests.cluster.site import ENDLESS, SMALL
from tests.relay import Answer, serving

from sc2academy.fleets.kubernetes.settings import OWN_POD
from sc2agent.runs import Run
from sc2agent.runs.status import LAUNCHER_LOST

pytestmark = [pytest.mark.cluster, pytest.mark.slow, pytest.mark.timeout(900)]

#: These tests need training to go on, not to be fast, and they share the node.
THROTTLED = {**SMALL, "limits": {"cpu": "600m"}}


STRANGER = """
import sys
from sc2agent.actor.client import RemoteSession
from sc2agent.checkpoints import Layout
from sc2agent.errors import AcademyError
from sc2agent.server.credentials import Credentials

for certificate in (b"", sys.argv[2].encode()):
    try:
        guess = Credentials("a guess", certificate)
        RemoteSession(sys.argv[1], guess, "beacon", 9, Layout({"a": (1,)})).next_task()
    except AcademyError as error:
        print(type(error).__name__)
"""


def test_a_stage_goes_from_one_actor_to_three_and_back_and_lets_no_stranger_in(site, out):
    stage, slow = Run(out).stage("beacon"), {**SMALL, "limits": {"cpu": "400m"}}
    with site.training(out, ENDLESS, actor_resources=slow) as launcher:
        site.until(lambda: stage.status().actors == 1, launcher)
        server, [secret] = site.running("server"), site.get("secrets")
        certificate = base64.b64decode(secret["data"]["tls.crt"]).decode()
        address = f"{secret['metadata']['name']}:7000"
        site.start_pod("stranger", ["python", "-c", STRANGER, address, certificate])
        for actors in (3, 1):
            assert sc2academy("scale", out, "--actors", actors).returncode == 0
            site.until(
                lambda n=actors: stage.status().actors == stage.status().actors_wanted == n,
                launcher,
            )
            site.until(lambda n=actors: len(site.running("actor")) == n, launcher)
        assert site.running("server") == server and stage.writer.latest().epoch == 1
        site.until(lambda: site.phase("stranger") == "Succeeded")
    assert site.kubectl("logs", "stranger").split()[-2:] == ["ServerAwayError", "ActorRefusedError"]


def test_a_killed_launchers_pods_end_with_its_lease_and_a_rerun_resumes(site, out):
    stage = Run(out).stage("beacon")
    with site.training(out, ENDLESS, actor_resources=THROTTLED) as launcher:
        site.until(lambda: stage.status().saved_steps, launcher)
        launcher.process.send_signal(signal.SIGKILL)
    site.until(lambda: not site.running())
    assert (stage.status().state, stage.status().reason) == ("interrupted", LAUNCHER_LOST)
    assert all(pod["status"]["phase"] == "Succeeded" for pod in site.get("pods"))

    saved = stage.status().saved_steps
    with site.training(out, ENDLESS | {"steps": saved + 1, "eval_episodes": 1}) as rerun:
        assert rerun.process.wait() == 0
    assert f"resuming at step {saved:,}" in rerun.output
    assert "Replacing the pods that an earlier launcher left" in rerun.output
    site.until(lambda: not site.leftovers())


def test_a_fleet_trains_short_handed_through_an_outage_and_the_loss_of_its_jobs(
    site, out, monkeypatch
):
    admin = json.loads(site.kubectl("config", "view", "--minify", "--flatten", "-o", "json"))
    cluster, is_down = admin["clusters"][0]["cluster"], False
    authority = site.folder / "authority.crt"
    authority.write_bytes(base64.b64decode(cluster["certificate-authority-data"]))

    def relay(request):
        return Answer(503) if is_down else request.forward(cluster["server"], verify=authority)

    def advances():
        steps = stage.status().counters.steps
        site.until(lambda: stage.status().counters.steps > steps, launcher)

    site.kubectl("create", "quota", "tight", "--hard=pods=2,count/jobs.batch=4,secrets=1")
    site.until(lambda: "0/2" in site.kubectl("get", "quota"))
    out += "/Ünïcode & $(HOME) run"
    stage = Run(out).stage("beacon")
    with serving(relay) as url:
        monkeypatch.setenv("KUBECONFIG", str(site.kubeconfig_of("sc2academy-launcher", server=url)))
        with site.training(out, ENDLESS, actors=3, actor_resources=THROTTLED) as launcher:
            site.until(lambda: "1 of 3 actors are running" in launcher.output, launcher)
            advances()
            is_down = True
            site.until(lambda: "does not answer" in launcher.output, launcher)
            advances()
            before = site.running()
            site.kubectl("delete", "jobs", "-l", "app.kubernetes.io/component=anchor")
            site.until(lambda: not site.running(), launcher)
            is_down = False
            site.until(lambda: len(site.running() - before) == 2, launcher)
            site.until(lambda: stage.status().actors == 1, launcher)
            advances()
            launcher.process.terminate()
            assert launcher.process.wait() == 128 + signal.SIGTERM
    assert "exceeded quota" in launcher.output and "answers again" in launcher.output
    assert stage.status().state == "interrupted"
    site.until(lambda: not site.leftovers())


@pytest.fixture
def claim(site):
    """A volume from the default storage class or, on a cluster with none, from this machine."""
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    if "(default)" in site.kubectl("get", "storageclasses"):
        site.create("PersistentVolumeClaim", "runs", spec=spec)
        yield "runs"
        return
    folder, name = Path(tempfile.mkdtemp()), site.namespace
    folder.chmod(0o777)
    place = {"capacity": {"storage": "1Gi"}, "hostPath": {"path": str(folder)}}
    site.create("PersistentVolume", name, spec={"accessModes": spec["accessModes"], **place})
    site.create("PersistentVolumeClaim", "runs", spec={**spec, "volumeName": name})
    yield "runs"
    site.kubectl("delete", "persistentvolume", name, "--wait=false")
    shutil.rmtree(folder, ignore_errors=True)


def test_a_launcher_in_a_pod_trains_on_a_volume_and_takes_its_fleet_along(site, claim):
    settings = site.pod_settings | {"volume_claim": claim, "actor_resources": THROTTLED}
    script = """
        echo "$1" > curriculum.yaml; echo "$2" > pods.yaml
        sc2academy train curriculum.yaml --out /mnt/runs/run --fleet kubernetes --pods pods.yaml
        exit
    """
    site.start_pod(
        "launcher",
        [
            "sh",
            "-c",
            script,
            "-",
            json.dumps({"stages": [ENDLESS | {"actors": 1}]}),
            json.dumps(settings),
        ],
        env=[
            {"name": variable, "valueFrom": {"fieldRef": {"fieldPath": f"metadata.{field}"}}}
            for field, variable in OWN_POD.items()
        ],
        mounts=[{"name": "runs", "mountPath": "/mnt/runs"}],
        volumes=[{"name": "runs", "persistentVolumeClaim": {"claimName": claim}}],
        serviceAccountName="sc2academy-launcher",
    )
    site.until(lambda: site.phase("launcher") != "Pending")
    site.until(
        lambda: "steps/s" in site.kubectl("logs", "launcher") or site.phase("launcher") != "Running"
    )
    assert site.phase("launcher") == "Running", site.kubectl("logs", "launcher")
    assert all(
        each["metadata"]["ownerReferences"] for each in site.get("jobs,services,secrets,pods")
    )
    assert "Threads: 1." in site.kubectl("logs", *site.running("actor"))

    # The shell passes on no signal, so the launcher gets no chance to clean up.
    site.kubectl("delete", "pod", "launcher", "--grace-period=1")
    site.until(lambda: not site.leftovers())
