"""The objects of one stage: the server's Job and Service, and the actors' Indexed Job.

They own each other so that they go together: a launcher's pod, if it has one, owns the server's
Job, and that owns the rest.
"""

import math
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from kubernetes.utils import parse_quantity

from sc2academy.fleets.kubernetes import naming
from sc2academy.fleets.kubernetes.api import Object
from sc2academy.fleets.kubernetes.settings import KEY_FILE, KEY_FOLDER, PodSettings, Resources
from sc2agent.metrics import POD_PORT
from sc2agent.metrics.endpoint import HEALTH_PATH
from sc2agent.runs import Assignment
from sc2agent.settings import StageSettings

Role = Literal["server", "actor"]
ROLES: tuple[Role, ...] = ("server", "actor")

SERVER_PORT = 7000
DEADLINE_SECONDS = 600  # How far ahead of now a live launcher keeps each Job's deadline.
FINISHED_SECONDS = 60
GRACE_SECONDS = {"server": 120, "actor": 15}
RETRIES = 6
TERMINATED = 143
BAD_INPUT = 2

# Both programs exit with 0 when told to stop, and a Job would take a preempted pod for done.
_REPORT_TERMINATION = (
    f'"$@" & program=$!; trap "kill $program; wait $program; exit {TERMINATED}" TERM; wait $program'
)
_NO_SIDECAR = {"sidecar.istio.io/inject": "false"}


