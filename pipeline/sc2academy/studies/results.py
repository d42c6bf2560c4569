"""A study's figures: means over seeds, with bootstrap intervals."""

import csv
import io
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sc2academy import wording
from sc2academy.report.records import Points, StageRecord, read_runs
from sc2academy.studies.design import Trial
from sc2agent.errors import AcademyError
from sc2agent.runs import Run

RESAMPLES = 10_000
GOAL_SHARE = 0.9
_NO_INTERVAL = (None, None, None)


class Interval(NamedTuple):
    """A mean over seeds, and its 95% interval. One seed gives none."""

    mean: float
    low: float | None
    high: float | None


def bootstrap(values: ArrayLike) -> NDArray[np.float64]:
    """The percentile interval of the mean along the first axis, as its low and its high end."""
    samples = np.asarray(values, np.float64)
    count = len(samples)
    weights = np.random.default_rng(0).multinomial(count, [1 / count] * count, RESAMPLES) / count
    return np.quantile(weights @ samples, [0.025, 0.975], axis=0)


def _interval(values: Sequence[float]) -> Interval:
    low, high = bootstrap(values).tolist() if len(values) > 1 else (None, None)
    return Interval(float(np.mean(values)), low, high)


@dataclass(frozen=True)
class Outcome:
    """One stage of one run, which has come to its end."""

    trial: Trial
    stage: StageRecord
    best: float  # On episodes that did not choose the checkpoint.
    last: float
    curve: Points  # Of its evaluations.

    def steps_to(self, goal: float) -> float | None:
        """A confirmation counts too, since it may end the stage before any evaluation got there."""
        scores = self.curve.tolist()
        if best := self.stage.status.best:
            scores.append([best.steps, self.best])
        return min((float(steps) for steps, score in scores if score >= goal), default=None)


@dataclass(frozen=True)
class Row:
    """One stage of one variation."""

    outcomes: list[Outcome]
    goal: float

    @property
    def stage(self) -> StageRecord:
        return self.outcomes[0].stage

    @property
    def variation(self) -> dict[str, str]:
        return self.outcomes[0].trial.variation

    @property
    def best(self) -> Interval:
        return _interval([each.best for each in self.outcomes])

    @property
    def last(self) -> Interval:
        return _interval([each.last for each in self.outcomes])

    @property
    def reached(self) -> list[float]:
        """The steps to the goal, of the runs that got there."""
        steps = (each.steps_to(self.goal) for each in self.outcomes)
        return [each for each in steps if each is not None]

    @property
    def steps_to_goal(self) -> Interval | None:
        return _interval(self.reached) if self.reached else None

    @property
    def context(self) -> str:
        """What must be said beside its scores."""
        stage = self.stage
        against = f" against {stage.opponent}" if stage.opponent else ""
        game = wording.game_name(stage.settings.game, stage.status.game_version)
        return f"{stage.settings.map}{against}, {game}, {stage.teaching}"


