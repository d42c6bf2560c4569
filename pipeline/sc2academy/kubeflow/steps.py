"""What the pipeline's steps do. Any of them may be killed without warning, and run again.

The steps of one pipeline run hold the run's lock together, and keep it through the gaps between
them. So a second submission can't slip in between two stages.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kfp import dsl
from pydantic import BaseModel

from sc2academy import launcher
from sc2academy.curriculum import load_curriculum, scale_budgets
from sc2academy.fleets import FLEETS, Fleet, open_fleet
from sc2academy.fleets.kubernetes import PodSettings, naming, volume
from sc2academy.fleets.kubernetes.api import Api, OutageError
from sc2academy.fleets.kubernetes.jobs import delete_all
from sc2academy.fleets.kubernetes.settings import OWN_POD
from sc2academy.kubeflow import artifacts
from sc2academy.progress import Progress
from sc2academy.publishing import EXTENT_VARIABLE, publish
from sc2agent.errors import AcademyError, BadInputError, exiting_on_error
from sc2agent.patience import Patience
from sc2agent.runs import Plan, Run
from sc2agent.settings.names import fold, match

HANDOVER_SECONDS = 600  # How long the run stays ours while the next step's pod starts.


class Launch(BaseModel):
    """What `plan` hands to every stage's step. The stages' own settings are in the run."""

    pipeline_run: str
    out: str
    fleet: str
    pods: PodSettings

    def open_fleet(self) -> Fleet:
        return open_fleet(self.fleet, self.pods, _labels(self.pipeline_run))


@exiting_on_error()
def plan(
    *,
    curriculum: str,
    fixed_settings: str,
    pipeline_run: str,
    out: str,
    game: str,
    fleet: str,
    actors: int,
    seed: int,
    budget_scale: float,
    use_teachers: bool,
    **pod_parameters: Any,
) -> str:
    """Refuses what would fail later, or makes the curriculum the run's plan."""
    try:
        fleet = match(fleet, FLEETS, "fleet")
    except ValueError as error:
        raise BadInputError(str(error)) from None
    options = {"game": game or None, "actors": actors or None, "seed": None if seed == -1 else seed}
    options["use_teachers"] = None if use_teachers else False
    wanted = scale_budgets(_read_curriculum(curriculum, options), budget_scale)
    pods, run = PodSettings.model_validate_json(fixed_settings).updated(pod_parameters), Run(out)
    launch = Launch(pipeline_run=pipeline_run, out=run.location, fleet=fleet, pods=pods)
    if OWN_POD["name"] in os.environ:  # Then a plain folder would vanish with this step.
        volume.check_reach(run.location, pods)
    launcher.check(wanted, run, launch.open_fleet())
    with _our_turn(run, pipeline_run):
        launcher.adopt(wanted, run, Progress(wanted))
    return naming.literal_json(launch.model_dump_json())


@exiting_on_error()
def stage(
    launch_json: str,
    name: str,
    parent: dsl.Model | None,
    checkpoint: dsl.Model,
    metrics: dsl.Metrics,
    summary: dsl.Markdown,
) -> None:
    """Trains one stage, unless that has been done, and publishes its best checkpoint."""
    launch = Launch.model_validate_json(launch_json)
    run, fleet = Run(launch.out), launch.open_fleet()
    is_local = launch.fleet != "kubernetes"
    with _our_turn(run, launch.pipeline_run), Progress(run.plan(), is_local=is_local) as progress:
        settings = next(each for each in run.plan().stages if each.name == name)
        if launch.fleet == "local" and settings.actors is None:
            # The node's CPUs aren't ours.
            settings = settings.model_copy(update={"actors": 1, "slots": settings.slots or 1})
        if parent is not None:
            artifacts.check_parent(parent, run.stage(settings.init_from))
        fleet.prepare([settings], progress.notice)
        status = launcher.run_stage(run, settings, fleet, progress)
        if status.state != "succeeded":
            publish(run, progress.notice, animations=False)  # The report's own step won't run.
            raise AcademyError(f"Stage {name!r} failed: {status.reason}")
        artifacts.publish_checkpoint(run.stage(name), checkpoint)
        artifacts.publish_metrics(settings, status, metrics)
        artifacts.publish_summary(run, settings, status, summary)


@exiting_on_error()
def report(launch_json: str, artifact: dsl.HTML) -> None:
    """Writes the run's report, as `train` does at its end, and shows it in Kubeflow's UI."""
    run = Run(Launch.model_validate_json(launch_json).out)
    page = publish(run, print, animations=fold(os.environ.get(EXTENT_VARIABLE) or "full") == "full")
    path = Path(artifact.path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(page or b"<p>There is no report. This step's log says why.</p>")


@exiting_on_error()
def clean_up(pipeline_run: str, out: str, fleet: str, namespace: str) -> None:
    """Deletes what this pipeline run has left, and nothing of another's, and frees the run."""
    if fold(fleet) == "kubernetes":
        deleted = Patience(OutageError, 120).call(
            lambda: delete_all(Api(namespace), _labels(pipeline_run))
        )
        print(f"Jobs and Services that were left, and are now deleted: {deleted}.")
    lock, party = Run(out).lock, _party(pipeline_run)
    claim = lock.latest()
    if claim and claim.party == party:
        lock.acquire(party=party).release()


@contextmanager
def _our_turn(run: Run, pipeline_run: str) -> Iterator[None]:
    held = launcher.hold(run, _party(pipeline_run))
    try:
        yield
    finally:
        held.release(after=HANDOVER_SECONDS)


def _read_curriculum(text: str, options: dict[str, Any]) -> Plan:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "curriculum.yaml")
        path.write_text(text, encoding="utf-8")
        try:
            return load_curriculum(str(path), {k: v for k, v in options.items() if v is not None})
        except BadInputError as error:
            # It was sound when it was compiled, and its line numbers are gone.
            problems = [line.split(": ", 1)[-1] for line in str(error).splitlines()]
            raise BadInputError("\n".join(problems).replace("defaults: ", "")) from None


def _party(pipeline_run: str) -> str:
    return f"the pipeline run {pipeline_run}"


def _labels(pipeline_run: str) -> dict[str, str]:
    return {**naming.APP, naming.PIPELINE_RUN: naming.slug(pipeline_run)}
