"""A stage's metrics, each of which is read off its settings and its status.

A server in a pod exports them from memory, and a launcher from the run, so both say the same.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from sc2agent.checkpoints import Score
from sc2agent.runs import Evaluated, State, Status
from sc2agent.runs.status import LAUNCHER_STOPPED
from sc2agent.settings import StageSettings

#: A number, numbers by the values of the metric's own label, or None while nothing is known.
Reading = float | Mapping[str, float] | None
#: The parts of an action whose entropy is reported on its own.
HEADS = ("function", "screen", "minimap", "screen2", "arguments")


@dataclass(frozen=True)
class StageMetric:
    name: str  # Without the common prefix.
    help: str
    read: Callable[[Status, StageSettings], Reading]
    label: str | None = None

    @property
    def kind(self) -> Literal["counter", "gauge"]:
        return "counter" if self.name.endswith("_total") else "gauge"


def progress_of(status: Status, stage: StageSettings) -> float:
    return 1.0 if status.state == "succeeded" else min(status.counters.steps / stage.steps, 1.0)


def _mean(evaluated: Evaluated | None) -> float | None:
    return evaluated.score.mean if evaluated else None


def _error(evaluated: Evaluated | None) -> float | None:
    return evaluated.score.error if evaluated else None


def _recent(name: str) -> Callable[[Status, StageSettings], Reading]:
    return lambda status, _: status.recent.get(name)


def _known(readings: Mapping[str, float | None]) -> dict[str, float]:
    return {part: value for part, value in readings.items() if value is not None}


def _named(figures: Mapping[str, float], suffix: str) -> dict[str, float]:
    return {name.removesuffix(suffix): figures[name] for name in figures if name.endswith(suffix)}


def _losses(status: Status, _: StageSettings) -> Reading:
    losses = _named(status.recent, "_loss")
    losses.pop("entropy", None)  # It has a metric of its own.
    return losses


def _scores(status: Status) -> dict[str, Score]:
    evaluated = {"evaluation": status.latest, "best": status.best}
    return {source: each.score for source, each in evaluated.items() if each}


def _win_rates(status: Status, _: StageSettings) -> Reading:
    rates = {source: score.win_rate for source, score in _scores(status).items()}
    return _known({"training": status.recent.get("win_rate"), **rates})


def _win_rate_errors(status: Status, _: StageSettings) -> Reading:
    return _known({source: score.win_rate_error for source, score in _scores(status).items()})


def _head_entropies(status: Status, _: StageSettings) -> Reading:
    return _known({head: status.recent.get(f"entropy_{head}") for head in HEADS})


def _dropped(status: Status, _: StageSettings) -> Reading:
    counters = status.counters
    return {"stale": counters.stale_gradients, "non_finite": counters.non_finite_gradients}


_CURRICULUM = (
    StageMetric(
        "stage_state",
        "1 for the state that the stage is in, 0 for the others.",
        lambda status, _: {state: status.state == state for state in get_args(State)},
        label="state",
    ),
    StageMetric(
        "stage_stopped",
        "1 if the stage was interrupted on purpose.",
        lambda status, _: status.reason == LAUNCHER_STOPPED,
    ),
    StageMetric("stage_progress_ratio", "The share of the stage that is done.", progress_of),
    StageMetric("budget_steps", "The stage's budget of agent steps.", lambda _, stage: stage.steps),
    StageMetric("steps_total", "Agent steps played.", lambda status, _: status.counters.steps),
    StageMetric(
        "episodes_total", "Training episodes finished.", lambda status, _: status.counters.episodes
    ),
)

_SCORES = (
    StageMetric(
        "training_score",
        "Mean raw score of recent training episodes.",
        lambda status, _: status.training_score,
    ),
    StageMetric(
        "training_score_error", "The standard error of the training score.", _recent("score_error")
    ),
    StageMetric(
        "evaluation_score",
        "Mean raw score of the latest evaluation.",
        lambda status, _: _mean(status.latest),
    ),
    StageMetric(
        "evaluation_score_error",
        "The standard error of the latest evaluation's score.",
        lambda status, _: _error(status.latest),
    ),
    StageMetric(
        "best_score",
        "Mean raw score of the best checkpoint.",
        lambda status, _: _mean(status.best),
    ),
    StageMetric(
        "best_score_error",
        "The standard error of the best checkpoint's score.",
        lambda status, _: _error(status.best),
    ),
    StageMetric(
        "best_score_confirmed",
        "1 if the best checkpoint's score is from episodes that did not choose it.",
        lambda status, _: status.best.confirmed if status.best else None,
    ),
    StageMetric("target_score", "The score that ends the stage.", lambda _, stage: stage.target),
    StageMetric("win_ratio", "The share of two-player games won.", _win_rates, label="source"),
    StageMetric(
        "win_ratio_error",
        "The standard error of the share of games won.",
        _win_rate_errors,
        label="source",
    ),
)

_LEARNING = (
    StageMetric("loss", "Recent mean of each term of the loss.", _losses, label="term"),
    StageMetric("entropy", "Recent mean entropy of an action, in nats.", _recent("entropy_loss")),
    StageMetric(
        "head_entropy",
        "Recent mean entropy of one head, in nats, over the steps that used it.",
        _head_entropies,
        label="head",
    ),
    StageMetric(
        "approx_kl",
        "Recent approximate KL divergence between the behaviour policy and the present one.",
        _recent("approx_kl"),
    ),
    StageMetric(
        "clip_fraction",
        "Recent share of steps whose probability ratio PPO clipped.",
        _recent("clip_fraction"),
    ),
    StageMetric(
        "explained_variance",
        "Recent share of the returns' variance that the critic explains.",
        _recent("explained_variance"),
    ),
    StageMetric(
        "gradient_norm",
        "Recent mean global norm of a gradient, before clipping.",
        _recent("gradient_norm"),
    ),
    StageMetric(
        "critic_gradient_norm",
        "Recent mean norm of the critic's gradient, before clipping.",
        _recent("critic_gradient_norm"),
    ),
    StageMetric(
        "learning_rate", "The optimiser's step size, as scheduled.", _recent("learning_rate")
    ),
    StageMetric(
        "evaluating", "1 while an evaluation is under way.", lambda status, _: status.evaluating
    ),
    StageMetric(
        "collapsed_evaluations",
        "How many of the latest evaluations in a row were far below the best.",
        lambda status, _: status.collapses_in_a_row,
    ),
    StageMetric(
        "rollbacks_total",
        "Returns to the best checkpoint after a collapse.",
        lambda status, _: status.counters.rollbacks,
    ),
)

_FLEET = (
    StageMetric("live_actors", "Actors connected to the server.", lambda status, _: status.actors),
    StageMetric("wanted_actors", "Actors asked for.", lambda status, _: status.actors_wanted),
    StageMetric("updates_total", "Gradients applied.", lambda status, _: status.counters.updates),
    StageMetric("dropped_gradients_total", "Gradients not applied.", _dropped, label="reason"),
    StageMetric(
        "staleness_updates",
        "Recent mean of the updates applied while a gradient was being made.",
        _recent("staleness"),
    ),
    StageMetric(
        "fleet_seconds_total",
        "The time of all actors together, by what they spent it on.",
        lambda status, _: _named(status.totals, "_seconds"),
        label="activity",
    ),
    StageMetric(
        "transferred_bytes_total",
        "Weights that the server sent, and gradients that it received.",
        lambda status, _: _named(status.totals, "_bytes"),
        label="direction",
    ),
    StageMetric(
        "game_restarts_total",
        "Games that broke and were started again.",
        lambda status, _: status.counters.game_restarts,
    ),
)

_STORAGE = (
    StageMetric(
        "checkpoint_timestamp_seconds",
        "When the newest checkpoint was written. Its age is time() minus this.",
        lambda status, _: status.saved_at,
    ),
    StageMetric(
        "checkpoint_interval_seconds",
        "The time between checkpoints that the stage asks for.",
        lambda _, stage: stage.checkpoint_seconds,
    ),
    StageMetric(
        "unsaved_steps",
        "Agent steps since the newest checkpoint, which a crash would lose.",
        lambda status, _: max(status.counters.steps - status.saved_steps, 0),
    ),
    StageMetric(
        "checkpoint_failures_total",
        "Outages in which the server could not write a checkpoint, or reach the run at all.",
        lambda status, _: status.storage_failures,
    ),
)

STAGE_METRICS = (*_CURRICULUM, *_SCORES, *_LEARNING, *_FLEET, *_STORAGE)
