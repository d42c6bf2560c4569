"""A population's whole state. docs/populations.md describes the fields."""

from typing import NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

from sc2agent.checkpoints import Counters, Score
from sc2agent.runs.turns import Key, Tally, Turn
from sc2agent.settings.population import Role
from sc2agent.storage import Record, Versioned

#: The player whose weights all members begin with.
START = "start"


class Objective(Record):
    role: Role = "win"
    opening: str = ""
    unit_bonus: dict[str, float] = Field(default_factory=dict)
    beat: tuple[str, ...] = ()  # An exploiter's opponents. If empty, the whole roster.


class Player(BaseModel):
    """The frozen weights that one turn ended with."""

    checkpoint: Key | None  # None once it is no longer kept.
    member: int | None = None
    parent: str | None = None
    steps: int = 0  # The steps that its member had trained by then.
    stage_steps: int = 0  # The steps that all members together had trained by then.
    values: dict[str, float] = Field(default_factory=dict)  # The hyperparameters that evolve.
    objective: Objective = Objective()
    score: Score | None = None  # The evaluation by which players are compared.
    confirmed: Score | None = None  # On fresh episodes, played after it became the leader.
    behaviour: dict[str, float] = Field(default_factory=dict)


class Member(BaseModel):
    player: str = START  # The weights that its next turn begins with.
    steps: int = 0
    restarts: int = 0  # How often it has taken weights that it had not trained itself.
    values: dict[str, float]
    objective: Objective = Objective()

    def go_on_from(self, player: str) -> None:
        self.player, self.restarts = player, self.restarts + 1


class Takeover(Record):
    """A tournament that was decided."""

    winner: int
    loser: int
    player: str  # The winner's weights, which the loser took.
    steps: int  # The steps that the loser had trained by then.


class Match(Record):
    player: str
    opponent: str
    tally: Tally


class Estimate(NamedTuple):
    value: float
    error: float  # One standard error.


class Population(Versioned, frozen=False):
    members: list[Member]
    players: dict[str, Player]
    turns: int = 0  # How many have been handed out.
    running: dict[int, Turn] = Field(default_factory=dict)  # By slot.
    counters: Counters = Counters()  # Totals over the finished turns.
    takeovers: list[Takeover] = Field(default_factory=list)
    leader: str | None = None  # The player with the highest score, or the most Nash weight.
    best: str | None = None  # The last leader that was confirmed. The stage hands it on.

    # Only a league uses the fields below.
    matches: list[Match] = Field(default_factory=list)
    hall_of_fame: list[str] = Field(default_factory=list)
    elites: dict[str, str] = Field(default_factory=dict)  # By cell.
    finalists: list[str] = Field(default_factory=list)  # Chosen once the budget is spent.
    playoffs: list[tuple[str, str]] = Field(default_factory=list)  # The pairs that have met.
    ratings: dict[str, Estimate] = Field(default_factory=dict)  # Elo, of bots too.
    nash: dict[str, float] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_a_leader(self) -> Self:
        """A state that was stored without confirmations names only `best`."""
        self.leader = self.leader or self.best
        return self

    @property
    def roster(self) -> list[str]:
        """The players whose weights are kept, and who may be anyone's opponents."""
        kept = [START, *self.hall_of_fame, *self.elites.values(), *self.finalists, *self.nash]
        kept += [member.player for member in self.members]
        kept += filter(None, (self.leader, self.best))
        return [name for name in self.players if name in kept]

    def payoffs(self) -> dict[tuple[str, str], Tally]:
        """All games of each pair, from either side."""
        totals: dict[tuple[str, str], list[int]] = {}
        for match in self.matches:
            counts = [match.tally.wins, match.tally.ties, match.tally.losses]
            for pair, side in [
                ((match.player, match.opponent), 1),
                ((match.opponent, match.player), -1),
            ]:
                so_far = totals.get(pair, [0, 0, 0])
                totals[pair] = [a + b for a, b in zip(so_far, counts[::side], strict=True)]
        return {pair: Tally(wins=w, ties=t, losses=n) for pair, (w, t, n) in totals.items()}
