"""What a parameter server asks of an actor. Imports without TensorFlow."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from sc2agent.checkpoints import Vector
from sc2agent.results import Evaluation, Update
from sc2agent.settings import Hyperparameters


class Phase(StrEnum):
    IMITATION = "imitation"  # A teacher outweighs the reward.
    WARMUP = "warmup"  # The critic learns, and the policy stays as it is.
    RL = "rl"


@dataclass(frozen=True)
class InitWeights:
    """Asks for fresh weights, as a `Vector`. A server has no network to make them with."""


@dataclass(frozen=True)
class Learn:
    """Asks for one gradient at these weights, as an `Update`."""

    weights: Vector
    hyperparameters: Hyperparameters
    phase: Phase = Phase.RL
    #: Changes when the weights are replaced, as by a rollback. Earlier play is then of no use.
    generation: int = 0
    opponent: str = ""  # Of the episodes that begin from now on: a bot's level, or an AGENT.
    anchor: str = ""  # The location of the checkpoint that `anchor_weight` holds the policy to.
    unit_bonus: Mapping[str, float] = field(default_factory=dict)
    opening: str = ""  # The one that a league's member is taught, and is paid to keep to.
    #: In a league, whose weights these are. No game goes on under another lineage than its own.
    lineage: str = ""


@dataclass(frozen=True)
class Evaluate:
    """Asks for the scores of a checkpoint's weights, as an `Evaluation`."""

    weights: Vector
    episodes: int
    seed: int
    opponent: str = ""  # If not the stage's own.
    functions: frozenset[int] | None = None  # The only ones that those weights may call.


Task = InitWeights | Learn | Evaluate
Result = Vector | Update | Evaluation


class Session(Protocol):
    """An actor's stay with a parameter server, over gRPC or in the server's own process."""

    def next_task(self) -> Task | None:
        """Waits for a task. None means that there will be no more."""

    def submit(self, result: Result) -> None:
        """Answers the latest task."""
