"""What a report reads from its runs, and how it lines their stages up."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sc2academy import wording
from sc2academy.launcher import RunSummary, summarize
from sc2agent.errors import BadInputError
from sc2agent.games.starcraft.versions import Played, game_played
from sc2agent.runs import Event, Run, Status
from sc2agent.runs.event import EventKind
from sc2agent.runs.population import Population
from sc2agent.runs.teaching import TaughtOn, with_own_teacher
from sc2agent.settings import StageSettings
from sc2sim.reading.names import hint

Points = NDArray[np.float64]  # [N, (steps, value)], in order of steps.


@dataclass(frozen=True)
class StageRecord:
    run_label: str
    location: str
    settings: StageSettings
    status: Status
    taught_on: TaughtOn  # Of its best checkpoint.
    history: list[Event]
    population: Population | None
    recipe: Hashable  # The same for stages that differ, with their ancestors, in the seed alone.

    @property
    def label(self) -> str:
        return f"{self.run_label}/{self.settings.name}"

    @property
    def counts_wins(self) -> bool:
        """Whether an episode's score is +1, 0 or -1."""
        return self.settings.reward == "win_loss" and self.settings.map_info.players > 1

    @property
    def played(self) -> Played:
        return game_played(self.settings.game, self.status.game_version)

    @property
    def opponent(self) -> str | None:
        """Whom its evaluations are against, with the races, on a two-player map."""
        settings = self.settings
        return (
            settings.opponent + wording.races(settings) if settings.map_info.players > 1 else None
        )

    @property
    def measure(self) -> Hashable:
        """The same for stages whose scores mean the same."""
        settings = self.settings
        return settings.map, repr(settings.scenario), self.played, self.counts_wins, self.opponent

    @property
    def training_opponents(self) -> tuple[str, ...]:
        """Whom it has trained against, unless that is only its `opponent`."""
        climbed = self.settings.ladder[: self.status.counters.promotions + 1]
        met = ("league",) if self.settings.league else climbed
        return () if met == (self.settings.opponent,) else met

    @property
    def teaching(self) -> str:
        """In words, whether the weights behind its curves had a teacher."""
        return wording.teaching(with_own_teacher(self.taught_on, self.settings), self.settings.map)

    @property
    def has_biased_curve(self) -> bool:
        """Versions that recorded no error took the plain mean of the episodes that ended last."""
        scored = [e.values for e in self.history if e.kind == "progress" and "score" in e.values]
        is_old = self.status.best is not None and not self.status.best.confirmed
        return is_old and bool(scored) and not any("score_error" in values for values in scored)

    @property
    def phases(self) -> dict[str, tuple[int, int]]:
        """The first and the last step of each phase in which RL does not train the policy alone."""
        settings = self.settings
        ends = {
            "imitation": settings.imitation_steps,
            "value warm-up": round(settings.value_warmup * settings.steps),
        }
        return {name: (0, end) for name, end in ends.items() if end}

    def points(self, kind: EventKind, name: str) -> Points:
        found = {
            e.steps: e.values[name] for e in self.history if e.kind == kind and name in e.values
        }
        points = np.array(sorted(found.items()), np.float64).reshape(-1, 2)
        return points[np.isfinite(points[:, 1])]


@dataclass(frozen=True)
class RunRecord:
    label: str
    summary: RunSummary
    stages: list[StageRecord]


def read_runs(locations: Sequence[str]) -> list[RunRecord]:
    runs = list({run.location: run for run in map(Run, locations)}.values())
    summaries = [summarize(run) for run in runs]
    return [
        RunRecord(label, summary, _read_stages(run, summary, label))
        for run, summary, label in zip(runs, summaries, _labels(summaries), strict=True)
    ]


def line_up(
    runs: Sequence[RunRecord], only: Sequence[str] = (), *, by_map: bool = False
) -> list[list[StageRecord]]:
    """The stages that share a chart: those of one name, or of any, whose scores mean the same.

    A stale stage is in none, since its history is that of other settings or of another parent.
    """
    stages = [stage for run in runs for stage in run.stages]
    names = list(dict.fromkeys(stage.settings.name for stage in stages))
    for name in only:
        if name not in names:
            raise BadInputError(f"There is no stage {name!r}{hint(name, names)}")
    lined: dict[Hashable, list[StageRecord]] = {}
    for stage in stages:
        settings = stage.settings
        if settings.name in (only or names) and stage.status.state not in ("pending", "stale"):
            key = (by_map or settings.name, stage.measure)
            lined.setdefault(key, []).append(stage)
    return list(lined.values())


def _read_stages(run: Run, summary: RunSummary, label: str) -> list[StageRecord]:
    stages: dict[str, StageRecord] = {}
    taught = {stage.name: stage.taught_on for stage in summary.stages}
    statuses = run.statuses()
    populations = {stage.name: stage.population for stage in summary.stages}
    for settings in run.plan().stages:
        stage, parent = run.stage(settings.name), stages.get(settings.init_from)
        recipe = (settings.model_dump_json(exclude={"seed"}), parent and parent.recipe)
        stages[settings.name] = StageRecord(
            label,
            stage.storage.location,
            settings,
            statuses[settings.name],
            taught.get(settings.name),
            stage.history(),
            populations.get(settings.name),
            hash(recipe),
        )
    return list(stages.values())


def _labels(runs: Sequence[RunSummary]) -> list[str]:
    """The curricula's names or, if those repeat, as much of each location's end as is unique."""
    labels, depth = [run.name for run in runs], 0
    while len(set(labels)) < len(labels):
        depth += 1
        labels = ["/".join(run.location.split("/")[-depth:]) for run in runs]
    return labels
