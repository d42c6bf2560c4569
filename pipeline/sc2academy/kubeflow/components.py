"""The pipeline's components. Their source is copied into the YAML, so each only calls `steps.py`.

kfp reads these annotations literally: it knows `Optional[X]`, but not `X | None`.
"""

from typing import Optional

from kfp import dsl
from kfp.dsl import HTML, Input, Markdown, Metrics, Model, Output

# Each task replaces this image with the pipeline's parameter.
_component = dsl.component(base_image="sc2-academy", install_kfp_package=False)


@_component
def plan(
    curriculum: str,
    fixed_settings: str,
    pipeline_run: str,
    out: str,
    image: str,
    game: str,
    fleet: str,
    actors: int,
    seed: int,
    budget_scale: float,
    use_teachers: bool,
    namespace: str,
    image_pull_secrets: list,
    service_account: str,
    server_resources: dict,
    actor_resources: dict,
    server_node_selector: dict,
    actor_node_selector: dict,
    server_tolerations: list,
    actor_tolerations: list,
    server_affinity: dict,
    actor_affinity: dict,
    server_priority_class: str,
    actor_priority_class: str,
    server_annotations: dict,
    actor_annotations: dict,
    labels: dict,
    env: dict,
    startup_timeout: int,
) -> str:
    parameters = dict(locals())
    from sc2academy.kubeflow import steps

    return steps.plan(**parameters)


@_component
def stage(
    launch: str,
    name: str,
    checkpoint: Output[Model],
    metrics: Output[Metrics],
    summary: Output[Markdown],
    parent: Optional[Input[Model]] = None,  # noqa: UP045
) -> None:
    from sc2academy.kubeflow import steps

    steps.stage(launch, name, parent, checkpoint, metrics, summary)


@_component
def report(launch: str, report: Output[HTML]) -> None:
    from sc2academy.kubeflow import steps

    steps.report(launch, report)


@_component
def clean_up(pipeline_run: str, out: str, fleet: str, namespace: str) -> None:
    from sc2academy.kubeflow import steps

    steps.clean_up(pipeline_run, out, fleet, namespace)
