"""The parameters that `train` and `study` share, and how they are interrupted."""

import signal
from typing import Annotated, get_args

import typer

from sc2academy.cli.options import completing, count_option
from sc2academy.fleets import FLEETS
from sc2agent.settings import StageSettings
from sc2agent.settings.learner import Game
from sc2agent.settings.stage import MOST_ACTORS

_PODS_PANEL = "With --fleet kubernetes"
complete_key = completing([f"{key}=" for key in StageSettings.model_fields])

GameOption = Annotated[
    str | None,
    typer.Option(
        metavar="sim|starcraft",
        help="For stages that name no game.",
        autocompletion=completing(get_args(Game)),
    ),
]
FleetOption = Annotated[
    str,
    typer.Option(
        metavar="|".join(FLEETS), help="Where the processes run.", autocompletion=completing(FLEETS)
    ),
]
ActorsOption = Annotated[
    int | None,
    count_option(1, MOST_ACTORS, "For stages that name no number; else one a CPU, or 4 pods."),
]
ScaleOption = Annotated[float, typer.Option(metavar="X", help="Multiplies every stage's steps.")]
NoTeachersOption = Annotated[
    bool,
    typer.Option("--no-teachers", help="Learn by reinforcement alone, whatever teacher is named."),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="[STAGE.]KEY=VALUE",
        help="Change a key in every stage, or in one. May be repeated.",
        autocompletion=complete_key,
    ),
]
RedoOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="STAGE",
        help="Train it again, and the stages that descend from it. The old work is kept.",
    ),
]
ImageOption = Annotated[
    str | None,
    typer.Option("--image", metavar="IMAGE", help="The pods' image.", rich_help_panel=_PODS_PANEL),
]
NamespaceOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Else the kubeconfig's.", rich_help_panel=_PODS_PANEL),
]
PodsOption = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="More settings, in YAML.", rich_help_panel=_PODS_PANEL),
]


class Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number


def stop_on_signals() -> None:
    def stop(number: int, _: object) -> None:
        raise Interrupted(number)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, stop)
