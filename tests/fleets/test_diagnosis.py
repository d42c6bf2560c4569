"""Troubles that take too long, or too many nodes, to bring about on the test cluster."""

import itertools

import pytest

from sc2academy.fleets import FleetError
from sc2academy.fleets.kubernetes.diagnosis import Diagnosis
from sc2academy.fleets.kubernetes.jobs import Census
from sc2academy.fleets.kubernetes.pods import Pod
from sc2agent.checkpoints import Counters
from sc2agent.runs import Status

UIDS = itertools.count()


def actor(phase, conditions=(), index=0, **state):
    labels = {"app.kubernetes.io/component": "actor", "sc2academy/post": f"actor-{index}"}
    status = {
        "phase": phase,
        "conditions": [{"type": kind, "status": "True"} for kind in ("PodScheduled", *conditions)],
        "containerStatuses": [{"name": "actor", "state": state}],
    }
    return Pod({"metadata": {"uid": str(next(UIDS)), "labels": labels}, "status": status})


def dead(minutes, conditions=(), index=0, code=1):
    times = {"startedAt": "2026-01-01T00:00:00Z", "finishedAt": f"2026-01-01T00:{minutes:02}:00Z"}
    end = {"exitCode": code, "message": "a\nboom", **times}
    return actor("Failed", conditions, index, terminated=end)


def waiting(reason):
    return actor("Pending", waiting={"reason": reason, "message": "the kubelet's words"})


class Doctor:
    def __init__(self):
        self.now, self.said = 0, []
        self.diagnosis = Diagnosis(self.said.append, lambda: self.now)

    def watch(self, seconds, *pods, refusal=""):
        for _ in range(0, seconds, 5):
            self.diagnosis.check_start("actor", 3, pods, refusal)
            self.now += 5

    def mourn(self, pod, steps=0, has_server=True, actors=1):
        for ended in self.diagnosis.newly_ended([pod]):
            status = Status(counters=Counters(steps=steps), actors=actors - 1)
            peers = [f"actor-{index}" for index in range(actors)]
            self.diagnosis.check_death(ended, status, peers, has_server=has_server)


@pytest.fixture
def doctor():
    return Doctor()


def test_a_long_pull_is_reported_now_and_then_and_fails_nothing(doctor):
    doctor.watch(600, waiting("ContainerCreating"))
    assert len(doctor.said) == 5 and "waiting for the image" in doctor.said[0]


def test_a_registry_that_stumbles_fails_nothing(doctor):
    for _ in range(5):
        doctor.watch(30, waiting("ErrImagePull"))
        doctor.watch(5, waiting("ContainerCreating"))
    doctor.watch(600, actor("Running"), waiting("ImagePullBackOff"))
    assert doctor.said[-1].startswith("1 of 3 actors are running. The others: ImagePullBackOff")


@pytest.mark.parametrize(
    ("reason", "seconds"), [("InvalidImageName", 1), ("CreateContainerConfigError", 60)]
)
def test_a_container_that_cannot_be_made_fails_the_stage(doctor, reason, seconds):
    with pytest.raises(FleetError, match=f"{reason}: the kubelet's words"):
        doctor.watch(seconds, waiting(reason))


def test_a_crash_loop_fails_with_the_last_lines(doctor):
    first = dead(0)
    for pod in (first, first, dead(1)):
        doctor.mourn(pod, steps=next(UIDS))
    with pytest.raises(FleetError, match=r"actor-0 died 3 times(.|\n)*\n  a\n  boom"):
        doctor.mourn(dead(0), steps=next(UIDS))


@pytest.mark.parametrize("code", [1, 2])
def test_unlucky_actors_fail_a_stage_only_when_they_are_most_of_them(doctor, code):
    for index in (0, 1) * 10:
        doctor.mourn(dead(0, index=index, code=code), steps=next(UIDS), actors=4)
    with pytest.raises(FleetError, match="actor-2 died 3 times"):
        for _ in range(3):
            doctor.mourn(dead(0, index=2, code=code), steps=next(UIDS), actors=4)


@pytest.mark.parametrize("reason", ["OutOfcpu", "NodeAffinity", "NodeShutdown"])
def test_pods_that_the_kubelet_refused_never_add_up(doctor, reason):
    for _ in range(10):
        pod = actor("Failed")
        pod.found["status"] = {"phase": "Failed", "reason": reason}
        doctor.mourn(pod)
    assert len(doctor.said) == 10


def test_one_node_that_lacks_the_image_fails_nothing(doctor):
    doctor.watch(600, actor("Running"), waiting("ErrImageNeverPull"))
    assert "ErrImageNeverPull" in doctor.said[-1]


def test_slow_crashes_count_only_if_nothing_is_gained(doctor):
    for steps in range(1, 10):
        doctor.mourn(dead(10), steps)
    with pytest.raises(FleetError):
        for _ in range(2):
            doctor.mourn(dead(10), steps)


def test_preemptions_and_giving_up_on_an_absent_server_never_add_up(doctor):
    for _ in range(10):
        doctor.mourn(dead(0, ["DisruptionTarget"]))
        doctor.mourn(dead(5), has_server=False)
    assert len(doctor.said) == 20


@pytest.mark.parametrize(("due", "is_lost"), [("2001", True), ("2999", False)])
def test_a_post_is_vacant_when_its_pod_is_stuck_on_a_node_out_of_reach(due, is_lost):
    pod = actor("Running")
    pod.found["metadata"]["deletionTimestamp"] = f"{due}-01-01T00:00:00Z"
    assert Census(pods=[pod]).filled == (set() if is_lost else {"actor-0"})


def test_quick_deaths_with_healthy_lives_between_them_never_add_up(doctor):
    for steps in range(10):
        doctor.mourn(dead(0), steps)
        successor, status = actor("Running"), Status(counters=Counters(steps=steps + 1))
        for _ in range(2):
            doctor.diagnosis.note_recoveries([successor], status)
            doctor.now += 3600
    assert len(doctor.said) == 10
