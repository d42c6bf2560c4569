"""What the pipeline's steps do. Any of them may be killed without warning, and run again.

The steps of one pipeline run hold the run's lock together, and keep it through the gaps between
them. So a second submission can't slip in between two stages.
"""

import functools
import logging
import math
import os
import re
import shlex
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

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
from sc2academy.launcher.revision import NeedsRedoError
from sc2academy.progress import Progress
from sc2academy.publishing import EXTENT_VARIABLE, publish
from sc2agent import logs
from sc2agent.errors import AcademyError, BadInputError, exiting_on_error
from sc2agent.runs import Plan, Run
from sc2agent.storage import StorageError
from sc2sim.reading.names import fold, match

HANDOVER_SECONDS = 600  # How long the run stays ours while the next step's pod starts.
OUTAGE_SECONDS, STAGE_OUTAGE_SECONDS = 120, 3600
PAUSE_SECONDS = 10

Result = TypeVar("Result")
log = logging.getLogger(__name__)


def _step(outage_seconds: float) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Sits out what may pass, since Kubeflow 2.17 retries no step that exits with an error."""

    def decorate(work: Callable[..., Result]) -> Callable[..., Result]:
        @functools.wraps(work)
        def step(*arguments: Any, **keywords: Any) -> Result:
            logs.set_up()
            with exiting_on_error():
                return _sit_out(functools.partial(work, *arguments, **keywords), outage_seconds)

        return step

    return decorate


def _sit_out(work: Callable[[], Result], seconds: float) -> Result:
    """Failures that are further apart than `seconds` are different outages."""
    began = last = -math.inf
    while True:
        try:
            return work()
        except (StorageError, OutageError) as error:
            now = time.monotonic()
            began, last = (now if now - last > seconds else began), now
            if isinstance(error, BadInputError) or now - began >= seconds:
                raise
            log.warning("%s Trying again.", error)
            time.sleep(PAUSE_SECONDS)


class Launch(BaseModel):
    """What `plan` hands to every stage's step. The stages' own settings are in the run."""

    pipeline_run: str
    out: str
    fleet: str
    pods: PodSettings
    modules: tuple[str, ...] = ()  # Those that the curriculum names.

    def open_fleet(self) -> Fleet:
        return open_fleet(self.fleet, self.pods, _labels(self.pipeline_run))


@_step(OUTAGE_SECONDS)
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
    logs.label(run=out)
    try:
        fleet = match(fleet, FLEETS, "fleet")
    except ValueError as error:
        raise BadInputError(str(error)) from None
    options = {"game": game or None, "actors": actors or None, "seed": None if seed == -1 else seed}
    options["use_teachers"] = None if use_teachers else False
    pods, run = PodSettings.model_validate_json(fixed_settings).updated(pod_parameters), Run(out)
    pods.check_for_pipeline()
    wanted = scale_budgets(_read_curriculum(curriculum, options, run.find_plan()), budget_scale)
    launch = Launch(
        pipeline_run=pipeline_run, out=run.location, fleet=fleet, pods=pods, modules=wanted.modules
    )
    if OWN_POD["name"] in os.environ:  # Then a plain folder would vanish with this step.
        volume.check_reach(run.location, pods)
    launcher.check(wanted, run, launch.open_fleet())
    with _our_turn(run, pipeline_run):
        try:
            lost = launcher.adopt(wanted, run, launch.open_fleet(), Progress(wanted)).lost
            if lost:  # Every stage's step hands on its weights.
                problems = [f"stage {name!r} is stale: {why}" for name, why in lost.items()]
                raise NeedsRedoError(run.location, problems, lost)
        except NeedsRedoError as error:
            raise BadInputError(f"{error.problem}\n{_way_out(launch, error.options)}") from None
    return naming.literal_json(launch.model_dump_json())


@_step(STAGE_OUTAGE_SECONDS)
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
    logs.label(run=launch.out, stage=name)
    run, fleet = Run(launch.out), launch.open_fleet()
    is_local = launch.fleet != "kubernetes"
    with _our_turn(run, launch.pipeline_run), Progress(run.plan(), is_local=is_local) as progress:
        settings = next(each for each in run.plan().stages if each.name == name)
        if unnamed := set(settings.modules) - set(launch.modules):
            raise BadInputError(
                f"The run asks for {min(unnamed)}, which this pipeline doesn't name."
            )
        if launch.fleet == "local" and settings.actors is None:
            # The node's CPUs aren't ours.
            settings = settings.model_copy(update={"actors": 1, "slots": settings.slots or 1})
        if parent is not None:
            artifacts.check_parent(parent, run.stage(settings.init_from))
        _check_not_stale(run, name)
        with fleet.prepare([settings], progress.notice):
            status = launcher.run_stage(run, settings, fleet, progress)
        if status.state != "succeeded":
            publish(run, progress.notice, animations=False)  # The report's own step won't run.
            raise AcademyError(f"Stage {name!r} failed: {status.reason}")
        if run.plan().redoing and {s.state for s in run.statuses().values()} == {"succeeded"}:
            launcher.close_redo(run)
        artifacts.publish_checkpoint(run.stage(name), checkpoint)
        artifacts.publish_metrics(settings, status, metrics)
        artifacts.publish_summary(run, settings, status, summary)


@_step(OUTAGE_SECONDS)
def report(launch_json: str, artifact: dsl.HTML) -> None:
    """Writes the run's report, as `train` does at its end, and shows it in Kubeflow's UI."""
    launch = Launch.model_validate_json(launch_json)
    is_full = fold(os.environ.get(EXTENT_VARIABLE) or "full") == "full"
    page = publish(Run(launch.out), log.info, animations=is_full, modules=launch.modules)
    path = Path(artifact.path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(page or b"<p>There is no report. This step's log says why.</p>")


@_step(OUTAGE_SECONDS)
def clean_up(pipeline_run: str, out: str, fleet: str, namespace: str) -> None:
    """Deletes what this pipeline run has left, and nothing of another's, and frees the run."""
    if fold(fleet) == "kubernetes":
        deleted = delete_all(Api(namespace), _labels(pipeline_run))
        log.info("Jobs that were left, and are now deleted: %d.", deleted)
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


