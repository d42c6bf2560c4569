"""The objects of one stage: a Job for the server and for each actor, a Service and a Secret.

A Job without pods, the anchor, owns them all, so that they go together. A launcher's pod, if it has
one, owns the anchor.

Each post has a Job of its own, since a Job never forgets a lost pod: it waits twice as long each
time, up to ten minutes. Only a new Job starts at once.
"""

import math
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from kubernetes.utils import parse_quantity

from sc2academy.fleets import memory
from sc2academy.fleets.kubernetes import naming
from sc2academy.fleets.kubernetes.api import Object
from sc2academy.fleets.kubernetes.settings import PodSettings, Resources
from sc2agent import logs
from sc2agent.metrics import POD_PORT
from sc2agent.metrics.endpoint import HEALTH_PATH
from sc2agent.runs import Assignment
from sc2agent.server.credentials import CERTIFICATE, KEY, TOKEN, Credentials
from sc2agent.settings import StageSettings

Role = Literal["server", "actor"]
ROLES: tuple[Role, ...] = ("server", "actor")

ANCHOR, SERVER = "anchor", "server"
SERVER_PORT = 7000
CREDENTIALS_FOLDER = "/var/run/secrets/sc2academy"
DEADLINE_SECONDS = 600  # How far ahead of now a live launcher keeps the anchor's deadline.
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
_NO_MESH = _NO_SIDECAR | {"istio.io/dataplane-mode": "none"}
SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict"


def role_of(post: str) -> Role:
    return "server" if post == SERVER else "actor"


