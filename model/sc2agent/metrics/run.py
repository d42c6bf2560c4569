"""The metrics of a run's stages, and of its curriculum as a whole."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from sc2agent.games.starcraft.versions import game_played
from sc2agent.metrics.population import POPULATION_METRICS, PopulationMetric
from sc2agent.metrics.stage import STAGE_METRICS, StageMetric, progress_of
from sc2agent.runs import Ending, Run, Stage, Status
from sc2agent.runs.population import Population
from sc2agent.runs.teaching import taught_by_stage, with_own_teacher
from sc2agent.settings import StageSettings
from sc2agent.storage import StorageError
from sc2agent.timer import Timer

PREFIX = "sc2academy_"


def labels_of(
    run: Run, stage: StageSettings, version: str | None = None, *, is_local: bool = True
) -> dict[str, str]:
    """A run goes by its location, since two runs of one curriculum have the same name.

    `version` and `is_local` are as for `game_played`.
    """
    game = game_played(stage.game, version, is_local=is_local)
    return {"run": run.location, "stage": stage.name, "map": stage.map, "game": game}


@dataclass(frozen=True)
class Curriculum:
    """A run's stages, and the statuses of those that the exporter speaks for, by name."""

    stages: Sequence[StageSettings] = ()
    statuses: Mapping[str, Status] = field(default_factory=dict)
    populations: Mapping[str, Population] = field(default_factory=dict)


def read_curriculum(run: Run) -> Curriculum:
    plan = run.find_plan()
    stages = plan.stages if plan else ()
    statuses = run.statuses(most_read=0) if plan else {}  # A scrape reads no weights.
    states = {each.name: run.stage(each.name).population() for each in stages if each.members > 1}
    return Curriculum(stages, statuses, {name: state for name, state in states.items() if state})


class PopulationReader:
    """Lets a slot speak for its population, whose state only the launcher has in memory."""

    def __init__(self, stage: Stage, name: str, earlier: Curriculum) -> None:
        self._stage, self._name, self._seen = stage, name, earlier
        self._timer, self._ending = Timer(0), Ending("running", "")

    def end(self, ending: Ending) -> None:
        """The slot's own. The launcher may write the stage's only after the last scrape."""
        self._timer, self._ending = Timer(0), ending

    def look(self) -> Curriculum:
        if self._timer.is_due:
            status, population = self._stage.reported_status(), self._stage.population()
            if status.state == "running" and self._ending.state != "running":
                lease = self._stage.lease.latest()
                fault = Ending("failed", lease.fault) if lease and lease.fault else None
                status = status.ended(*(fault or self._ending))
            statuses = {**self._seen.statuses, self._name: status}
            own = {self._name: population} if population else {}
            self._seen = Curriculum(self._seen.stages, statuses, {**self._seen.populations, **own})
            self._timer = Timer(self._stage.storage.quiet_seconds)
        return self._seen


class RunCollector(Collector):
    """Calls `look` at each scrape, so training pays nothing for metrics that nobody collects."""

    def __init__(
        self, run: Run, look: Callable[[], Curriculum] = Curriculum, *, is_local: bool = True
    ) -> None:
        """`is_local` is whether the actors play the game that is installed here."""
        self._run, self.look, self._is_local = run, look, is_local
        self._last_seen = Curriculum()
        self._highest: dict[tuple[str, ...], float] = {}

    def collect(self) -> Iterator[Metric]:
        with suppress(StorageError):  # The last figures are better than none.
            self._last_seen = self.look()
        curriculum = self._last_seen
        if not curriculum.stages:
            return
        known = [
            (curriculum.statuses[stage.name], stage)
            for stage in curriculum.stages
            if stage.name in curriculum.statuses
        ]
        labels = {stage.name: self._labels(stage, status) for status, stage in known}
        stages = len(curriculum.stages)
        done = sum(progress_of(status, stage) for status, stage in known) / stages
        yield self._of_run("curriculum_stages", "The stages of the curriculum.", stages)
        yield self._of_run("curriculum_progress_ratio", "The mean progress of all stages.", done)
        for metric in STAGE_METRICS:
            family = Metric(PREFIX + metric.name.removesuffix("_total"), metric.help, metric.kind)
            for status, stage in known:
                for own, value in self._samples(metric, status, stage):
                    family.add_sample(PREFIX + metric.name, labels[stage.name] | own, value)
            yield family
        yield _score_info(curriculum, labels)
        if curriculum.populations:
            yield from (self._of_populations(each, curriculum) for each in POPULATION_METRICS)

    def _labels(self, stage: StageSettings, status: Status) -> dict[str, str]:
        return labels_of(self._run, stage, status.game_version, is_local=self._is_local)

    def _of_populations(self, metric: PopulationMetric, curriculum: Curriculum) -> Metric:
        family = Metric(PREFIX + metric.name, metric.help, "gauge")
        for stage in curriculum.stages:
            if (population := curriculum.populations.get(stage.name)) is None:
                continue
            labels = self._labels(stage, curriculum.statuses.get(stage.name, Status()))
            for values, reading in metric.read(population).items():
                own = dict(zip(metric.labels, map(str, values), strict=True))
                family.add_sample(family.name, labels | own, float(reading))
        return family

    def _of_run(self, name: str, help: str, value: float) -> Metric:
        family = GaugeMetricFamily(PREFIX + name, help, labels=["run"])
        family.add_metric([self._run.location], value)
        return family

    def _samples(
        self, metric: StageMetric, status: Status, stage: StageSettings
    ) -> Iterator[tuple[dict[str, str], float]]:
        reading = metric.read(status, stage)
        if reading is None:
            return
        for part, value in reading.items() if isinstance(reading, Mapping) else [("", reading)]:
            if metric.kind == "counter":
                # A crash takes a stage back to its checkpoint. Prometheus would read that fall
                # as a restart from zero, and all the steps so far as a burst of speed.
                key = (metric.name, stage.name, part)
                value = self._highest[key] = max(value, self._highest.get(key, 0))
            yield {metric.label: part} if metric.label else {}, float(value)


def _score_info(curriculum: Curriculum, labels: Mapping[str, dict[str, str]]) -> Metric:
    """A series of its own, so that a step up the ladder doesn't break the series of a score."""
    help = "Always 1. Its labels say against whom a score is, and whether the stage had a teacher."
    family = Metric(f"{PREFIX}score_info", help, "gauge")
    taught = taught_by_stage(curriculum.stages, curriculum.statuses)
    for stage in curriculum.stages:
        if (status := curriculum.statuses.get(stage.name)) is None:
            continue
        maps = with_own_teacher(taught[stage.name], stage)
        teacher = "unknown" if maps is None else "yes" if maps else "no"
        opponents = {}
        if status.training_score is not None:
            opponents["training"] = status.training_opponent(stage)
        for source, evaluated in (("evaluation", status.latest), ("best", status.best)):
            if evaluated:
                opponents[source] = evaluated.opponent(stage)
        for source, opponent in opponents.items():
            own = {"source": source, "opponent": opponent or "", "teacher": teacher}
            family.add_sample(family.name, labels[stage.name] | own, 1.0)
    return family
