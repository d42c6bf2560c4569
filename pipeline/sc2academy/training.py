"""Training from Python, and the options that the commands share with that."""

import os
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Self, get_args

from sc2academy import launcher
from sc2academy.curriculum import Curriculum, load_curriculum, scale_budgets
from sc2academy.curriculum.overrides import Override, override, parse_setting
from sc2academy.fleets import FLEETS, Fleet, open_fleet
from sc2academy.fleets.inline import InlineFleet
from sc2academy.fleets.kubernetes import PodSettings, load_pod_settings
from sc2academy.launcher import RunSummary
from sc2academy.processes.template import Template
from sc2academy.progress import Progress
from sc2academy.publishing import EXTENT_VARIABLE, EXTENTS, publish
from sc2agent import plugins
from sc2agent.errors import BadInputError
from sc2agent.runs import Plan, Run
from sc2agent.settings.learner import Game
from sc2agent.storage import Location
from sc2sim.reading.names import match


def named(option: str, typed: str, names: Collection[str]) -> str:
    try:
        return match(typed, names, option)
    except ValueError as error:
        raise BadInputError(f"--{option}: {error}") from None


@dataclass
class TrainingOptions:
    """Those of `sc2academy train`, under the same names."""

    game: str | None = None
    fleet: str = "local"
    eager: bool = False
    actors: int | None = None
    seed: int | None = None
    budget_scale: float = 1.0
    no_teachers: bool = False
    set: Sequence[Override] = ()
    redo: Sequence[str] = ()
    image: str | None = None
    namespace: str | None = None
    pods: str | None = None

    def __post_init__(self) -> None:
        self.fleet = named("fleet", self.fleet, FLEETS)
        self.game = self.game and named("game", self.game, get_args(Game))
        typed = {"image": self.image, "namespace": self.namespace}
        self.pod_settings = load_pod_settings(self.pods).updated(typed)
        if self.is_local and self.pod_settings != PodSettings():
            raise BadInputError("--image, --namespace and --pods go with --fleet kubernetes.")
        if self.eager and self.fleet != "inline":
            raise BadInputError("--eager goes with --fleet inline.")

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """Any keyword that is no option is a stage's key, and is set in every stage."""
        if module := plugins.being_imported():
            raise BadInputError(
                f"{module} starts a training when it is imported, and the actors import it. "
                "Move its classes into a module of their own."
            )
        own = {field.name for field in fields(cls)}
        options = {key: value for key, value in keywords.items() if key in own}
        settings = options.get("set") or ()
        if isinstance(settings, Mapping):
            overrides = [override(*each) for each in settings.items()]
        else:
            overrides = [parse_setting(each) for each in _listed(settings)]
        overrides += [override(key, value) for key, value in keywords.items() if key not in own]
        options |= {"set": overrides, "redo": _listed(options.get("redo") or ())}
        return cls(**options)

    @property
    def is_local(self) -> bool:
        return self.fleet != "kubernetes"

    def plan(self, curriculum: Curriculum, run: Run, more: Sequence[Override] = ()) -> Plan:
        options = {"game": self.game, "actors": self.actors, "seed": self.seed}
        options["use_teachers"] = False if self.no_teachers else None
        given = {key: value for key, value in options.items() if value is not None}
        plan = load_curriculum(curriculum, given, run.find_plan(), overrides=[*self.set, *more])
        return scale_budgets(plan, self.budget_scale)

    def stages_to_redo(self, plan: Plan) -> list[str]:
        return [named("redo", name, [stage.name for stage in plan.stages]) for name in self.redo]

    def open_fleet(self, actors: Template | None = None, among: int = 1) -> Fleet:
        if self.eager:
            return InlineFleet(eager=True)
        return open_fleet(self.fleet, self.pod_settings, actors=actors, among=among)


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def train(
    curriculum: Curriculum, out: Location, *, report: str | None = None, **options: Any
) -> RunSummary:
    """Does what `sc2academy train` does, and raises AcademyError unless the run succeeds.

    `curriculum` is a file, a shipped name or a dict. `options` are the command's, or stage keys.
    """
    chosen, run = TrainingOptions.from_keywords(options), Run(out)
    extent = named("report", report or os.environ.get(EXTENT_VARIABLE) or "full", EXTENTS)
    plan = chosen.plan(curriculum, run)
    with Progress(plan, is_local=chosen.is_local) as progress:
        launcher.train(plan, run, chosen.open_fleet(), progress, chosen.stages_to_redo(plan))
    summary = launcher.summarize(run)
    if extent != "none":
        is_filmed = extent == "full" and summary.state == "succeeded"
        publish(run, partial(print, file=sys.stderr), animations=is_filmed, modules=plan.modules)
    summary.check_succeeded()
    return summary
