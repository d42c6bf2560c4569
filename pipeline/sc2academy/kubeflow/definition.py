"""From a curriculum to a Kubeflow pipeline.

`plan` checks the parameters and takes the run. Then comes a task for each stage, after those that
it starts from and imitates. `report` follows them all, and `clean_up` runs however they end.
"""

import copy
import inspect
import json
import tempfile
from pathlib import Path
from typing import Any

from kfp import compiler, dsl, kubernetes

from sc2academy.curriculum import load_curriculum, self_contained
from sc2academy.fleets.kubernetes import PodSettings
from sc2academy.fleets.kubernetes.manifests import SAFE_TO_EVICT
from sc2academy.fleets.kubernetes.naming import literal_json, slug
from sc2academy.fleets.kubernetes.settings import OWN_POD, Resources
from sc2academy.kubeflow import components
from sc2agent import logs
from sc2agent.errors import BadInputError
from sc2agent.runs import Plan

MOST_CURRICULUM_BYTES = 100_000  # It travels in one variable, of which Linux allows 128 KiB.
REPORT_SECONDS = 3600  # For filming the agents, on top of `step_timeout`.
STAGE_RETRIES = 2
RETRY_WINDOW = "720h"  # Argo counts it from a step's first start, and kills a retry at its end.
#: Settings that the steps need too, in places where Kubeflow takes no optional parameter.
FIXED_SETTINGS = {"key_secret", "s3_secret", "volume_claim", "volume_path"}
#: A parameter has no null. These defaults stand for it, and the first for having no default.
_UNSET: dict[str, Any] = {
    "image": inspect.Parameter.empty,
    "namespace": "",
    "service_account": "",
    "server_resources": {},
    "actor_resources": {},
    "server_priority_class": "",
    "actor_priority_class": "",
}


def compile_pipeline(source: str, pods: PodSettings) -> str:
    """The pipeline's YAML. `pods` gives the defaults of its parameters."""
    pods.check_for_pipeline()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pipeline.yaml")
        compiler.Compiler().compile(_define(source, pods), str(path))
        return path.read_text(encoding="utf-8")


def _define(source: str, pods: PodSettings) -> Any:
    plan, usual = load_curriculum(source, early=True), _UNSET | pods.model_dump(exclude_none=True)
    curriculum = literal_json(self_contained(source))
    size = len(json.dumps(json.dumps(curriculum)))  # Argo escapes it twice.
    if size > MOST_CURRICULUM_BYTES:
        raise BadInputError(
            f"{source}: written out and escaped it takes {size:,} bytes, and a pipeline has "
            f"room for {MOST_CURRICULUM_BYTES:,}. Move repeated keys under `defaults`."
        )

    def pipeline(
        out: str,
        image: str = usual["image"],
        game: str = "",
        fleet: str = "kubernetes",
        actors: int = 0,
        seed: int = -1,
        budget_scale: float = 1.0,
        use_teachers: bool = True,
        namespace: str = usual["namespace"],
        image_pull_secrets: list = usual["image_pull_secrets"],
        service_account: str = usual["service_account"],
        server_resources: dict = usual["server_resources"],
        actor_resources: dict = usual["actor_resources"],
        server_node_selector: dict = usual["server_node_selector"],
        actor_node_selector: dict = usual["actor_node_selector"],
        server_tolerations: list = usual["server_tolerations"],
        actor_tolerations: list = usual["actor_tolerations"],
        server_affinity: dict = usual["server_affinity"],
        actor_affinity: dict = usual["actor_affinity"],
        server_priority_class: str = usual["server_priority_class"],
        actor_priority_class: str = usual["actor_priority_class"],
        server_annotations: dict = usual["server_annotations"],
        actor_annotations: dict = usual["actor_annotations"],
        labels: dict = usual["labels"],
        env: dict = usual["env"],
        startup_timeout: int = usual["startup_timeout"],
    ) -> None:
        """Trains StarCraft II agents through a curriculum. The same `out` again resumes.

        Args:
            out: Where the run is kept: gs://BUCKET/RUN or s3://BUCKET/RUN.
            image: The image of every step and pod, built from images/.
            game: sim or starcraft, for stages that name none. Empty leaves it to the curriculum.
            fleet: kubernetes for pods, or local for processes inside each step.
            actors: For stages that name no number. 0 leaves it to the curriculum or the fleet.
            seed: For stages that name none. -1 leaves it to the curriculum.
            budget_scale: Multiplies every stage's steps.
            use_teachers: False learns by reinforcement alone, whatever teacher a stage names.
            namespace: Where the pods run. Empty is where the steps do.
            image_pull_secrets: The names of the pods' pull secrets.
            service_account: The pods' account. Empty is sc2academy-fleet, or else default.
            server_resources: Requests and limits. Empty requests what suits each stage.
            actor_resources: The same for each actor.
            server_node_selector: Labels that the server's node must have.
            actor_node_selector: The same for the actors.
            server_tolerations: Tolerations, as in a pod's spec.
            actor_tolerations: The same for the actors.
            server_affinity: The server's affinity, as in a pod's spec.
            actor_affinity: The same for the actors, who otherwise prefer their server's zone.
            server_priority_class: The name of the server's PriorityClass.
            actor_priority_class: The same for the actors.
            server_annotations: Annotations of the server's pod.
            actor_annotations: The same for the actors.
            labels: Labels of all that a fleet consists of.
            env: Environment variables for the pods.
            startup_timeout: A stage fails after this many seconds without any actor.
        """
        parameters = {name: value for name, value in locals().items() if name in declared}
        _add_tasks(plan, curriculum, pods, parameters)

    declared = inspect.signature(pipeline).parameters
    return dsl.pipeline(pipeline, name=f"sc2academy-{slug(plan.name, 40)}")


