"""Whether a cluster is ready for a run: rights, admission, quota, the image and the location."""

import math
import time
from collections.abc import Iterator
from decimal import Decimal
from importlib.metadata import version

from kubernetes.utils import parse_quantity

from sc2academy.fleets.kubernetes import probe, volume
from sc2academy.fleets.kubernetes.api import RIGHTS, Api, Object, RefusedError
from sc2academy.fleets.kubernetes.diagnosis import Diagnosis
from sc2academy.fleets.kubernetes.fleet import USUAL_ACTORS, KubernetesFleet
from sc2academy.fleets.kubernetes.jobs import Jobs, delete_all
from sc2academy.fleets.kubernetes.manifests import Manifests, Role, reference
from sc2academy.fleets.kubernetes.pods import Pod
from sc2academy.fleets.kubernetes.settings import PodSettings
from sc2academy.fleets.protocol import FleetError, Notify
from sc2academy.processes.child import last_message
from sc2academy.terminal import Finding
from sc2agent.runs import Assignment
from sc2agent.settings import with_defaults
from sc2agent.timer import Timer


def examine(
    location: str, pods: PodSettings, actors: int | None, notify: Notify
) -> Iterator[Finding]:
    """Raises AcademyError at a problem that makes the further checks pointless."""
    fleet = KubernetesFleet(pods)
    api = fleet.api
    lacking = [
        f"{v} {each}" for each, verbs in RIGHTS.items() for v in verbs if not api.may(v, each)
    ]
    if lacking:
        yield "problem", f"In namespace {api.namespace} you may not: {', '.join(lacking)}."
        return
    yield "ok", f"You have a launcher's rights in namespace {api.namespace}"
    yield "note", "A pipeline's steps have an account of their own. Its first step checks that one."
    volume.check_reach(location, pods)
    keys = {"name": "doctor", "map": "MoveToBeacon", "steps": 1, "actors": actors or USUAL_ACTORS}
    manifests = fleet.manifests(Assignment(location, "doctor"), with_defaults(keys))
    fleet.rehearse(manifests)
    yield (
        "ok",
        f"Pods are admitted, as service account {manifests.pods.service_account or 'default'}",
    )
    yield _check_quota(api, manifests)
    notify("Starting a pod...")
    pod, log = _run_probe(api, manifests, notify)
    if pod.exit_code:
        yield "problem", f"A pod can't use {location}. It {pod.fate}:{last_message(log)}"
        return
    yield "ok", f"A pod of {pods.image} starts, and can write to {location}"
    theirs, ours = (log.split() or ["unknown"])[-1], version("sc2-academy")
    if theirs != ours:
        yield "problem", f"The image has version {theirs}, and this is {ours}. Build it again."
    if "://" in location:
        probe.try_out(location)
        yield "ok", "So can you"


def _check_quota(api: Api, manifests: Manifests) -> Finding:
    try:
        quotas = api.find("resource_quota", {})
    except RefusedError:
        return "note", "You may not read the namespace's quota, so it is tried with one pod only."
    wanted = len(manifests.posts("actor"))
    server, actor = (_use_of(manifests, role) for role in ("server", "actor"))
    fit, tightest = math.inf, ""
    for quota in (each for each in quotas if not _is_scoped(each)):
        status = quota.get("status", {})
        for name, hard in status.get("hard", {}).items():
            left = parse_quantity(hard) - parse_quantity(status.get("used", {}).get(name, 0))
            left -= server.get(name, 0)
            room = -1 if left < 0 else left // actor[name] if actor.get(name) else math.inf
            if name in server | actor and room < fit:
                fit, tightest = float(room), f"{name} of quota {quota['metadata']['name']}"
    if fit >= wanted:
        return "ok", f"Quota has room for a server and {wanted} actors"
    if fit < 1:
        return "problem", f"{tightest} has no room for a server and an actor."
    return "note", f"{tightest} has room for a server and only {fit:.0f} of {wanted} actors."


def _use_of(manifests: Manifests, role: Role) -> dict[str, Decimal]:
    """What one of the role counts for, under a quota's names."""
    resources = manifests.resources(role)
    use = {"pods": "1", "count/pods": "1", "count/jobs.batch": "2" if role == "server" else "1"}
    for name, amount in (resources.limits | resources.requests).items():
        use |= {name: amount, f"requests.{name}": amount}
    use |= {f"limits.{name}": amount for name, amount in resources.limits.items()}
    return {name: parse_quantity(amount) for name, amount in use.items()}


def _is_scoped(quota: Object) -> bool:
    """Such a one may not count our pods."""
    return bool(quota["spec"].keys() & {"scopes", "scopeSelector"})


def _run_probe(api: Api, manifests: Manifests, notify: Notify) -> tuple[Pod, str]:
    jobs, diagnosis = Jobs(api, manifests, None), Diagnosis(notify)
    command = ["python", "-P", "-m", probe.__name__, manifests.assignment.location]
    patience = Timer(manifests.pods.startup_timeout)
    try:
        owner = reference(jobs.create_anchor())
        api.create(manifests.secret(owner))
        api.create(manifests.probe(command, owner))
        while not patience.is_due:
            census = jobs.census()
            jobs.extend_deadline(census)
            pods = census.pods
            if lost := [pod for pod in pods if pod.is_taken_away]:
                raise FleetError(f"The pod {lost[0].fate}. Try again.")
            if ended := [pod for pod in pods if pod.exit_code is not None]:
                return ended[0], api.log(ended[0].found) or ended[0].last_words
            diagnosis.check_start(
                "actor", 1, pods, "" if pods else str(jobs.refusal("actor") or "")
            )
            time.sleep(1)
        raise FleetError(f"No pod has started in time. {' '.join(diagnosis.obstacles)}")
    finally:
        delete_all(api, manifests.launch_labels)
