"""What the cluster itself makes of k8s/, of the image, and of our Jobs."""

from functools import partial

import pytest
from tests.cluster.site import ENDLESS, K8S

from sc2academy.fleets.kubernetes import PodSettings
from sc2academy.fleets.kubernetes.api import Api
from sc2academy.fleets.kubernetes.jobs import Jobs
from sc2academy.fleets.kubernetes.manifests import DEADLINE_SECONDS, Manifests
from sc2agent.runs import Assignment
from sc2agent.settings import with_defaults

pytestmark = [pytest.mark.cluster, pytest.mark.slow]

# The monitoring overlays need kinds of their own, and are validated with their other tests.
OVERLAYS = sorted(path.parent.name for path in K8S.glob("*/kustomization.yaml"))

COUNT_COMPILATIONS = """
from numba.core.event import install_recorder
from sc2agent.agents.scripted import ScriptedAgent
from sc2agent.games import open_games
from sc2agent.networks import build_network
from sc2agent.settings import GameSpec, NetworkSpec
from sc2sim.actions import call
from sc2sim.catalog import MAPS

with install_recorder("numba:compile") as compilations:
    for kind in ("compact", "Baseline"):
        network = build_network(NetworkSpec(network=kind, screen=16, minimap=8))
        for name in MAPS:
            games = open_games(GameSpec(map=name), network.interface, 1, 0)
            games.step(call("no_op")[None])
            network.first_inputs(games.observation)
            if kind == "compact":
                ScriptedAgent(name, 1, network.interface).act(games.observation)
print("compiled:", [event.data["dispatcher"] for _, event in compilations.buffer])
"""


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_an_overlay_passes_strict_validation(site, overlay):
    objects = site.kubectl("kustomize", K8S / overlay)
    objects = objects.replace("namespace: kubeflow", f"namespace: {site.namespace}")
    accepted = site.kubectl("apply", "--dry-run=server", "--validate=strict", "-f-", input=objects)
    assert accepted.count("(server dry run)") == objects.count("\nkind: ") >= 5


def test_under_any_user_the_image_compiles_no_kernel(site):
    site.start_pod("probe", ["python", "-c", COUNT_COMPILATIONS])
    site.until(lambda: site.phase("probe") in ("Succeeded", "Failed"))
    assert "compiled: []" in site.kubectl("logs", "probe")


def test_pods_that_never_start_end_at_a_deadline_that_only_a_launcher_extends(site, monkeypatch):
    nowhere = {"no-such": "node"}
    pods = PodSettings(image=site.image, server_node_selector=nowhere, actor_node_selector=nowhere)
    manifests = Manifests(Assignment("gs://bucket/run", "beacon"), with_defaults(ENDLESS), pods)
    jobs = Jobs(Api(), manifests, owner=None)
    site.until(lambda: jobs.fill_in(jobs.census()) or len(site.leftovers()) == 7)

    monkeypatch.setattr("sc2academy.fleets.kubernetes.jobs.DEADLINE_SECONDS", 2 * DEADLINE_SECONDS)
    jobs.extend_deadline(jobs.census())
    assert jobs.census().jobs["anchor"]["spec"]["activeDeadlineSeconds"] >= 2 * DEADLINE_SECONDS

    hurry = '{"spec": {"activeDeadlineSeconds": 1}}'
    site.kubectl("patch", "job", manifests.name("anchor"), "-p", hurry)
    site.until(lambda: not site.leftovers())


def test_an_actor_that_is_preempted_again_and_again_gets_a_fresh_job(site, out):
    """A Job waits ever longer for its next pod. How soon it begins to varies from run to run."""
    owners = {}

    def new_pods():
        return [p["metadata"] for p in actors() if p["metadata"]["name"] not in owners]

    # The pods wait for a node, which costs nothing.
    with site.training(out, ENDLESS, actor_node_selector={"no-such": "node"}) as launcher:
        actors = partial(site.get, "pods", "sc2academy/post=actor-0")
        while len(set(owners.values())) < 2 and len(owners) < 12:
            pod = site.until(new_pods, launcher)[0]
            owners[pod["name"]] = pod["ownerReferences"][0]["uid"]
            site.kubectl("delete", "pod", pod["name"], "--ignore-not-found")
    assert len(set(owners.values())) == 2
    assert "Replacing the Job of actor-0" in launcher.output


def test_actors_that_have_given_up_are_recreated(site, out):
    with site.training(out, ENDLESS) as launcher:
        site.until(lambda: "steps/s" in launcher.output, launcher)
        [first] = site.running("actor")
        # Told from inside, an actor ends as it does when it finds itself unwanted: for good.
        stop = "(sleep 1; kill $(cat /proc/1/task/1/children)) > /dev/null 2>&1 &"
        site.kubectl("exec", first, "--", "sh", "-c", stop)
        site.until(lambda: site.running("actor") - {first}, launcher)
    assert "Replacing the Job of actor-0" in launcher.output
