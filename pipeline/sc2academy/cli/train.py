"""`sc2academy train`."""

import sys
import tempfile
from functools import partial
from typing import Annotated

import typer
import yaml

from sc2academy import launcher
from sc2academy.cli import training_options as shared
from sc2academy.cli.options import LOCATIONS, CurriculumArgument, count_option
from sc2academy.cli.status import print_summary
from sc2academy.curriculum.effects import why_ignored
from sc2academy.curriculum.overrides import parse_setting
from sc2academy.launcher.revision import Revision
from sc2academy.progress import Progress
from sc2academy.publishing import EXTENT_VARIABLE, EXTENTS, publish
from sc2academy.training import TrainingOptions, named
from sc2agent.errors import BadInputError
from sc2agent.metrics.endpoint import serving
from sc2agent.metrics.run import RunCollector, read_curriculum
from sc2agent.runs import Plan, Run
from sc2agent.runs.run import REPORT
from sc2agent.settings.stage import LARGEST_SEED


def train(
    context: typer.Context,
    curriculum: CurriculumArgument,
    out: Annotated[str | None, typer.Option(metavar="RUN", help=LOCATIONS)] = None,
    settings: shared.SetOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the resolved settings, and write nothing.")
    ] = False,
    game: shared.GameOption = None,
    fleet: shared.FleetOption = "local",
    eager: Annotated[
        bool, typer.Option("--eager", help="With --fleet inline: no graphs, for a debugger.")
    ] = False,
    actors: shared.ActorsOption = None,
    seed: Annotated[
        int | None, count_option(0, LARGEST_SEED, "For stages that name no seed.")
    ] = None,
    budget_scale: shared.ScaleOption = 1,
    no_teachers: shared.NoTeachersOption = False,
    redo: shared.RedoOption = None,
    image: shared.ImageOption = None,
    namespace: shared.NamespaceOption = None,
    pods: shared.PodsOption = None,
    report: Annotated[
        str,
        typer.Option(
            metavar="|".join(EXTENTS),
            envvar=EXTENT_VARIABLE,
            help=f"RUN/{REPORT} at the end: with animations, without them, or not at all.",
        ),
    ] = "full",
    metrics_port: Annotated[
        int | None,
        typer.Option(metavar="PORT", min=1, max=65535, help="Serve Prometheus metrics there."),
    ] = None,
    metrics_host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where that port listens.")
    ] = "127.0.0.1",
) -> None:
    """Train a curriculum's stages in turn. The same command again resumes."""
    report = named("report", report, EXTENTS)
    options = TrainingOptions(
        game=game,
        fleet=fleet,
        eager=eager,
        actors=actors,
        seed=seed,
        budget_scale=budget_scale,
        no_teachers=no_teachers,
        set=[parse_setting(each) for each in settings or ()],
        redo=redo or (),
        image=image,
        namespace=namespace,
        pods=pods,
    )
    if dry_run:
        with tempfile.TemporaryDirectory() as nowhere:
            run = Run(nowhere if out is None else out)
            plan = options.plan(curriculum, run)
            fleet_to_be, to_redo = options.open_fleet(), options.stages_to_redo(plan)
            return _print_settings(launcher.preview(plan, run, fleet_to_be, to_redo))
    if out is None:
        raise BadInputError("Missing option '--out': the run's folder, or its place in a bucket.")
    run = Run(out)
    plan = options.plan(curriculum, run)
    to_redo = options.stages_to_redo(plan)
    metrics = RunCollector(run, lambda: read_curriculum(run), is_local=options.is_local)
    chosen = options.open_fleet(context.obj)
    shared.stop_on_signals()
    try:
        with (
            serving(metrics, metrics_port, metrics_host),
            Progress(plan, is_local=options.is_local) as progress,
        ):
            launcher.train(plan, run, chosen, progress, to_redo)
    except (shared.Interrupted, launcher.StoppedError) as interruption:
        if run.find_plan():
            print_summary(launcher.summarize(run))
        print(launcher.StoppedError(), file=sys.stderr)
        raise typer.Exit(interruption.exit_code) from None
    summary = launcher.summarize(run)
    print_summary(summary)
    if report != "none":
        # After a failure, its reason must not wait for the filming.
        _write_report(run, plan, animations=report == "full" and summary.state == "succeeded")
    return summary.check_succeeded()


def _print_settings(revision: Revision) -> None:
    """As a curriculum, with every key that has an effect."""
    stages = [
        {
            key: value
            for key, value in stage.model_dump(mode="json").items()
            if not why_ignored(stage, key)
        }
        for stage in revision.plan.stages
    ]
    whole = {"name": revision.plan.name, "stages": stages}
    print(
        yaml.safe_dump(whole, sort_keys=False, default_flow_style=None, allow_unicode=True), end=""
    )
    to_train = ", ".join(stage.name for stage in revision.to_train) or "nothing"
    print(
        *revision.changes, f"Nothing was written. To train: {to_train}.", sep="\n", file=sys.stderr
    )


def _write_report(run: Run, plan: Plan, *, animations: bool) -> None:
    tell = partial(print, file=sys.stderr)
    sys.stdout.flush()
    try:
        if animations:
            tell("Filming the agents for the report. Ctrl-C skips that.")
        publish(run, tell, animations=animations, modules=plan.modules)
    except shared.Interrupted:  # Training is over, and the exit code should say how that went.
        tell("Skipped. `sc2academy report` writes the whole report at any time.")