@dataclass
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

    def posts(self, role: Role) -> list[str]:
        actors = [f"actor-{index}" for index in range(self.stage.actors or 1)]
        return [SERVER] if role == "server" else actors

    def name(self, post: str) -> str:
        run, stage = naming.slug(self._run_name, 16), naming.slug(self.stage.name, 16)
        return f"sc2-{run}-{stage}-{self.launch}-{post}"

    def anchor(self, owner: Object | None) -> Object:
        """It ends at its deadline, which only a live launcher pushes back."""
        spec = {"parallelism": 0, "activeDeadlineSeconds": DEADLINE_SECONDS}
        template = {"spec": self._template(SERVER)["spec"]}
        return self._job(ANCHOR, owner, ttlSecondsAfterFinished=0, template=template, **spec)

    def job(self, post: str, owner: Object) -> Object:
        rules = [
            {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]},
            {"action": "Ignore", "onExitCodes": {"operator": "In", "values": [TERMINATED]}},
        ]
        return self._job(
            post,
            owner,
            backoffLimit=RETRIES,
            podFailurePolicy={"rules": rules},
            ttlSecondsAfterFinished=FINISHED_SECONDS,
            template=self._template(post),
        )

    def service(self, owner: Object) -> Object:
        return {
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": self._metadata(SERVER, owner),
            "spec": {
                "selector": {**self.launch_labels, naming.ROLE: "server"},
                "ports": [{"name": "grpc", "port": SERVER_PORT, "targetPort": "grpc"}],
            },
        }

    def secret(self, owner: Object) -> Object:
        return {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": self._metadata(SERVER, owner),
            "immutable": True,
            "stringData": self._credentials.files() | self.pods.secret_variables,
        }

    def pod(self, role: Role) -> Object:
        """A pod like those of the role's Jobs, for asking whether it would be admitted."""
        template = self._template(self.posts(role)[0])
        template["metadata"]["name"] = self.name(role)
        return {"apiVersion": "v1", "kind": "Pod", **template}

    def probe(self, command: list[str], owner: Object) -> Object:
        """A Job that runs a command once, in a pod that is like an actor's in all else."""
        post = self.posts("actor")[0]
        template = self._template(post)
        container = template["spec"]["containers"][0]
        container |= {"command": [_literal(word) for word in command], "args": []}
        del container["startupProbe"], container["livenessProbe"], container["ports"]
        return self._job(post, owner, backoffLimit=0, template=template)

    def resources(self, role: Role) -> Resources:
        return getattr(self.pods, f"{role}_resources") or usual_resources(role, self.stage)

    @cached_property
    def _credentials(self) -> Credentials:
        return Credentials.new(self.name(SERVER))

    @property
    def _run_name(self) -> str:
        return self.assignment.location.rpartition("/")[2]

    def _job(self, post: str, owner: Object | None, **spec: Any) -> Object:
        metadata = self._metadata(post, owner)
        return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}

    def _labels(self, post: str) -> dict[str, str]:
        names = {naming.RUN: self._run_name, naming.STAGE: self.stage.name}
        readable = {key: naming.slug(name) for key, name in names.items()}
        place = {naming.ROLE: post.partition("-")[0], naming.POST: post}
        return {**self.pods.labels, **self.launch_labels, **place, **readable, **self.extra_labels}

    def _metadata(self, post: str, owner: Object | None) -> Object:
        return {
            "name": self.name(post),
            "labels": self._labels(post),
            "annotations": {naming.RUN: self.assignment.location, naming.STAGE: self.stage.name},
            "ownerReferences": [owner] if owner else [],
        }

    def _template(self, post: str) -> Object:
        pods, role = self.pods, role_of(post)
        tolerations, volumes = getattr(pods, f"{role}_tolerations"), self._volumes(role)
        spec = {
            "restartPolicy": "Never",
            "serviceAccountName": pods.service_account or "default",
            "automountServiceAccountToken": False,
            "enableServiceLinks": False,
            "imagePullSecrets": [{"name": name} for name in pods.image_pull_secrets],
            "nodeSelector": getattr(pods, f"{role}_node_selector"),
            "tolerations": [each.model_dump(exclude_none=True) for each in tolerations],
            "affinity": self._usual_affinity(role) | getattr(pods, f"{role}_affinity"),
            "priorityClassName": getattr(pods, f"{role}_priority_class") or "",
            "terminationGracePeriodSeconds": GRACE_SECONDS[role],
            "securityContext": {
                "runAsNonRoot": True,
                "seccompProfile": {"type": "RuntimeDefault"},
                **self.user,
            },
            "volumes": [{"name": name, **source} for name, _, source in volumes],
            "containers": [self._container(post)],
        }
        annotations = _NO_SIDECAR | {SAFE_TO_EVICT: str(role == "actor").lower()}
        annotations |= getattr(pods, f"{role}_annotations")
        labels = _NO_MESH | self._labels(post)
        return {"metadata": {"labels": labels, "annotations": annotations}, "spec": spec}

    def _usual_affinity(self, role: Role) -> Object:
        """An actor prefers its server's zone, since traffic between zones is charged for."""
        server = {"matchLabels": {**self.launch_labels, naming.ROLE: "server"}}
        term = {"labelSelector": server, "topologyKey": "topology.kubernetes.io/zone"}
        wish = [{"weight": 100, "podAffinityTerm": term}]
        near = {"podAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": wish}}
        return near if role == "actor" else {}

    def _container(self, post: str) -> Object:
        role = role_of(post)
        program = ["python", "-P", "-m", f"sc2agent.{role}", *self.assignment.arguments()]
        program += [f"--metrics-port={POD_PORT}", f"--credentials={CREDENTIALS_FOLDER}"]
        health = {"httpGet": {"path": HEALTH_PATH, "port": "metrics"}, "timeoutSeconds": 10}
        container: Object = {
            "name": role,
            "image": self.pods.image,
            "command": [
                _literal(word) for word in ("sh", "-c", _REPORT_TERMINATION, role, *program)
            ],
            "env": self._env(),
            "resources": self.resources(role).model_dump(),
            "ports": [{"name": "metrics", "containerPort": POD_PORT}],
            "startupProbe": {**health, "periodSeconds": 2, "failureThreshold": 300},
            "livenessProbe": {**health, "periodSeconds": 20, "failureThreshold": 6},
            "volumeMounts": [
                {"name": name, "mountPath": at} for name, at, _ in self._volumes(role)
            ],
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
                f"--index={post.partition('-')[2]}",
                f"--server={self.name(SERVER)}:{SERVER_PORT}",
                f"--threads={_threads(self.resources(role), self.stage)}",
            ]
        return container

    def _env(self) -> list[Object]:
        env: dict[str, Any] = {logs.FORMAT_VARIABLE: "json"}
        env |= {each.variable: each.file for each in self.pods.mounted_secrets} | self.pods.env
        for key in self.pods.secret_variables:
            env[key] = {"secretKeyRef": {"name": self.name(SERVER), "key": key}}
        return [
            {"name": name, "value": _literal(value)}
            if isinstance(value, str)
            else {"name": name, "valueFrom": value}
            for name, value in env.items()
        ]

    def _volumes(self, role: Role) -> list[tuple[str, str, dict[str, Any]]]:
        """Each one's name, mount path and source. Only the server gets its key."""
        files = (TOKEN, CERTIFICATE, KEY) if role == "server" else (TOKEN, CERTIFICATE)
        own = {"secretName": self.name(SERVER), "items": [{"key": f, "path": f} for f in files]}
        volumes: list[tuple[str, str, dict[str, Any]]] = [
            ("tmp", "/tmp", {"emptyDir": {}}),
            ("credentials", CREDENTIALS_FOLDER, {"secret": own}),
        ]
        if claim := self.pods.volume_claim:
            source = {"persistentVolumeClaim": {"claimName": claim}}
            volumes.append(("runs", self.pods.volume_path, source))
        for each in self.pods.mounted_secrets:
            cloud = each.folder.rpartition("/")[2]
            volumes.append((cloud, each.folder, {"secret": {"secretName": each.name}}))
        return volumes


def usual_resources(role: Role, stage: StageSettings) -> Resources:
    """Requests only: a limit that we guessed too low would end a run that had room to go on."""
    cpus, gibibytes = (0.5, 0.5) if role == "server" else (1.0, 1.5)
    if stage.network_kind == "paper":
        gibibytes += 4
    if role == "actor":
        cpus, gibibytes = cpus + _game_processes(stage), gibibytes + _game_processes(stage)
    else:  # Each actor may have a gradient and the weights under way.
        under_way = 2 * 4 * memory.weight_count(stage) * (stage.actors or 1)
        gibibytes += math.floor(8 * under_way / 2**30) / 8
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