def _add_tasks(plan: Plan, curriculum: str, pods: PodSettings, parameters: dict[str, Any]) -> None:
    image, run_id = parameters["image"], dsl.PIPELINE_JOB_ID_PLACEHOLDER
    place = {name: parameters[name] for name in ("out", "fleet", "namespace")}
    clean_up = _as_step(components.clean_up(pipeline_run=run_id, **place), image, pods)
    kubernetes.set_timeout(clean_up, pods.step_timeout)  # Terminate does not end an exit handler.
    with dsl.ExitHandler(clean_up, name="curriculum"):
        planning = components.plan(
            curriculum=curriculum,
            fixed_settings=literal_json(pods.model_dump_json(include=FIXED_SETTINGS)),
            pipeline_run=run_id,
            **parameters,
        )
        kubernetes.set_timeout(_as_step(planning, image, pods), pods.step_timeout)
        tasks: dict[str, dsl.PipelineTask] = {}
        for number, stage in enumerate(plan.stages, 1):
            parent = tasks.get(stage.init_from)
            edge = {"parent": parent.outputs["checkpoint"]} if parent else {}
            # Argo wants a letter first, and no clash with the NAME-driver that Kubeflow adds.
            component = _renamed(components.stage, f"stage-{number}-{slug(stage.name, 32)}")
            task = tasks[stage.name] = component(launch=planning.output, name=stage.name, **edge)
            if stage.teacher in tasks:
                task.after(tasks[stage.teacher])
            _as_step(task, image, pods).set_display_name(stage.name)
            waits = {"backoff_duration": "10s", "backoff_max_duration": RETRY_WINDOW}
            task.set_retry(STAGE_RETRIES, **waits, policy=pods.step_retry_policy)
        reporting = components.report(launch=planning.output).after(*tasks.values())
        _as_step(reporting, image, pods, memory="1Gi")  # It loads TensorFlow.
        kubernetes.set_timeout(reporting, pods.step_timeout + REPORT_SECONDS)


def _as_step(
    task: dsl.PipelineTask, image: Any, pods: PodSettings, memory: str = "512Mi"
) -> dsl.PipelineTask:
    task.set_container_image(image)
    task.set_caching_options(False)  # The cache's key knows nothing of what is in the run.
    task.set_env_variable(logs.FORMAT_VARIABLE, "json")
    _set_resources(task, pods.step_resources, {"cpu": "100m", "memory": memory})
    _place(task, pods)
    for field, variable in OWN_POD.items():
        kubernetes.use_field_path_as_env(task, variable, f"metadata.{field}")
    if pods.image_pull_secrets:
        kubernetes.set_image_pull_secrets(task, pods.image_pull_secrets)
    if pods.volume_claim:
        kubernetes.mount_pvc(task, pods.volume_claim, pods.volume_path)
    for secret in pods.mounted_secrets:
        kubernetes.use_secret_as_volume(task, secret.name, secret.folder)
        task.set_env_variable(secret.variable, secret.file)
    return task


def _set_resources(task: dsl.PipelineTask, given: Resources, usual: dict[str, str]) -> None:
    """A limit without a request is the request too, as in Kubernetes."""
    for name, amount in (usual | given.limits | given.requests).items():
        getattr(task, f"set_{name}_request")(amount)
    for name, amount in given.limits.items():
        getattr(task, f"set_{name}_limit")(amount)


def _place(task: dsl.PipelineTask, pods: PodSettings) -> None:
    """A step that is evicted takes its fleet along, and may end the whole pipeline."""
    for key, value in ({SAFE_TO_EVICT: "false"} | pods.step_annotations).items():
        kubernetes.add_pod_annotation(task, key, value)
    for key, value in pods.labels.items():
        kubernetes.add_pod_label(task, key, value)
    for key, value in pods.step_node_selector.items():
        kubernetes.add_node_selector(task, key, value)
    for toleration in pods.step_tolerations:
        kubernetes.add_toleration(task, **dict(toleration))
    if affinity := pods.step_affinity.get("nodeAffinity"):
        try:
            kubernetes.add_node_affinity_json(task, affinity)
        except ValueError as error:
            raise BadInputError(f"step_affinity: {error}") from None


def _renamed(component: Any, name: str) -> Any:
    """A task takes its name from its component."""
    renamed = copy.deepcopy(component)
    renamed.name = renamed.component_spec.name = name
    return renamed
