"""The fleet of pods: for each stage, a server and its actors, each in a Job."""

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace

from kubernetes.utils import parse_quantity

from sc2academy.fleets import memory
from sc2academy.fleets.kubernetes import volume
from sc2academy.fleets.kubernetes.api import Api, Object, OutageError, RefusedError
from sc2academy.fleets.kubernetes.manifests import ROLES, Manifests, reference
from sc2academy.fleets.kubernetes.settings import OWN_POD, PodSettings
from sc2academy.fleets.kubernetes.worker_group import KubernetesWorkers
from sc2academy.fleets.protocol import Notify, check_importable
from sc2agent.checkpoints.pretrained import is_pretrained
from sc2agent.errors import BadInputError
from sc2agent.retry import retrying
from sc2agent.runs import Assignment, Run
from sc2agent.settings import StageSettings

USUAL_ACTORS = 4
FIRST_CONTACT_SECONDS = 10  # Short, since a wrong address is likelier than an outage.
USUAL_ACCOUNT = "sc2academy-fleet"  # From k8s/.
_ROLE_ADVICE = "\nApply this version's Role from k8s/, as docs/kubernetes.md shows."


class KubernetesFleet:
    def __init__(self, pods: PodSettings, labels: Mapping[str, str] | None = None) -> None:
        """`labels` go on every object, beside our own."""
        if pods.image is None:
            raise BadInputError("Pods need an image: give --image, or `image` in the --pods file.")
        self._pods, self._labels = pods, labels or {}
        self.api = Api(pods.namespace)

    def default_actors(self, stage: StageSettings) -> int:
        return USUAL_ACTORS

    def default_slots(self, stage: StageSettings) -> int:
        return stage.members

    def check(self, run: Run, stages: Sequence[StageSettings]) -> None:
        from sc2agent.games import check_game

        for stage in stages:
            try:
                if stage.game == "sim":  # Only the pods can tell whether their image has the other.
                    check_game(stage)
                check_importable(stage)
                for role in ROLES:
                    resources = getattr(self._pods, f"{role}_resources")
                    if resources and (limit := parse_quantity(resources.limits.get("memory", 0))):
                        memory.check_pod(stage, role, float(limit))
                for source in stage.sources.values():
                    if "/" in source and not is_pretrained(source):  # Which is in the image.
                        volume.check_reach(source, self._pods)
            except BadInputError as error:
                raise BadInputError(f"Stage {stage.name!r}: {error}") from None
        volume.check_reach(run.location, self._pods)
        if stages:
            retry = retrying(OutageError, FIRST_CONTACT_SECONDS)
            retry(
                lambda: self.rehearse(
                    self.manifests(Assignment(run.location, stages[0].name), stages[0])
                )
            )

    def prepare(self, stages: Sequence[StageSettings], notify: Notify) -> nullcontext[None]:
        """The image has its kernels compiled."""
        return nullcontext()

    def workers(
        self, assignment: Assignment, settings: StageSettings, notify: Notify
    ) -> KubernetesWorkers:
        retry = retrying(OutageError, self._pods.startup_timeout)
        manifests = retry(lambda: self.manifests(assignment, settings))
        volume.hand_over(assignment)
        namespace, account = self.api.namespace, manifests.pods.service_account or "default"
        notify(
            f"Pods {manifests.name('server').removesuffix('server')}* "
            f"in namespace {namespace}, as service account {account}."
        )
        return KubernetesWorkers(self.api, manifests, self._own_pod(), notify)

    def manifests(self, assignment: Assignment, stage: StageSettings) -> Manifests:
        user = volume.pod_user(assignment.location)
        manifests = Manifests(assignment, stage, self._pods, self._labels, user)
        if self._pods.service_account:
            return manifests
        usual = replace(manifests, pods=self._pods.updated({"service_account": USUAL_ACCOUNT}))
        return manifests if self._lacks_account(usual) else usual

    def _lacks_account(self, manifests: Manifests) -> bool:
        """Asks by way of a pod, since a launcher may not read service accounts."""
        try:
            self.api.create(manifests.pod("server"), dry_run=True)
        except RefusedError as error:
            return "error looking up service account" in str(error)
        return False

    def rehearse(self, manifests: Manifests) -> None:
        """Has Kubernetes judge our rights and each object, and create none."""
        owner = reference({"metadata": {"name": "rehearsal", "uid": "0"}})
        objects = [manifests.job(manifests.posts(role)[0], owner) for role in ROLES]
        objects += [manifests.service(owner), manifests.secret(owner), *map(manifests.pod, ROLES)]
        for each in objects:
            try:
                self.api.create(each, dry_run=True)
            except RefusedError as error:
                if not error.is_quota:  # Pods that we are about to replace may be using it.
                    advice = _ROLE_ADVICE if "cannot create resource" in str(error) else ""
                    raise BadInputError(f"Kubernetes refuses the fleet: {error}{advice}") from None

    def _own_pod(self) -> Object | None:
        """A reference to the pod that we run in. An owner must be in its dependents' namespace."""
        own = {field: os.environ.get(variable) for field, variable in OWN_POD.items()}
        if not all(own.values()) or own["namespace"] != self.api.namespace:
            return None
        return {"apiVersion": "v1", "kind": "Pod", "name": own["name"], "uid": own["uid"]}
