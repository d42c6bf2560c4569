"""Keeping one launch's Jobs, Service and Secret in being, and no earlier launch's."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from sc2academy.fleets.kubernetes import naming
from sc2academy.fleets.kubernetes.api import Api, Object, RefusedError
from sc2academy.fleets.kubernetes.manifests import (
    ANCHOR,
    DEADLINE_SECONDS,
    SERVER,
    Manifests,
    Role,
    reference,
)
from sc2academy.fleets.kubernetes.pods import Pod

RENEWAL_SECONDS = 60


@dataclass(frozen=True)
class Census:
    """A launch's objects at one moment."""

    jobs: dict[str, Object] = field(default_factory=dict)  # By post.
    pods: list[Pod] = field(default_factory=list)  # Those of these Jobs.
    has_service: bool = False

    def pods_of(self, role: Role) -> list[Pod]:
        return [pod for pod in self.pods if pod.role == role]

    def is_running(self, role: Role) -> bool:
        return any(pod.is_running for pod in self.pods_of(role))

    @property
    def filled(self) -> set[str]:
        """The posts that have a pod, which runs or is about to."""
        return {
            pod.post
            for pod in self.pods
            if (pod.is_running or pod.is_pending) and not pod.is_stranded
        }

    def has_ended(self, post: str) -> bool:
        """Whether the post's Job will never make another pod."""
        status = self.jobs[post].get("status", {})
        conditions = {c["type"] for c in status.get("conditions", []) if c["status"] == "True"}
        return bool(status.get("succeeded")) or "Failed" in conditions


class Jobs:
    def __init__(self, api: Api, manifests: Manifests, owner: Object | None) -> None:
        self._api, self._manifests, self._owner = api, manifests, owner
        # By the wall clock, which unlike the monotonic one runs on while a laptop sleeps.
        self._anchored_at = 0.0
        self._secret_owner: Object | None = None
        self._job_refusal: RefusedError | None = None  # Of an actor's Job, at the last look.

    def census(self) -> Census:
        labels = self._manifests.launch_labels
        jobs = {j["metadata"]["labels"][naming.POST]: j for j in self._api.find("job", labels)}
        uids = {job["metadata"]["uid"] for job in jobs.values()}
        pods = [Pod(pod) for pod in self._api.find("pod", labels) if _owners(pod) & uids]
        return Census(jobs, pods, bool(self._api.find("service", labels)))

    def fill_in(self, census: Census) -> None:
        """Creates what is missing. Actors come last, or they might use up the server's quota."""
        manifests = self._manifests
        owner = reference(census.jobs.get(ANCHOR) or self.create_anchor())
        # A launcher may not read Secrets. One that is there may be going, with an earlier anchor.
        is_needed = SERVER not in census.filled or any(pod.is_pending for pod in census.pods)
        if (
            is_needed
            and self._secret_owner != owner
            and self._api.create_unless_present(manifests.secret(owner))
        ):
            self._secret_owner = owner
        if not census.has_service:
            self._api.create(manifests.service(owner))
        actors = manifests.posts("actor")
        if SERVER not in census.jobs:
            self._api.create(manifests.job(SERVER, owner))
        self._job_refusal = None
        try:
            for post in actors if SERVER in census.filled else ():
                if post not in census.jobs:
                    self._api.create(manifests.job(post, owner))
        except RefusedError as error:
            if not error.is_quota:
                raise
            self._job_refusal = error
        for post in census.jobs.keys() - {ANCHOR, SERVER, *actors}:
            self.remove(post, census)

    def extend_deadline(self, census: Census) -> None:
        """A deadline that only a live launcher pushes back ends even pods that never started."""
        seconds = int(time.time() - self._anchored_at) + DEADLINE_SECONDS
        anchor = census.jobs.get(ANCHOR)
        if anchor and seconds - anchor["spec"]["activeDeadlineSeconds"] >= RENEWAL_SECONDS:
            self._api.patch_job(anchor, {"spec": {"activeDeadlineSeconds": seconds}})

    def refusal(self, role: Role) -> RefusedError | None:
        """Why the role's Jobs can't make a pod. They only tell in events, which we may not read."""
        try:
            self._api.create(self._manifests.pod(role), dry_run=True)
        except RefusedError as error:
            return error
        return None

    def job_refusal(self, role: Role) -> RefusedError | None:
        """Why some of the role's posts have no Job."""
        return self._job_refusal if role == "actor" else None

    def remove(self, post: str, census: Census) -> None:
        self._api.delete("job", census.jobs[post])

    def remove_actors(self, census: Census) -> None:
        for post in census.jobs.keys() - {ANCHOR, SERVER}:
            self.remove(post, census)

    def create_anchor(self) -> Object:
        self._anchored_at = time.time()
        return self._api.create(self._manifests.anchor(self._owner))


def delete_all(api: Api, labels: Mapping[str, str]) -> int:
    """Deletes the Jobs that have these labels, with all that they own. Counts them."""
    jobs = api.find("job", labels)
    for job in jobs:
        api.delete("job", job)
    return len(jobs)


def _owners(found: Object) -> set[str]:
    return {owner["uid"] for owner in found["metadata"].get("ownerReferences", [])}
