"""What a stage's server tells the world."""

from typing import Any, Literal, NamedTuple, Self

from pydantic import Field

from sc2agent.checkpoints import Counters, Score, Transfer, TurnMark
from sc2agent.settings import StageSettings
from sc2agent.storage import Record

STATUS_SECONDS = 1.0  # An object store takes about one write a second to one object.
#: Two reasons for which a stage is interrupted: on purpose, and because its lease ran out.
LAUNCHER_STOPPED, LAUNCHER_LOST = "its launcher stopped", "its launcher was lost"
State = Literal["pending", "running", "interrupted", "succeeded", "failed", "stale"]


class Evaluated(Record):
    """A checkpoint and its evaluation."""

    checkpoint: str  # Its name among the stage's checkpoints.
    steps: int
    score: Score
    confirmed: bool = False  # Whether `score` is from episodes that did not choose the checkpoint.

    def opponent(self, stage: StageSettings) -> str | None:
        """Whom the score is against, on a two-player map. Older scores don't record it."""
        return None if self.score.win_rate is None else self.score.opponent or stage.opponent


class Status(Record):
    state: State = "pending"
    reason: str = ""  # Why the stage ended, or is stale.
    lease: int = 0  # The epoch of the lease under which this was written.
    port: int | None = None  # Where the server listens.
    counters: Counters = Counters()
    saved_steps: int = 0  # The steps that a restart would go on from.
    saved_at: float | None = None  # Unix time.
    storage_failures: int = 0
    actors: int = 0
    actors_wanted: int | None = None
    steps_per_second: float = 0.0
    training_score: float | None = None  # The mean of recent training episodes.
    recent: dict[str, float] = Field(default_factory=dict)  # The last progress event's values.
    totals: dict[str, float] = Field(default_factory=dict)  # Actors' seconds, and bytes moved.
    evaluating: bool = False
    collapses_in_a_row: int = 0
    latest: Evaluated | None = None
    best: Evaluated | None = None
    transfer: Transfer | None = None
    taught_on: tuple[str, ...] | None = None  # As in the best checkpoint's manifest.
    turn: TurnMark | None = None  # Of a population's slot.

    @property
    def game_version(self) -> str | None:
        """That of the game behind pysc2, once an evaluation has told it."""
        evaluated = self.latest or self.best
        return evaluated.score.game_version if evaluated else None

    @property
    def news(self) -> tuple[object, ...]:
        """What readers wait for. A change in it is written at once, and others now and then."""
        fleet = self.state, self.port, self.actors, self.actors_wanted
        return *fleet, self.saved_at, self.latest, self.best, self.turn, self.evaluating

    def training_opponent(self, stage: StageSettings) -> str | None:
        """Whom the training score is against, on a two-player map."""
        if stage.map_info.players == 1:
            return None
        if stage.ladder:
            return stage.ladder[min(self.counters.promotions, len(stage.ladder) - 1)]
        return "league" if stage.league else stage.opponent

    def revised(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def resumed(self, lease: int, actors_wanted: int | None) -> Self:
        """Until a new writer has figures of its own, the last one's are the best there are."""
        return self.revised(state="running", reason="", lease=lease, actors_wanted=actors_wanted)

    def ended(self, state: State, reason: str) -> Self:
        idle = {"port": None, "actors": 0, "steps_per_second": 0.0, "evaluating": False}
        return self.revised(state=state, reason=reason, **idle)


class Ending(NamedTuple):
    state: State
    reason: str


def ending_of(stage: StageSettings, evaluated_steps: int, best: Score | None) -> Ending | None:
    """The gates. None while the stage has more to do, given its last evaluation's steps."""
    if best is None:
        return None
    if stage.target is not None and best.mean >= stage.target:
        return Ending("succeeded", f"reached its target of {stage.target:g}")
    if evaluated_steps < stage.steps:
        return None
    if stage.require is not None and best.mean < stage.require:
        shortfall = f"its best score, {best.mean:.4g}, is below the required {stage.require:g}"
        return Ending("failed", shortfall)
    return Ending("succeeded", "spent its budget")
