"""`sc2academy train`."""

import signal
import sys
from functools import partial
from typing import Annotated, get_args

import typer

from sc2academy import launcher
from sc2academy.cli.options import CurriculumArgument, count_option, named
from sc2academy.cli.status import failures, print_summary
from sc2academy.curriculum import load_curriculum, scale_budgets
from sc2academy.fleets import FLEETS, open_fleet
from sc2academy.fleets.inline import InlineFleet
from sc2academy.fleets.kubernetes import PodSettings, load_pod_settings
from sc2academy.launcher.revision import redo_options
from sc2academy.progress import Progress
from sc2academy.publishing import EXTENT_VARIABLE, EXTENTS, publish
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.metrics.endpoint import serving
from sc2agent.metrics.run import RunCollector, read_curriculum
from sc2agent.runs import Run
from sc2agent.runs.run import REPORT
from sc2agent.settings.learner import Game
from sc2agent.settings.stage import LARGEST_SEED, MOST_ACTORS

_PODS_PANEL = "With --fleet kubernetes"


class _Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number


def train(
    context: typer.Context,
    curriculum: CurriculumArgument,
    out: Annotated[str, typer.Option(metavar="RUN", help="A folder or gs://BUCKET/PREFIX.")],
    game: Annotated[
        str | None, typer.Option(metavar="sim|starcraft", help="For stages that name no game.")
    ] = None,
    fleet: Annotated[
        str, typer.Option(metavar="|".join(FLEETS), help="Where the processes run.")
    ] = "local",
    eager: Annotated[
        bool, typer.Option("--eager", help="With --fleet inline: no graphs, for a debugger.")
    ] = False,
    actors: Annotated[
        int | None,
        count_option(1, MOST_ACTORS, "For stages that name no number; else one a CPU, or 4 pods."),
    ] = None,
    seed: Annotated[
        int | None,
        count_option(0, LARGEST_SEED, "For stages that name no seed."),
    ] = None,
    budget_scale: Annotated[
        float, typer.Option(metavar="X", help="Multiplies every stage's steps.")
    ] = 1,
    no_teachers: Annotated[
        bool,
        typer.Option(
            "--no-teachers", help="Learn by reinforcement alone, whatever teacher is named."
        ),
    ] = False,
    redo: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STAGE",
            help="Train it again, and the stages that descend from it. The old work is kept.",
        ),
    ] = None,
    image: Annotated[
        str | None,
        typer.Option(
            "--image", metavar="IMAGE", help="The pods' image.", rich_help_panel=_PODS_PANEL
        ),
    ] = None,
    namespace: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Else the kubeconfig's.", rich_help_panel=_PODS_PANEL),
    ] = None,
    pods: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="More settings, in YAML.", rich_help_panel=_PODS_PANEL),
    ] = None,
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
    fleet, report = named("fleet", fleet, FLEETS), named("report", report, EXTENTS)
    pod_settings = load_pod_settings(pods).updated({"image": image, "namespace": namespace})
    if fleet != "kubernetes" and pod_settings != PodSettings():
        raise BadInputError("--image, --namespace and --pods go with --fleet kubernetes.")
    if eager and fleet != "inline":
        raise BadInputError("--eager goes with --fleet inline.")
    options = {"game": game and named("game", game, get_args(Game)), "actors": actors, "seed": seed}
    options["use_teachers"] = False if no_teachers else None
    given, run = {k: v for k, v in options.items() if v is not None}, Run(out)
    plan = scale_budgets(load_curriculum(curriculum, given, run.find_plan()), budget_scale)
    redo = [named("redo", name, [stage.name for stage in plan.stages]) for name in redo or ()]
    is_local = fleet != "kubernetes"
    metrics = RunCollector(run, lambda: read_curriculum(run), is_local=is_local)
    chosen = (
        InlineFleet(eager=True) if eager else open_fleet(fleet, pod_settings, actors=context.obj)
    )
    _stop_on_signals()
    try:
        with (
            serving(metrics, metrics_port, metrics_host),
            Progress(plan, is_local=is_local) as progress,
        ):
            launcher.train(plan, run, chosen, progress, redo)
    except _Interrupted as interruption:
        if run.find_plan():
            print_summary(launcher.summarize(run))
        print("Stopped. The same command resumes from here.", file=sys.stderr)
        raise typer.Exit(interruption.exit_code) from None
    summary = launcher.summarize(run)
    print_summary(summary)
    if report != "none":
        # After a failure, its reason must not wait for the filming.
        _write_report(run, animations=report == "full" and summary.state == "succeeded")
    if summary.state != "succeeded":
        raise AcademyError("\n".join(failures(summary) + _remedies(summary)))


def _remedies(summary: launcher.RunSummary) -> list[str]:
    return [
        f"Stage {stage.name!r} is stale: {stage.reason}. {redo_options([stage.name])} trains it "
        "again, and the stages that descend from it."
        for stage in summary.stages
        if stage.state == "stale"
    ]


def _write_report(run: Run, *, animations: bool) -> None:
    tell = partial(print, file=sys.stderr)
    sys.stdout.flush()
    try:
        if animations:
            tell("Filming the agents for the report. Ctrl-C skips that.")
        publish(run, tell, animations=animations)
    except _Interrupted:  # Training is over, and the exit code should say how that went.
        tell("Skipped. `sc2academy report` writes the whole report at any time.")


def _stop_on_signals() -> None:
    def stop(number: int, _: object) -> None:
        raise _Interrupted(number)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, stop)
