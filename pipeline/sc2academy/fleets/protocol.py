"""What a launcher needs from a fleet.

A fleet only starts processes and keeps them alive. All else, the order to stop included, goes
through the run, so every fleet runs the same two programs with `Assignment.arguments()`:
`python -m sc2agent.server` once, and `python -m sc2agent.actor --index=N` for each actor.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from sc2agent.errors import AcademyError, BadInputError
from sc2agent.runs import Assignment, Run, Status
from sc2agent.settings import StageSettings

#: Tells the user something, in a sentence.
Notify = Callable[[str], None]


class FleetError(AcademyError):
    """A fault that restarting won't mend."""


def check_importable(stage: StageSettings) -> None:
    """For a fleet whose actors are other processes."""
    if "__main__" in stage.modules:
        raise BadInputError(
            "its actors are other processes, which can't see what this script or notebook defines. "
            "Move that into a module of its own, or use the inline fleet."
        )


class WorkerGroup(Protocol):
    """One stage's server and actors."""

    def supervise(self, status: Status) -> bool:
        """Starts whatever is not running. Is called often, so must not block. Raises FleetError.

        Returns whether a process has come or gone, in which case the run may have news.
        """

    def scale(self, settings: StageSettings) -> None:
        """Goes to `settings.actors`, with the same server. Raises BadInputError if it can't."""

    def stop(self) -> None:
        """Called once the lease is released. Lets the server save, and leaves nothing running."""


class Fleet(Protocol):
    def default_actors(self, stage: StageSettings) -> int:
        """The actors of a stage that names no number."""

    def default_slots(self, stage: StageSettings) -> int:
        """How many of a population's members can train at once."""

    def check(self, run: Run, stages: Sequence[StageSettings]) -> None:
        """Raises BadInputError if a stage can't run here. Called before anything is written."""

    def prepare(
        self, stages: Sequence[StageSettings], notify: Notify
    ) -> AbstractContextManager[None]:
        """Does once what each process would otherwise do for itself, for workers in the block."""

    def workers(
        self, assignment: Assignment, settings: StageSettings, notify: Notify
    ) -> WorkerGroup:
        """Nothing runs until the group is supervised."""
