"""The top of a run: its plan, its token and its stages."""

import hashlib
import secrets

from sc2agent.checkpoints.shelf import RUN_MARK
from sc2agent.errors import BadInputError
from sc2agent.runs.lock import Lock
from sc2agent.runs.stage import Stage
from sc2agent.settings import StageSettings, names_a_stage
from sc2agent.storage import (
    DamagedError,
    Location,
    StorageError,
    Versioned,
    open_storage,
    read_record,
    write_record,
)

# A stage's name has no dot, so these can't clash with one.
_PLAN, _TOKEN, _LOCK = RUN_MARK, "run.token", "run.lock"
REPORT = "report.html"


class Plan(Versioned):
    """A curriculum with every default filled in."""

    name: str
    stages: tuple[StageSettings, ...]
    given: dict[str, tuple[str, ...]]  # For each stage, the keys that the user set.


class Run:
    def __init__(self, location: Location) -> None:
        self.storage = open_storage(location)
        self.lock = Lock(self.storage.at(_LOCK))  # Held by whoever may change the plan.

    @property
    def location(self) -> str:
        return self.storage.location

    def stage(self, name: str) -> Stage:
        return Stage(self.storage.at(name))

    def find_plan(self) -> Plan | None:
        return read_record(self.storage, _PLAN, Plan)

    def plan(self) -> Plan:
        plan = self.find_plan()
        if plan is None:
            raise BadInputError(f"There is no run at {self.location}: it has no {_PLAN}.")
        return plan

    def write_plan(self, plan: Plan) -> None:
        self.storage.create(_TOKEN, secrets.token_urlsafe(32).encode(), private=True)
        write_record(self.storage, _PLAN, plan)

    def token(self) -> str:
        """The secret that an actor shows the server. Whoever can read it may train."""
        return self.storage.read(_TOKEN).decode()

    def identity(self) -> str | None:
        """Tells this run from another that has lain at its location. None if it can't be read."""
        try:
            return hashlib.sha256(self.storage.read(_TOKEN)).hexdigest()[:16]
        except (StorageError, DamagedError):
            return None

    def sources_of(self, stage: StageSettings) -> dict[str, str]:
        """`stage.sources`, each as an AGENT."""
        return {
            key: self.stage(name).storage.location if names_a_stage(name) else name
            for key, name in stage.sources.items()
        }