@dataclass(frozen=True)
class Results:
    name: str
    rows: list[Row]
    faults: list[str]

    def table(self) -> list[list[str]]:
        """The headings, and then each row, in words."""
        varied = list(self.rows[0].variation) if self.rows else []
        lines = [["stage", *varied, "seeds", "best score", "last score", "steps to a score", "on"]]
        for row in self.rows:
            steps, missed = row.steps_to_goal, len(row.reached) < len(row.outcomes)
            to_goal = f"{row.goal:g}: {_told(steps, wording.abbreviated) if steps else 'never'}"
            to_goal += f", {len(row.reached)} of {len(row.outcomes)}" * bool(steps and missed)
            scores = (_told(each, wording.number) for each in (row.best, row.last))
            names = [row.stage.settings.name, *row.variation.values()]
            lines.append([*names, str(len(row.outcomes)), *scores, to_goal, row.context])
        return [[wording.printable(cell) for cell in line] for line in lines]

    def notes(self) -> list[str]:
        notes = [
            "Each figure is a mean over seeds, with its 95% bootstrap interval in brackets.",
            "The best checkpoint is scored on fresh episodes. Steps count to the first checkpoint "
            "with that score.",
        ]
        if any(len(row.outcomes) < 5 for row in self.rows):
            notes.append("With fewer than 5 seeds an interval is too narrow: it only spans theirs.")
        return notes

    def check_complete(self) -> None:
        if self.faults:
            failed = wording.counted(len(self.faults), "run")
            raise AcademyError("\n".join([f"{failed} failed.", *self.faults]))

    def summary_csv(self) -> str:
        return _as_csv(
            [
                _identity(row)
                | {"seeds": len(row.outcomes)}
                | _columns("best", row.best)
                | _columns("last", row.last)
                | {"goal": row.goal, "seeds_at_goal": len(row.reached)}
                | _columns("steps_to_goal", row.steps_to_goal)
                for row in self.rows
            ]
        )

    def runs_csv(self) -> str:
        return _as_csv(
            [
                _identity(row)
                | {"seed": each.trial.seed, "best": each.best, "last": each.last, "goal": row.goal}
                | {"steps_to_goal": each.steps_to(row.goal), "folder": each.trial.folder}
                | {"steps_taken": each.stage.status.counters.steps}
                | {"seconds": round(each.stage.status.counters.seconds, 1)}
                for row in self.rows
                for each in row.outcomes
            ]
        )


def compare(
    name: str, runs: Sequence[tuple[Trial, Run]], goals: Mapping[str, float], faults: list[str]
) -> Results:
    """A stage that missed its `require` counts. Leaving it out would flatter its variation."""
    groups: dict[Hashable, list[Outcome]] = {}
    order: dict[str, int] = {}
    for trial, run in runs:
        for place, stage in enumerate(read_runs([run.location])[0].stages):
            best, latest, settings = stage.status.best, stage.status.latest, stage.settings
            is_spent = stage.status.state == "failed" and latest and latest.steps >= settings.steps
            if best and latest and (stage.status.state == "succeeded" or is_spent):
                curve = stage.points("evaluation", "mean")
                outcome = Outcome(trial, stage, best.score.mean, latest.score.mean, curve)
                groups.setdefault((settings.name, trial.label), []).append(outcome)
                order[settings.name] = place
    rows = []
    for group in sorted(groups.values(), key=lambda each: order[each[0].stage.settings.name]):
        stage = group[0].stage
        rivals = [each for each in groups.values() if each[0].stage.measure == stage.measure]
        rows.append(Row(group, goals.get(stage.settings.name, _usual_goal(rivals))))
    return Results(name, rows, faults)


def _usual_goal(rivals: Sequence[Sequence[Outcome]]) -> float:
    """The lowest `target` on that map or, without one, a little less than the best mean."""
    targets = [group[0].stage.settings.target for group in rivals]
    if any(target is not None for target in targets):
        return min(target for target in targets if target is not None)
    top = max(float(np.mean([each.best for each in group])) for group in rivals)
    return float(f"{top - (1 - GOAL_SHARE) * abs(top):.2g}")


def _told(interval: Interval, word: Callable[[float], str]) -> str:
    mean, low, high = interval
    return word(mean) + ("" if low is None or high is None else f" [{word(low)}, {word(high)}]")


def _identity(row: Row) -> dict[str, Any]:
    stage = row.stage
    varied = {f"vary:{key}": value for key, value in row.variation.items()}
    context = {"map": stage.settings.map, "game": stage.played, "opponent": stage.opponent}
    return {"stage": stage.settings.name, **varied, **context, "teacher": stage.teaching}


def _columns(name: str, interval: Interval | None) -> dict[str, float | None]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), interval or _NO_INTERVAL, strict=True))


def _as_csv(rows: list[dict[str, Any]]) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerows([*([list(rows[0])] if rows else []), *(map(_cell, r.values()) for r in rows)])
    return text.getvalue()


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that looks like a formula."""
    if isinstance(value, float):
        return round(value, 6)
    if not isinstance(value, str):
        return value
    is_formula = re.match(r"[=+\-@\t\r]", value) and not re.fullmatch(r"-[\d.e+-]+", value)
    return "'" * bool(is_formula) + wording.printable(value)
