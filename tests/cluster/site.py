"""A namespace as a platform engineer would set it up, and kubectl to look into it."""

import base64
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.cli.commands import training
from tests.waiting import wait_for

K8S = Path(__file__).parents[2] / "k8s"
NO_METADATA = {"NO_GCE_CHECK": "true", "AWS_EC2_METADATA_DISABLED": "true"}
PATIENCE = 400  # Seconds. Several tests share a small node.
SMALL = {"requests": {"cpu": "20m", "memory": "64Mi"}}
#: A stage that trains until it is stopped, and saves often.
ENDLESS = {"name": "beacon", "map": "MoveToBeacon", "steps": 10**10, "checkpoint_seconds": 2}

#: What Kubeflow's manifests give `pipeline-runner` on the kinds that a plain cluster has.
PIPELINE_RUNNER = [
    ("", ["secrets"], ["get"]),
    ("", ["configmaps"], ["get", "list", "watch"]),
    ("", ["pods", "pods/exec", "pods/log", "services", "persistentvolumeclaims"], ["*"]),
    ("apps", ["deployments", "replicasets"], ["*"]),
    ("batch", ["jobs"], ["*"]),
]


class Site:
    def __init__(self, kubeconfig, namespace, image, emulator, folder):
        self.kubeconfig, self.namespace, self.image = kubeconfig, namespace, image
        self.folder = folder
        #: Pod settings that suit the test cluster, as keys of a --pods file or as parameters.
        self.pod_settings = {
            "image": image,
            "server_resources": SMALL,
            "actor_resources": SMALL,
            "env": {"STORAGE_EMULATOR_HOST": emulator, **NO_METADATA},
        }

    def kubectl(self, *arguments, input=None):
        """As the cluster's administrator, in this namespace unless the arguments name another."""
        place = ["--kubeconfig", self.kubeconfig, "--cache-dir", self.folder, "-n", self.namespace]
        result = subprocess.run(
            ["kubectl", *place, *arguments], input=input, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    def create(self, kind, name, api="v1", **fields):
        body = {"apiVersion": api, "kind": kind, "metadata": {"name": name}, **fields}
        self.kubectl("create", "-f", "-", input=json.dumps(body))

    def get(self, kinds, selector="app.kubernetes.io/name=sc2academy"):
        return json.loads(self.kubectl("get", kinds, "-l", selector, "-o", "json"))["items"]

    def running(self, role=None):
        """The names of the fleet's running pods."""
        return {
            pod["metadata"]["name"]
            for pod in self.get("pods")
            if pod["status"]["phase"] == "Running"
            and role in (None, pod["metadata"]["labels"]["app.kubernetes.io/component"])
        }

    def credentials(self):
        """What the fleets' Secrets hold, but for their public certificates."""
        return {
            base64.b64decode(value).decode()
            for secret in self.get("secrets")
            for name, value in secret["data"].items()
            if name in ("token", "tls.key")
        }

    def leftovers(self):
        return [each["metadata"]["name"] for each in self.get("jobs,services,secrets,pods")]

    def until(self, condition, launcher=None):
        """Waits for a condition, and fails early if a launcher's process ends first."""

        def look():
            has_ended = launcher is not None and launcher.process.poll() is not None
            value = condition()
            assert value or not has_ended, launcher.output
            return value

        return wait_for(look, PATIENCE, pause=1)

    def add_pipeline_runner(self):
        rules = [{"apiGroups": [g], "resources": r, "verbs": v} for g, r, v in PIPELINE_RUNNER]
        name = "pipeline-runner"
        self.kubectl("create", "serviceaccount", name)
        self.create("Role", name, "rbac.authorization.k8s.io/v1", rules=rules)
        account = f"--serviceaccount={self.namespace}:{name}"
        self.kubectl("create", "rolebinding", name, f"--role={name}", account)
        # As k8s/kubeflow does.
        self.kubectl("create", "rolebinding", "ours", "--role=sc2academy-launcher", account)

    def kubeconfig_of(self, account, **cluster):
        """A kubeconfig for this namespace with only one service account's rights."""
        config = json.loads(self.kubectl("config", "view", "--minify", "--flatten", "-o", "json"))
        token = self.kubectl("create", "token", account, "--duration=2h").strip()
        config["users"][0]["user"] = {"token": token}
        config["contexts"][0]["context"]["namespace"] = self.namespace
        if cluster:
            config["clusters"][0]["cluster"] = cluster
        return self.file(f"{account}.kubeconfig", config)

    def file(self, name, content):
        path = self.folder / name
        path.write_text(json.dumps(content))
        return path

    @contextmanager
    def training(self, out, *stages, actors=1, **pod_settings):
        """`train --fleet kubernetes` in the background. Stages are dictionaries of their keys."""
        curriculum = self.file("curriculum.yaml", {"stages": stages})
        pods = self.file("pods.yaml", self.pod_settings | pod_settings)
        options = ["--fleet=kubernetes", f"--pods={pods}", f"--actors={actors}"]
        with training(curriculum, out, *options) as launcher:
            try:
                yield launcher
            finally:
                print(launcher.output)

    def start_pod(self, name, command, *, env=(), mounts=(), **spec):
        """A pod of the image under a user that it has never heard of, with nothing to spare."""
        container = {
            "name": name,
            "image": self.image,
            "command": command,
            "env": list(env),
            "resources": SMALL,
            "volumeMounts": [{"name": "tmp", "mountPath": "/tmp"}, *mounts],
            "securityContext": {
                "allowPrivilegeEscalation": False,
                "readOnlyRootFilesystem": True,
                "capabilities": {"drop": ["ALL"]},
            },
        }
        user = {"runAsNonRoot": True, "runAsUser": 54321, "runAsGroup": 54321, "fsGroup": 54321}
        spec |= {
            "restartPolicy": "Never",
            "securityContext": {**user, "seccompProfile": {"type": "RuntimeDefault"}},
            "volumes": [{"name": "tmp", "emptyDir": {}}, *spec.get("volumes", [])],
            "containers": [container],
        }
        self.create("Pod", name, spec=spec)

    def phase(self, pod):
        return self.kubectl("get", "pod", pod, "-o", "jsonpath={.status.phase}")