@dataclass(frozen=True)
class Manifests:
    assignment: Assignment
    stage: StageSettings
    pods: PodSettings
    extra_labels: Mapping[str, str] = field(default_factory=dict)
    user: Mapping[str, int] = field(default_factory=dict)  # Instead of the image's.
    launch: str = field(default_factory=lambda: secrets.token_hex(3))

    @property
    def stage_labels(self) -> dict[str, str]:
        """Select all objects of this stage, whichever launcher made them."""
        place = (self.pods.volume_claim or "", self.assignment.location, self.assignment.stage_name)
        return {**naming.APP, naming.STAGE_ID: naming.digest(*place)}

    @property
    def launch_labels(self) -> dict[str, str]:
        return {**self.stage_labels, naming.LAUNCH: self.launch}

    def count(self, role: Role) -> int:
        return 1 if role == "server" else self.stage.actors or 1

    def name(self, role: Role) -> str:
        run, stage = naming.slug(self._run_name, 16), naming.slug(self.stage.name, 16)
        return f"sc2-{run}-{stage}-{self.launch}-{role}"

    def job(self, role: Role, owner: Object | None) -> Object:
        indexed = {
            "completionMode": "Indexed",
            "completions": self.count(role),
            "parallelism": self.count(role),
            "backoffLimitPerIndex": RETRIES,  # Then one actor's back-off delays no other.
        }
        rules = [
            {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]},
            {"action": "Ignore", "onExitCodes": {"operator": "In", "values": [TERMINATED]}},
            {"action": "FailJob", "onExitCodes": {"operator": "In", "values": [BAD_INPUT]}},
        ]
        return {
            "apiVersion": "batch/v1",
            "kind": "Job",
            "metadata": self._metadata(role, owner),
            "spec": {
                **(indexed if role == "actor" else {"backoffLimit": RETRIES}),
                "podFailurePolicy": {"rules": rules},
                "activeDeadlineSeconds": DEADLINE_SECONDS,
                "ttlSecondsAfterFinished": FINISHED_SECONDS,
                "template": self._template(role),
            },
        }

    def service(self, owner: Object) -> Object:
        return {
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": self._metadata("server", owner),
            "spec": {
                "selector": {**self.launch_labels, naming.ROLE: "server"},
                "ports": [{"name": "grpc", "port": SERVER_PORT, "targetPort": "grpc"}],
            },
        }

    def pod(self, role: Role) -> Object:
        """A pod like those of the role's Job, for asking whether it would be admitted."""
        template = self._template(role)
        template["metadata"]["name"] = self.name(role)
        return {"apiVersion": "v1", "kind": "Pod", **template}

    @property
    def _run_name(self) -> str:
        return self.assignment.location.rpartition("/")[2]

    def _labels(self, role: Role) -> dict[str, str]:
        names = {naming.RUN: self._run_name, naming.STAGE: self.stage.name}
        readable = {key: naming.slug(name) for key, name in names.items()}
        return {**self.launch_labels, naming.ROLE: role, **readable, **self.extra_labels}

    def _metadata(self, role: Role, owner: Object | None) -> Object:
        return {
            "name": self.name(role),
            "labels": self._labels(role),
            "annotations": {naming.RUN: self.assignment.location, naming.STAGE: self.stage.name},
            "ownerReferences": [owner] if owner else [],
        }

    def _template(self, role: Role) -> Object:
        pods = self.pods
        tolerations = getattr(pods, f"{role}_tolerations")
        may_be_moved = {
            "cluster-autoscaler.kubernetes.io/safe-to-evict": str(role == "actor").lower()
        }
        spec = {
            "restartPolicy": "Never",
            "serviceAccountName": pods.service_account or "default",
            "automountServiceAccountToken": False,
            "enableServiceLinks": False,
            "imagePullSecrets": [{"name": name} for name in pods.image_pull_secrets],
            "nodeSelector": getattr(pods, f"{role}_node_selector"),
            "tolerations": [each.model_dump(exclude_none=True) for each in tolerations],
            "terminationGracePeriodSeconds": GRACE_SECONDS[role],
            "securityContext": {
                "runAsNonRoot": True,
                "seccompProfile": {"type": "RuntimeDefault"},
                **self.user,
            },
            "volumes": [{"name": name, **source} for name, _, source in self._volumes()],
            "containers": [self._container(role)],
        }
        labels, annotations = self._labels(role) | _NO_SIDECAR, _NO_SIDECAR | may_be_moved
        return {"metadata": {"labels": labels, "annotations": annotations}, "spec": spec}

    def _container(self, role: Role) -> Object:
        resources = getattr(self.pods, f"{role}_resources") or usual_resources(role, self.stage)
        program = ["python", "-P", "-m", f"sc2agent.{role}", *self.assignment.arguments()]
        command = ["sh", "-c", _REPORT_TERMINATION, role, *program, f"--metrics-port={POD_PORT}"]
        health = {"httpGet": {"path": HEALTH_PATH, "port": "metrics"}, "timeoutSeconds": 10}
        container: Object = {
            "name": role,
            "image": self.pods.image,
            "command": [_literal(word) for word in command],
            "env": self._env(),
            "resources": resources.model_dump(),
            "ports": [{"name": "metrics", "containerPort": POD_PORT}],
            "startupProbe": {**health, "periodSeconds": 2, "failureThreshold": 300},
            "livenessProbe": {**health, "periodSeconds": 20, "failureThreshold": 6},
            "volumeMounts": [{"name": name, "mountPath": at} for name, at, _ in self._volumes()],
            "terminationMessagePolicy": "FallbackToLogsOnError",
            "securityContext": {
                "allowPrivilegeEscalation": False,
                "readOnlyRootFilesystem": True,
                "capabilities": {"drop": ["ALL"]},
            },
        }
        if role == "server":
            container["args"] = ["--host=0.0.0.0", f"--port={SERVER_PORT}"]
            container["ports"].append({"name": "grpc", "containerPort": SERVER_PORT})
            container["readinessProbe"] = {"tcpSocket": {"port": "grpc"}, "periodSeconds": 2}
        else:
            container["args"] = [
                "--index=$(JOB_COMPLETION_INDEX)",
                f"--server={self.name('server')}:{SERVER_PORT}",
                f"--threads={_threads(resources, self.stage)}",
            ]
        return container

    def _env(self) -> list[Object]:
        key = {"GOOGLE_APPLICATION_CREDENTIALS": KEY_FILE} if self.pods.key_secret else {}
        return [
            {"name": name, "value": _literal(value)}
            if isinstance(value, str)
            else {"name": name, "valueFrom": value}
            for name, value in {**key, **self.pods.env}.items()
        ]

    def _volumes(self) -> list[tuple[str, str, dict[str, Any]]]:
        """Each one's name, mount path and source."""
        volumes: list[tuple[str, str, dict[str, Any]]] = [("tmp", "/tmp", {"emptyDir": {}})]
        if claim := self.pods.volume_claim:
            source = {"persistentVolumeClaim": {"claimName": claim}}
            volumes.append(("runs", self.pods.volume_path, source))
        if secret := self.pods.key_secret:
            volumes.append(("key", KEY_FOLDER, {"secret": {"secretName": secret}}))
        return volumes


def usual_resources(role: Role, stage: StageSettings) -> Resources:
    """Requests only: a limit that we guessed too low would end a run that had room to go on."""
    cpus, gibibytes = (0.5, 0.5) if role == "server" else (1.0, 1.5)
    if stage.network_kind == "paper":
        gibibytes += 4
    if role == "actor":
        cpus, gibibytes = cpus + _game_processes(stage), gibibytes + _game_processes(stage)
    return Resources(requests={"cpu": f"{cpus:g}", "memory": f"{gibibytes:g}Gi"})


def reference(owner: Object) -> Object:
    """What an object lists to be deleted with `owner`."""
    identity = {key: owner["metadata"][key] for key in ("name", "uid")}
    return {"apiVersion": "batch/v1", "kind": "Job", **identity}


def _game_processes(stage: StageSettings) -> int:
    return stage.games_per_actor if stage.game == "starcraft" else 0


def _threads(resources: Resources, stage: StageSettings) -> int:
    """As many as the pod is sure to have CPUs for. Left alone, TensorFlow counts the node's."""
    cpus = parse_quantity((resources.limits | resources.requests).get("cpu", "1"))
    return max(1, math.floor(cpus) - _game_processes(stage))


def _literal(text: str) -> str:
    """Kubernetes would expand $(NAME) in commands and variables."""
    return text.replace("$", "$$")
