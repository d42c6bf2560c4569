"""The settings that only the parameter server needs."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from sc2sim.reading.values import Count, Frozen, one_of

Optimizer = Literal["adam", "rmsprop"]
Curve = Literal["linear", "cosine"]


class OptimizerSpec(Frozen):
    """How the server turns a gradient into new weights."""

    optimizer: Annotated[Optimizer, one_of(get_args(Optimizer), "optimizer")] = "adam"
    """`adam` or `rmsprop`. All actors share its statistics."""
    beta1: float = Field(0.9, ge=0, lt=1)
    """The decay of Adam's mean gradient."""
    beta2: float = Field(0.99, ge=0, lt=1)
    """The decay of the mean squared gradient, in both optimisers."""
    optimizer_epsilon: float = Field(1e-7, ge=1e-12, le=1)
    """Added to the root of the mean squared gradient before dividing by it."""
    clip_norm: float | None = Field(1.0, gt=0)
    """A gradient with a larger global norm is scaled down to this. `null` never clips."""
    max_staleness: Count | None = Field(None, ge=0)
    """A gradient more updates old than this is dropped. `null` allows 10 per live actor."""
    full_step_staleness: Count | None = Field(8, ge=1)
    """A gradient `n` times as old as this moves the weights `1/n` as far. `null` never damps."""
    full_step_inputs: Count | None = Field(None, ge=1)
    """A dense layer with `n` times as many inputs as this takes `1/n` of each step. `null` never
    damps."""


class ScheduleSpec(Frozen):
    """How the hyperparameters differ over the stage's budget, and from actor to actor."""

    schedule: Annotated[Curve, one_of(get_args(Curve), "schedule")] = "linear"
    """The shape of every decay: `linear` or `cosine`."""
    learning_rate_decay: float = Field(0.9, ge=0, le=1)
    """The share of each learning rate that is gone when the budget is spent."""
    entropy_decay: float = Field(0.0, ge=0, le=1)
    """The share of `entropy` that is gone when the budget is spent."""
    target_balance_decay: float = Field(0.0, ge=0, le=1)
    """The share of `target_balance` that is gone when the budget is spent."""
    anchor_decay: float = Field(0.0, ge=0, le=1)
    """The share of `anchor_weight` that is gone when the budget is spent."""
    epsilon_decay: float = Field(0.0, ge=0, le=1)
    """The share of `epsilon` that is gone when the budget is spent."""
    epsilon_spread: float = Field(10.0, ge=1)
    """The first actor's `epsilon` over the last one's. Those between are spaced geometrically."""
    warmup_updates: Count = Field(0, ge=0)
    """The learning rate rises from 0 over this many first updates."""
    value_warmup: float = Field(0.0, ge=0, le=1)
    """The first share of the budget, in which only the critic learns."""
    imitation_share: float = Field(0.5, gt=0, le=1)
    """The first share of the budget, which has the teacher."""
    imitation_fade: float = Field(0.5, ge=0, le=1)
    """The last share of those steps, over which `imitation` falls to 0 and RL takes over."""
    imitation_learning_rate: float = Field(3e-3, ge=0, le=1)
    """The step size while `imitation` is 1. It gives way to `learning_rate` as that falls."""
    ladder_games: Count = Field(64, ge=1, le=10_000)
    """How many of the latest training games decide on a step up the `ladder`."""
    ladder_win_rate: float = Field(0.8, ge=0, le=1)
    """The share of them that must have been won."""


class EvaluationSpec(Frozen):
    """How a stage is judged, and what happens when it gets worse."""

    target: float | None = None
    """The stage ends early once the best's confirmed score reaches this."""
    require: float | None = None
    """The run fails if the best's confirmed score stays below this."""
    eval_every: Count | None = Field(None, ge=1)
    """Agent steps between evaluations. `null` is a tenth of `steps`."""
    eval_episodes: Count = Field(64, ge=1, le=10_000)
    """The episodes of one evaluation."""
    rollback: bool = True
    """Whether training returns to the best checkpoint after a collapse."""
    rollback_drop: float = Field(0.5, gt=0, le=1)
    """The share of the best score that an evaluation must lose to count as collapsed."""
    rollback_patience: Count = Field(2, ge=1)
    """The collapsed evaluations in a row that bring a rollback."""
    rollback_slowdown: float = Field(0.5, gt=0, le=1)
    """Each rollback multiplies the learning rate by this."""


class SavingSpec(Frozen):
    """When checkpoints are written, and how many stay."""

    checkpoint_seconds: float = Field(30.0, ge=0.1, le=86_400)
    """The time between checkpoints, and so the most training that a crash can lose. In a
    bucket the default is at least 120."""
    keep_checkpoints: Count = Field(3, ge=1, le=10_000)
    """How many of the newest checkpoints stay, besides the first, the best and the pinned."""
