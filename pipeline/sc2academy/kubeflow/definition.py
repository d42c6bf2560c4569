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
from sc2academy.fleets.kubernetes.naming import literal_json, slug
from sc2academy.fleets.kubernetes.settings import KEY_FILE, KEY_FOLDER, OWN_POD
from sc2academy.kubeflow import components
from sc2agent.errors import BadInputError
from sc2agent.runs import Plan

MOST_CURRICULUM_BYTES = 100_000  # It travels in one argument, of which Linux allows 128 KiB.
STAGE_RETRIES = 2
RETRY_WINDOW = "720h"  # Argo counts it from a step's first start, and kills a retry at its end.
#: Settings that the steps need too, in places where Kubeflow takes no optional parameter.
FIXED_SETTINGS = {"key_secret", "volume_claim", "volume_path"}
#: A parameter has no null. These defaults stand for it, and the first for having no default.
_UNSET: dict[str, Any] = {
    "image": inspect.Parameter.empty,
    "namespace": "",
    "service_account": "",
    "server_resources": {},
    "actor_resources": {},
}


def compile_pipeline(source: str, pods: PodSettings) -> str:
    """The pipeline's YAML. `pods` gives the defaults of its parameters."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pipeline.yaml")
        compiler.Compiler().compile(_define(source, pods), str(path))
        return path.read_text(encoding="utf-8")


def _define(source: str, pods: PodSettings) -> Any:
    plan, usual = load_curriculum(source, early=True), _UNSET | pods.model_dump(exclude_none=True)
    curriculum = literal_json(self_contained(source))
    if (size := len(json.dumps(curriculum))) > MOST_CURRICULUM_BYTES:
        raise BadInputError(
            f"{source}: with its aliases written out it takes {size:,} bytes, and a pipeline has "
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
        env: dict = usual["env"],
        startup_timeout: int = usual["startup_timeout"],
    ) -> None:
        """Trains StarCraft II agents through a curriculum. The same `out` again resumes.

        Args:
            out: Where the run is kept: gs://BUCKET/RUN.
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
    with dsl.ExitHandler(clean_up, name="curriculum"):
        planning = components.plan(
            curriculum=curriculum,
            fixed_settings=literal_json(pods.model_dump_json(include=FIXED_SETTINGS)),
            pipeline_run=run_id,
            **parameters,
        )
        _as_step(planning, image, pods)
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
            task.set_retry(STAGE_RETRIES, backoff_duration="10s", backoff_max_duration=RETRY_WINDOW)
        reporting = components.report(launch=planning.output).after(*tasks.values())
        _as_step(reporting, image, pods).set_memory_request("1Gi")  # It loads TensorFlow.


def _as_step(task: dsl.PipelineTask, image: Any, pods: PodSettings) -> dsl.PipelineTask:
    task.set_container_image(image)
    task.set_caching_options(False)  # The cache's key knows nothing of what is in the run.
    task.set_cpu_request("100m").set_memory_request("512Mi")
    for field, variable in OWN_POD.items():
        kubernetes.use_field_path_as_env(task, variable, f"metadata.{field}")
    if pods.image_pull_secrets:
        kubernetes.set_image_pull_secrets(task, pods.image_pull_secrets)
    if pods.volume_claim:
        kubernetes.mount_pvc(task, pods.volume_claim, pods.volume_path)
    if pods.key_secret:
        kubernetes.use_secret_as_volume(task, pods.key_secret, KEY_FOLDER)
        task.set_env_variable("GOOGLE_APPLICATION_CREDENTIALS", KEY_FILE)
    return task


def _renamed(component: Any, name: str) -> Any:
    """A task takes its name from its component."""
    renamed = copy.deepcopy(component)
    renamed.name = renamed.component_spec.name = name
    return renamed
