"""Where and how a fleet's pods run: the keys of a `--pods` file, and a pipeline's parameters."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic.alias_generators import to_camel

from sc2academy.fleets.kubernetes import naming
from sc2agent.errors import BadInputError, reading_input
from sc2agent.storage import local_path
from sc2sim.reading.document import Item, read_document
from sc2sim.reading.mistakes import Mistakes, explain
from sc2sim.reading.names import match
from sc2sim.reading.values import Count, Frozen, one_of

KEY_FOLDER = "/var/run/secrets/google"  # Where `key_secret` is mounted.
S3_FOLDER = "/var/run/secrets/aws"  # And `s3_secret`.
#: The variables from which a launcher learns the metadata of the pod that it runs in.
OWN_POD = {field: f"SC2ACADEMY_POD_{field.upper()}" for field in ("name", "uid", "namespace")}
_SECRET_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_AFFINITIES = ("nodeAffinity", "podAffinity", "podAntiAffinity")
_RETRY_POLICIES = ("Always", "OnFailure", "OnError", "OnTransientError")
_RESOURCES = ("cpu", "memory", "ephemeral-storage")


def _as_text(value: Any) -> Any:
    """Undoes the guesses of `kfp run submit`, and Kubeflow's turning every number into a float."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, int | float) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


def _matching(pattern: str, wanted: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"should be {wanted}, not {text[:80]!r}")
        return text

    return AfterValidator(check)


def _folder_of_its_own(path: str) -> str:
    if not path.startswith("/") or path.rstrip("/") in ("", "/tmp"):
        raise ValueError("should be an absolute path other than / and /tmp")
    return path


def _without_unit(value: Any) -> Any:
    """A count would read 15m as 15 million."""
    if isinstance(value, str) and re.fullmatch(r"[\d.]+\s*(s|m|h|sec|min)", value.lower()):
        raise ValueError(
            f"should be a number of seconds without a unit, such as 900, not {value!r}"
        )
    return value


def _not_ours(labels: dict[str, str]) -> dict[str, str]:
    for key in labels:
        if key in (*naming.APP, naming.ROLE) or key.startswith("sc2academy/"):
            raise ValueError(f"{key} is how a launcher finds its pods, and can't be set")
    return labels


def _amount(quantity: str) -> Any:
    from kubernetes.utils import parse_quantity  # Slow to load.

    return parse_quantity(quantity)


def _check_unit(resource: str, quantity: str) -> None:
    number = quantity.rstrip("mkKMGTi")
    if resource == "cpu" and quantity not in (number, f"{number}m"):
        raise ValueError(f"cpu should be like 2, or 500m for half a CPU, not {quantity!r}")
    is_bytes = resource != "cpu" and "/" not in resource
    if is_bytes and quantity.endswith("m"):
        raise ValueError(f"{resource}: {quantity} is thousandths of a byte; write {number}Mi")
    if is_bytes and 0 < _amount(quantity) < 10**6:
        raise ValueError(f"{resource}: {quantity} is under a megabyte; write it like 512Mi or 4Gi")