def _way_out(launch: Launch, redo: str) -> str:
    """A pipeline has no `redo` parameter: a cloned or recurring run would start over each time."""
    advice = "Undo that, or submit with another `out`."
    if not redo:
        return advice
    return (
        f"{advice} Or train again from there on, which keeps the old work, with the options that "
        f"match this submission's parameters:\n  sc2academy train CURRICULUM --out "
        f"{shlex.quote(launch.out)} {redo}\n"
        "Once that has begun to train, you can stop it and submit the pipeline again."
    )


def _check_not_stale(run: Run, name: str) -> None:
    """The plan's step has dealt with what was stale then."""
    plan = run.plan()
    standings = run.standings(plan)
    has_heirs = any(
        name in each.sources.values() and standings[each.name].reported.saved_at
        for each in plan.stages
    )
    status, _, cause = standings[name]
    if cause and (cause != "lost" or has_heirs):
        raise AcademyError(f"Stage {name!r} is stale: {status.reason}. Submit the run again.")


def _read_curriculum(text: str, options: dict[str, Any], stored: Plan | None) -> Plan:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "curriculum.yaml")
        path.write_text(text, encoding="utf-8")
        try:
            given = {key: value for key, value in options.items() if value is not None}
            return load_curriculum(str(path), given, stored)
        except BadInputError as error:
            # It was sound when it was compiled, and its line numbers are gone.
            problems = re.sub(rf"{re.escape(str(path))}:\d+: ", "", str(error))
            raise BadInputError(problems.replace("defaults: ", "")) from None


def _party(pipeline_run: str) -> str:
    return f"the pipeline run {pipeline_run}"


def _labels(pipeline_run: str) -> dict[str, str]:
    return {**naming.APP, naming.PIPELINE_RUN: naming.slug(pipeline_run)}
