"""The few calls that we make to Kubernetes, on objects as plain dictionaries."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal

import urllib3
import yaml
from kubernetes import client, config

from sc2agent import logs
from sc2agent.errors import AcademyError, BadInputError

Object = dict[str, Any]
Kind = Literal["job", "service", "pod", "resource_quota"]

#: The verbs that a launcher uses, by resource. Its Role in k8s/ has just these.
RIGHTS = {
    "jobs": ("create", "list", "patch", "delete"),
    "services": ("create", "list"),
    "secrets": ("create",),
    "pods": ("create", "list"),
    "pods/log": ("get",),
}

REQUEST_SECONDS = 20
LOG_LINES = 500
_OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
_PASSING = (0, 401, 408, 409, 429)  # And all from 500. A token that has expired gives 401.


class OutageError(AcademyError):
    """The API gave no answer that counts. Asking again later may work."""


class RefusedError(AcademyError):
    """The API has said no."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_quota(self) -> bool:
        return "exceeded quota" in str(self)


class Api:
    """One namespace of the cluster that kubectl would use or, in a pod, of the pod's own."""

    def __init__(self, namespace: str | None = None) -> None:
        self._client, usual_namespace = _connect()
        self.namespace = namespace or usual_namespace

    def find(self, kind: Kind, labels: Mapping[str, str]) -> list[Object]:
        selector = ",".join(f"{key}={value}" for key, value in labels.items())
        found = self._call(self._method("list", kind), label_selector=selector)
        return json.loads(found)["items"]

    def create(self, body: Object, *, dry_run: bool = False) -> Object:
        method = self._method("create", body["kind"].lower())
        return json.loads(self._call(method, body=body, dry_run="All" if dry_run else None))

    def create_unless_present(self, body: Object) -> bool:
        """Returns whether it did."""
        try:
            self.create(body)
        except OutageError as error:
            if "already exists" not in str(error):
                raise
            return False
        return True

    def may(self, verb: str, resource: str) -> bool:
        kind, _, part = resource.partition("/")
        what = {"verb": verb, "resource": kind, "subresource": part, "namespace": self.namespace}
        what["group"] = "batch" if kind == "jobs" else ""
        review = client.AuthorizationV1Api(self._client).create_self_subject_access_review
        answer = self._call(review, body={"spec": {"resourceAttributes": what}})
        return bool(json.loads(answer)["status"]["allowed"])

    def patch_job(self, job: Object, patch: Object) -> None:
        self._unless_gone(self._method("patch", "job"), job, body=patch)

    def delete(self, kind: Kind, found: Object) -> None:
        """Frees the name at once. Whatever the object owns follows it."""
        self._unless_gone(self._method("delete", kind), found, propagation_policy="Background")

    def log(self, pod: Object) -> str:
        """The end of a pod's output, or nothing if it has not run or its node is gone."""
        with suppress(RefusedError, OutageError):
            method = self._method("read", "pod_log")
            data = self._call(method, name=pod["metadata"]["name"], tail_lines=LOG_LINES)
            return logs.as_text(data.decode(errors="replace"))
        return ""

    def _unless_gone(self, method: Callable[..., Any], found: Object, **options: Any) -> None:
        try:
            self._call(method, name=found["metadata"]["name"], **options)
        except RefusedError as error:
            if error.status != 404:
                raise

    def _method(self, verb: str, kind: str) -> Callable[..., Any]:
        group = client.BatchV1Api if kind == "job" else client.CoreV1Api
        method = getattr(group(self._client), f"{verb}_namespaced_{kind}")
        return partial(method, namespace=self.namespace)

    def _call(self, method: Callable[..., Any], **options: Any) -> bytes:
        # The client's model classes are slow to fill, and lag behind the server's fields.
        options |= {"_preload_content": False, "_request_timeout": REQUEST_SECONDS}
        unanswered = f"Kubernetes at {self._client.configuration.host} does not answer"
        try:
            return method(**options).data
        except client.ApiException as error:
            if error.status == 401:
                self._client, _ = _connect()
            if error.status in _PASSING or error.status >= 500:
                raise OutageError(f"{unanswered}: {_message(error)}") from None
            raise RefusedError(error.status, _message(error)) from None
        except urllib3.exceptions.HTTPError as error:
            raise OutageError(f"{unanswered}: {error}") from None


def _connect() -> tuple[client.ApiClient, str]:
    """A client, and the namespace that its credentials come with."""
    settings = client.Configuration()
    settings.retries = False  # Our callers try again, and urllib3 would print warnings.
    file = os.environ.get("KUBECONFIG") or "~/.kube/config"
    has_file = "KUBECONFIG" in os.environ or Path(file).expanduser().exists()
    try:
        if "KUBERNETES_SERVICE_HOST" in os.environ and not has_file:
            config.load_incluster_config(settings)
            namespace = _OWN_NAMESPACE.read_text()
        else:
            config.load_kube_config(file, client_configuration=settings, persist_config=False)
            _, current = config.list_kube_config_contexts(file)
            namespace = current["context"].get("namespace") or "default"
    except (config.ConfigException, yaml.YAMLError, OSError) as error:
        raise BadInputError(
            f"No Kubernetes cluster is set up in {file}. {' '.join(str(error).split())}"
        ) from None
    return client.ApiClient(settings), namespace


def _message(error: client.ApiException) -> str:
    with suppress(ValueError, KeyError, TypeError):
        return json.loads(error.body)["message"]
    return f"{error.status} {error.reason}"
