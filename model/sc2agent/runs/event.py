"""One line of a stage's history."""

from typing import Literal

from sc2agent.storage import Record

EventKind = Literal["start", "progress", "evaluation", "confirmation", "rollback", "end"]


class Event(Record):
    """docs/checkpoints.md lists the values of each kind."""

    kind: EventKind
    time: float  # Unix time.
    steps: int
    values: dict[str, float]
    checkpoint: str | None = None