Seconds = Annotated[Count, BeforeValidator(_without_unit)]
Text = Annotated[str, BeforeValidator(_as_text)]
Name = Annotated[
    Text,
    _matching(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?", "a name of small letters, digits and '-'"),
]
Quantity = Annotated[
    Text, _matching(r"\d*\.?\d+(m|k|[MGT]|[KMGT]i)?", "a quantity, such as 2, 500m or 4Gi")
]


class Resources(Frozen):
    requests: dict[str, Quantity] = Field(default_factory=dict)
    limits: dict[str, Quantity] = Field(default_factory=dict)

    @field_validator("requests", "limits")
    @classmethod
    def _kubernetes_knows(cls, typed: dict[str, str]) -> dict[str, str]:
        """Any other resource is huge pages, or has a domain, as nvidia.com/gpu does."""
        amounts = {}
        for name, quantity in typed.items():
            if "/" not in name and not name.startswith("hugepages-"):
                if name.casefold() in ("gpu", "gpus"):
                    raise ValueError("a GPU is named with its maker's domain, as in nvidia.com/gpu")
                name = match(name, _RESOURCES, "resource")
            _check_unit(name, quantity)
            amounts[name] = quantity
        return amounts

    @model_validator(mode="after")
    def _requests_are_within_limits(self) -> Self:
        for name, request in self.requests.items():
            if name in self.limits and _amount(request) > _amount(self.limits[name]):
                raise ValueError(
                    f"the request for {name}, {request}, is above its limit, {self.limits[name]}"
                )
        return self


class Toleration(Frozen):
    model_config = ConfigDict(alias_generator=to_camel, serialize_by_alias=True)

    key: Text | None = None
    operator: Annotated[str, one_of(("Equal", "Exists"), "operator")] = "Equal"
    value: Text | None = None
    effect: Annotated[str, one_of(_EFFECTS, "effect")] | None = None
    toleration_seconds: Seconds | None = None


Tolerations = Annotated[list[Toleration], BeforeValidator(_as_list)]
#: Text, or what Kubernetes takes under `valueFrom`, such as a `secretKeyRef`.
EnvValue = Annotated[str | dict[str, Any], BeforeValidator(_as_text)]


_LABEL_VALUE = r"([A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?)?"
Key = Annotated[
    Text, _matching(rf"([a-z0-9.-]+/)?(?=.){_LABEL_VALUE}", "a key such as team or a.io/b")
]
Annotations = dict[Key, Text]
Labels = Annotated[
    dict[
        Key, Annotated[Text, _matching(_LABEL_VALUE, "up to 63 letters, digits, '-', '_' and '.'")]
    ],
    AfterValidator(_not_ours),
]
Affinity = dict[Annotated[str, one_of(_AFFINITIES, "kind of affinity")], dict[str, Any]]


def _for_a_step(resources: Resources) -> Resources:
    if other := {*resources.requests, *resources.limits} - {"cpu", "memory"}:
        raise ValueError(f"a step takes cpu and memory, and not {min(other)}")
    return resources


def _of_nodes(affinity: dict[str, Any]) -> dict[str, Any]:
    if other := affinity.keys() - {"nodeAffinity"}:
        raise ValueError(f"Kubeflow gives a step nodeAffinity, and not {min(other)}")
    return affinity


class MountedSecret(NamedTuple):
    name: str
    folder: str
    variable: str  # Names the file for the cloud's client.
    file: str


class PodSettings(Frozen):
    """docs/kubernetes.md describes each key."""

    image: Annotated[Text, _matching(r"\S+", "an image's name, without spaces")] | None = None
    namespace: Name | None = None
    image_pull_secrets: Annotated[list[Name], BeforeValidator(_as_list)] = Field(
        default_factory=list
    )
    service_account: Name | None = None
    server_resources: Resources | None = None
    actor_resources: Resources | None = None
    server_node_selector: dict[str, Text] = Field(default_factory=dict)
    actor_node_selector: dict[str, Text] = Field(default_factory=dict)
    server_tolerations: Tolerations = Field(default_factory=list)
    actor_tolerations: Tolerations = Field(default_factory=list)
    server_affinity: Affinity = Field(default_factory=dict)
    actor_affinity: Affinity = Field(default_factory=dict)
    server_priority_class: Name | None = None
    actor_priority_class: Name | None = None
    server_annotations: Annotations = Field(default_factory=dict)
    actor_annotations: Annotations = Field(default_factory=dict)
    labels: Labels = Field(default_factory=dict)
    env: dict[str, EnvValue] = Field(default_factory=dict)
    startup_timeout: Seconds = Field(default=900, ge=1)
    key_secret: Name | None = None
    s3_secret: Name | None = None
    volume_claim: Name | None = None
    volume_path: Annotated[str, AfterValidator(_folder_of_its_own)] = "/mnt/runs"
    step_resources: Annotated[Resources, AfterValidator(_for_a_step)] = Resources()
    step_node_selector: dict[str, Text] = Field(default_factory=dict)
    step_tolerations: Tolerations = Field(default_factory=list)
    step_affinity: Annotated[Affinity, AfterValidator(_of_nodes)] = Field(default_factory=dict)
    step_annotations: Annotations = Field(default_factory=dict)
    step_timeout: Seconds = Field(default=600, ge=1)
    step_retry_policy: Annotated[str, one_of(_RETRY_POLICIES, "policy")] | None = None

    @property
    def mounted_secrets(self) -> list[MountedSecret]:
        """Those that open the bucket, for fleets and for steps."""
        kinds = [
            (self.key_secret, KEY_FOLDER, "GOOGLE_APPLICATION_CREDENTIALS", "key.json"),
            (self.s3_secret, S3_FOLDER, "AWS_SHARED_CREDENTIALS_FILE", "credentials"),
        ]
        return [
            MountedSecret(name, folder, variable, f"{folder}/{file}")
            for name, folder, variable, file in kinds
            if name
        ]

    @property
    def secret_variables(self) -> dict[str, str]:
        """The credentials that `env` has as text, which must not reach a pod's spec."""
        env = self.env.items()
        return {
            name: text for name, text in env if name in _SECRET_VARIABLES and isinstance(text, str)
        }

    def check_for_pipeline(self) -> None:
        if self.secret_variables:
            raise BadInputError(
                f"env: {min(self.secret_variables)} would be shown to all who can see the "
                "pipeline. Use s3_secret, or a secretKeyRef."
            )

    def updated(self, values: Mapping[str, Any]) -> "PodSettings":
        """With those of `values` that are not empty, as options and parameters are if not given."""
        given = {key: value for key, value in values.items() if value not in (None, "", [], {})}
        try:
            return PodSettings.model_validate(self.model_dump(exclude_unset=True) | given)
        except ValidationError as error:
            raise BadInputError("\n".join(problem for _, problem in _problems(error))) from None


@reading_input()
def load_pod_settings(file: str | None) -> PodSettings:
    """Reads a `--pods` file, if there is one. Raises BadInputError with all of its mistakes."""
    if file is None:
        return PodSettings()
    path = local_path(file)
    root, mistakes, settings = read_document(path), Mistakes(path), PodSettings()
    if root.value is None:
        root = Item({}, 1)
    items = mistakes.keys_of(root, PodSettings.model_fields, "pod settings")
    try:
        settings = PodSettings.model_validate({key: item.plain() for key, item in items.items()})
    except ValidationError as error:
        for key, problem in _problems(error):
            mistakes.add(items[key].line, problem)
    mistakes.raise_any()
    return settings


def _problems(error: ValidationError) -> list[tuple[str, str]]:
    """Each of pydantic's findings in words, after the key that it lies under."""
    problems = []
    for each in error.errors():
        problem = "is not a known key" if each["type"] == "extra_forbidden" else explain(each)
        where = ".".join(str(part) for part in each["loc"])
        problems.append((str(each["loc"][0]), f"{where}: {problem}"))
    return problems
