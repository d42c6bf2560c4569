import random
import re
import signal
import subprocess
import sys

import pytest
import yaml
from tests.cluster.site import K8S

from sc2academy.fleets.kubernetes import PodSettings
from sc2academy.fleets.kubernetes.api import RIGHTS
from sc2academy.fleets.kubernetes.manifests import ROLES, SAFE_TO_EVICT, TERMINATED, Manifests
from sc2agent.runs import Assignment
from sc2agent.settings import with_defaults


def manifests(location="gs://bucket/run", stage=(), **pods):
    settings = with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 1, **dict(stage)})
    return Manifests(Assignment(location, settings.name), settings, PodSettings(image="i", **pods))


def container(made, role):
    return made.pod(role)["spec"]["containers"][0]


def test_names_and_labels_are_valid_and_distinct_whatever_things_are_called():
    rng, seen = random.Random(0), {}
    for _ in range(300):
        run = "".join(rng.choices("aZ9-_. é星$/", k=rng.choice([1, 3, 200])))
        name = "星" + "".join(rng.choices("aZ9-_ é", k=rng.choice([0, 3, 61]))) + "_"
        made = manifests(f"gs://bucket/{run}", {"name": name})
        for role in ROLES:
            assert re.fullmatch(r"[a-z][a-z0-9-]{0,61}[a-z0-9]", f"{made.name(role)}-1023-abcde")
            for value in made.pod(role)["metadata"]["labels"].values():
                assert re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", value)
        assert seen.setdefault(str(made.stage_labels), (run, name)) == (run, name)


@pytest.mark.parametrize(
    ("resources", "stage", "threads"),
    [
        (None, {}, 1),
        ({"requests": {"cpu": "3500m"}, "limits": {"cpu": 8}}, {}, 3),
        ({"limits": {"cpu": 2}}, {}, 2),
        ({"requests": {"cpu": "100m"}}, {}, 1),
        ({"requests": {"cpu": 6}}, {"game": "starcraft", "games_per_actor": 4}, 2),
    ],
)
def test_an_actors_threads_follow_its_cpu_request(resources, stage, threads):
    actor = container(manifests(stage=stage, actor_resources=resources), "actor")
    assert f"--threads={threads}" in actor["args"]


def test_settings_reach_the_pods_of_their_role():
    secret = {"secretKeyRef": {"name": "s", "key": "k"}}
    made = manifests(
        image_pull_secrets=["registry"],
        actor_node_selector={"spot": "true"},
        actor_tolerations=[{"key": "spot", "tolerationSeconds": 5}],
        env={"PLAIN": "$(HOME)", "HIDDEN": secret},
        key_secret="key",
    )
    server, actor = (made.pod(role) for role in ROLES)
    assert (server["spec"]["nodeSelector"], server["spec"]["tolerations"]) == ({}, [])
    assert actor["spec"]["nodeSelector"] == {"spot": "true"}
    assert actor["spec"]["tolerations"][0]["tolerationSeconds"] == 5
    for pod in (server, actor):
        assert pod["spec"]["imagePullSecrets"] == [{"name": "registry"}]
        _, key, plain, hidden = pod["spec"]["containers"][0]["env"]
        assert key["name"] == "GOOGLE_APPLICATION_CREDENTIALS"
        assert (plain["value"], hidden["valueFrom"]) == ("$$(HOME)", secret)
        for place in ("labels", "annotations"):
            assert pod["metadata"][place]["sidecar.istio.io/inject"] == "false"


def test_labels_annotations_affinity_and_priority_reach_their_pods():
    apart = {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": []}}
    made = manifests(
        labels={"team": "rl", "a.io/cost": 7},
        server_annotations={SAFE_TO_EVICT: True},
        actor_affinity=apart,
        actor_priority_class="low",
    )
    server, actor = (made.pod(role) for role in ROLES)
    for each in (server, actor, made.anchor(None), made.secret({}), made.service({})):
        assert each["metadata"]["labels"].items() >= {"team": "rl", "a.io/cost": "7"}.items()
    assert server["metadata"]["annotations"][SAFE_TO_EVICT] == "true"
    assert server["metadata"]["labels"]["istio.io/dataplane-mode"] == "none"
    assert [pod["spec"]["priorityClassName"] for pod in (server, actor)] == ["", "low"]
    assert actor["spec"]["affinity"].keys() == {"podAffinity", "podAntiAffinity"}
    [wish] = actor["spec"]["affinity"]["podAffinity"][
        "preferredDuringSchedulingIgnoredDuringExecution"
    ]
    term = wish["podAffinityTerm"]
    assert term["topologyKey"] == "topology.kubernetes.io/zone"
    assert term["labelSelector"]["matchLabels"].items() <= server["metadata"]["labels"].items()


def test_only_the_secret_holds_credentials_and_only_the_server_mounts_its_key():
    made = manifests(env={"AWS_SECRET_ACCESS_KEY": "typed-in-the-clear"})
    hidden = made.secret({})["stringData"]
    assert hidden.keys() == {"token", "tls.crt", "tls.key", "AWS_SECRET_ACCESS_KEY"}
    server, actor = (str(made.job(post, {})) for post in ("server", "actor-0"))
    assert not any(value in server + actor + str(made.anchor(None)) for value in hidden.values())
    assert "tls.key" in server and "tls.key" not in actor
    assert manifests().secret({})["stringData"]["token"] != hidden["token"]


def test_a_servers_request_grows_with_what_its_actors_send():
    stages = [{"network": "Baseline", "actors": actors} for actors in (1, 16)]
    one, many = (manifests(stage=stage).resources("server").requests["memory"] for stage in stages)
    assert float(many.removesuffix("Gi")) - float(one.removesuffix("Gi")) > 15 * 0.4


def test_the_role_has_the_rights_that_a_launcher_uses_and_no_others():
    role = next(yaml.safe_load_all((K8S / "base/rbac.yaml").read_text()))
    assert {rule["resources"][0]: tuple(rule["verbs"]) for rule in role["rules"]} == RIGHTS


def test_a_terminated_program_may_finish_but_does_not_count_as_done():
    shell = [word.replace("$$", "$") for word in container(manifests(), "server")["command"][:4]]
    program = """
import signal, sys, time
signal.signal(signal.SIGTERM, lambda *_: sys.exit(print("saved")))
print("ready", flush=True)
time.sleep(600)
"""
    with subprocess.Popen([*shell, sys.executable, "-c", program], stdout=subprocess.PIPE) as pod:
        assert pod.stdout.readline() == b"ready\n"
        pod.send_signal(signal.SIGTERM)
        assert (pod.wait(), pod.stdout.read()) == (TERMINATED, b"saved\n")
    assert subprocess.call([*shell, "sh", "-c", "exit 2"]) == 2
