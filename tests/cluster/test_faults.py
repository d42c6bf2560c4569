"""Faults that won't mend: each fails its stage, says why, and leaves nothing behind."""

import pytest
from tests.cli.commands import json_of
from tests.cluster.site import ENDLESS, SMALL

from sc2agent.runs import Run

pytestmark = [pytest.mark.cluster, pytest.mark.slow]


def failure(site, out, **settings):
    with site.training(out, ENDLESS, **settings) as launcher:
        assert launcher.process.wait() == 1
    [stage] = json_of("status", out)["stages"]
    assert stage["state"] == "failed" and stage["reason"] in launcher.output
    site.until(lambda: not site.leftovers())
    return stage["reason"]


def test_a_bad_image_name_is_diagnosed_without_waiting_for_the_startup_timeout(site, out):
    reason = failure(site, out, image="localhost:1/no-such-image:1")
    assert "can start" in reason and "no-such-image" in reason
    assert "startup_timeout" not in reason


def test_a_quota_with_no_room_for_any_actor(site, out):
    site.kubectl("create", "quota", "tight", "--hard=pods=1")
    site.until(lambda: "0/1" in site.kubectl("get", "quota"))
    reason = failure(site, out)
    assert "No actor can start" in reason and "exceeded quota: tight" in reason


def test_an_actor_that_runs_out_of_memory(site, out):
    """The limit is above the least that an actor takes, or it would be refused at once."""
    reason = failure(site, out, actor_resources={**SMALL, "limits": {"memory": "290Mi"}})
    assert "actor-0 died 3 times in a row" in reason and "ran out of memory" in reason


def test_a_game_that_the_image_lacks_is_told_in_the_pods_words(site, out):
    with site.training(out, ENDLESS | {"game": "starcraft"}) as launcher:
        assert launcher.process.wait() == 1
    assert "actor-0 can't run" in launcher.output and "StarCraft II" in launcher.output
    assert b"StarCraft II" in Run(out).stage("beacon").storage.read("logs/actor-0.crash.log")


def test_waiting_for_nodes_ends_at_the_startup_timeout(site, out):
    reason = failure(site, out, actor_node_selector={"pool": "none"}, startup_timeout=20)
    assert "startup_timeout" in reason and "actor: waiting for a node" in reason


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"service_account": "nobody"}, 'serviceaccount "nobody" not found'),
        ({"namespace": "kube-public"}, 'cannot create resource "jobs"'),
        ({"actor_node_selector": {"not a label": "x"}}, "nodeSelector"),
    ],
)
def test_what_kubernetes_would_refuse_is_found_before_anything_is_written(
    site, out, settings, said
):
    with site.training(out, ENDLESS, **settings) as launcher:
        assert launcher.process.wait() == 2
    assert said in launcher.output and "Traceback" not in launcher.output
    assert not Run(out).storage.names()
