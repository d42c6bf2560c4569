"""All that the page says about one stage, or about several that it compares."""

from collections.abc import Sequence
from dataclasses import dataclass

from sc2academy.report.chart import Chart
from sc2academy.report.curves import diagnostics, learning_curve
from sc2academy.report.records import StageRecord
from sc2academy.report.series import group_by_recipe

#: What an actor's time can go to, and what to make of it when most of it does.
_LIMITS = {
    "game": "The game sets the pace.",
    "network": "The network sets the pace.",
    "waiting": "The actors mostly wait, for the server or the way to it.",
    "evaluation": "Evaluations take the most time: raise eval_every, or lower eval_episodes.",
}


@dataclass(frozen=True)
class Section:
    stages: Sequence[StageRecord]  # Those that share a chart.

    @property
    def title(self) -> str:
        names = {stage.settings.name for stage in self.stages}
        return names.pop() if len(names) == 1 else self.stages[0].settings.map

    @property
    def best(self) -> StageRecord:
        """The one with the best score, or else the one that has come furthest."""

        def rank(stage: StageRecord) -> tuple[float, int]:
            best = stage.status.best
            return best.score.mean if best else -float("inf"), stage.status.counters.steps

        return max(self.stages, key=rank)

    @property
    def learning_curve(self) -> Chart:
        return learning_curve(group_by_recipe(self.stages))

    @property
    def diagnostics(self) -> list[Chart]:
        return diagnostics(group_by_recipe(self.stages))

    @property
    def time_shares(self) -> dict[str, float]:
        """How the actors' time divides. Empty before their first gradient."""
        seconds = {
            activity: sum(each.status.totals.get(f"{activity}_seconds", 0) for each in self.stages)
            for activity in _LIMITS
        }
        total = sum(seconds.values())
        return {activity: part / total for activity, part in seconds.items()} if total else {}

    @property
    def limit(self) -> str:
        shares = self.time_shares
        return _LIMITS[max(shares, key=shares.__getitem__)]
