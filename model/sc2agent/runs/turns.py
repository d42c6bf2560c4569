"""What a population's launcher asks of one of its slots, and what the slot's server answers."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field

from sc2agent.checkpoints import Counters, Score
from sc2agent.results import Episode
from sc2agent.storage import Record

#: Pins the checkpoints that a population refers to.
POPULATION = "the population"
#: A slot's checkpoint, under the stage's prefix.
Key = Annotated[str, Field(pattern=r"^slot-\d+/checkpoints/\d+-\d+$")]


class Tally(Record):
    wins: int = 0
    ties: int = 0
    losses: int = 0

    @classmethod
    def of(cls, episodes: Iterable[Episode]) -> Self:
        outcomes = [episode.outcome for episode in episodes]
        return cls(wins=outcomes.count(1), ties=outcomes.count(0), losses=outcomes.count(-1))

    @property
    def games(self) -> int:
        return self.wins + self.ties + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.ties / 2


class Turn(Record):
    """Load a player's weights, train them for some steps, and play matches with the result."""

    number: int  # No two turns of a stage have the same.
    member: int | None  # None if nothing is trained: the turn only plays its matches.
    player: str
    checkpoints: dict[str, Key]  # The weights of every player that this turn names.
    values: dict[str, float] = Field(default_factory=dict)  # Override the stage's hyperparameters.
    first_step: int = 0  # The member's steps so far, which its schedules follow.
    steps: int = 0
    opponents: dict[str, float] = Field(default_factory=dict)  # Shares of the training games.
    unit_bonus: dict[str, float] = Field(default_factory=dict)
    opening: str = ""  # The member's own, if it has one.
    lineage: str = ""  # As in `tasks.Learn`.
    matches: dict[str, int]  # Games by opponent. The first gives the score.
    confirms: bool = False  # Whether the score is the player's confirmed one.

    @property
    def is_playoff(self) -> bool:
        """Whether it is one match between two players, with no bot to give a score."""
        return self.matches.keys() <= self.checkpoints.keys()


class Outcome(Record):
    """The result of a turn."""

    turn: int
    checkpoint: Key  # The weights that played the matches.
    spent: Counters
    score: Score
    tallies: dict[str, Tally]
    behaviour: dict[str, float]
