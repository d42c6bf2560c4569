"""The top of a run: its plan, its token and its stages."""

import hashlib
import re
import secrets
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import Field

from sc2agent.checkpoints.store import RUN_MARK
from sc2agent.errors import BadInputError
from sc2agent.runs.lineage import SMALL_BYTES, Standing, assess, teacher_of
from sc2agent.runs.lock import Lock
from sc2agent.runs.stage import Stage, StoredSettings
from sc2agent.runs.status import Status
from sc2agent.settings import StageSettings, names_a_stage
from sc2agent.storage import (
    DamagedError,
    Location,
    Record,
    StorageError,
    Versioned,
    open_storage,
    read_record,
    write_record,
)

# A stage's name has no dot, so these can't clash with one.
_PLAN, _TOKEN, _LOCK, _STOP = RUN_MARK, "run.token", "run.lock", "run.stop"
REPORT = "report.html"
REPLACED = "run.replaced"  # Under it, by number, the stages that were trained again, as runs.


class Plan(Versioned):
    """A curriculum with every default filled in."""

    name: str
    stages: tuple[StoredSettings, ...]
    given: dict[str, tuple[str, ...]]  # For each stage, the keys that the user set.
    #: For each stage, the user's values of those keys whose value in `stages` is another.
    asked: dict[str, dict[str, Any]] = Field(default_factory=dict)
    #: The stages that `--redo` named, until the run has succeeded.
    redoing: tuple[str, ...] = ()
    #: The stages whose stored work is of an earlier plan, and where in the run it is being moved.
    outgoing: dict[str, str] = Field(default_factory=dict)

    @property
    def modules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(module for stage in self.stages for module in stage.modules))

    def find_stage(self, name: str) -> StageSettings | None:
        return next((stage for stage in self.stages if stage.name == name), None)


class _StopRequest(Record):
    """It is meant for one holder of the run's lock, or for one party, and not for a later one."""

    epoch: int
    party: str | None


class Run:
    def __init__(self, location: Location) -> None:
        self.storage = open_storage(location)
        self.lock = Lock(self.storage.at(_LOCK))  # Held by whoever may change the plan.

    @property
    def location(self) -> str:
        return self.storage.location

    def stage(self, name: str) -> Stage:
        return Stage(self.storage.at(name), partial(self._planned, name.partition("/")[0]))

    def statuses(self, most_read: float = SMALL_BYTES) -> dict[str, Status]:
        """Each stage's status as it may be shown: `stale` if its score no longer stands."""
        standings = self.standings(self.plan(), most_read)
        return {name: standing.status for name, standing in standings.items()}

    def standings(self, plan: Plan, most_read: float = SMALL_BYTES) -> dict[str, Standing]:
        """The same with the causes. Weights of more than `most_read` bytes go by their size."""
        stages = [(each, self.stage(each.name)) for each in plan.stages]
        return assess(stages, plan.outgoing, most_read)

    def find_plan(self) -> Plan | None:
        return read_record(self.storage, _PLAN, Plan)

    def plan(self) -> Plan:
        plan = self.find_plan()
        if plan is None:
            raise BadInputError(f"There is no run at {self.location}: it has no {_PLAN}.")
        return plan

    def write_plan(self, plan: Plan) -> None:
        self.ensure_token()
        write_record(self.storage, _PLAN, plan)

    def ask_to_stop(self) -> bool:
        """Returns whether there is a launcher to ask."""
        claim = self.lock.latest()
        if claim is None or not claim.is_live():
            return False
        write_record(self.storage, _STOP, _StopRequest(epoch=claim.epoch, party=claim.party))
        return True

    def is_asked_to_stop(self) -> bool:
        with suppress(DamagedError):
            request = read_record(self.storage, _STOP, _StopRequest)
            if request and (claim := self.lock.latest()):
                if request.epoch == claim.epoch or (claim.party and request.party == claim.party):
                    return True
                self.storage.delete(_STOP)
        return False

    def ensure_token(self) -> None:
        token = secrets.token_urlsafe(32).encode()
        is_new = self.storage.create(_TOKEN, token, private=True)
        if not is_new and not re.fullmatch(rb"[\w-]{32,}", self.storage.read(_TOKEN)):
            self.storage.delete(_TOKEN)
            self.storage.create(_TOKEN, token, private=True)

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
        sources = {
            key: self.stage(name).storage.location if names_a_stage(name) else name
            for key, name in stage.sources.items()
        }
        if "teacher" in sources:
            sources["teacher"] = teacher_of(self.stage(stage.name), sources["teacher"])
        return sources

    def _planned(self, name: str) -> StageSettings | None:
        plan = self.find_plan()
        return plan.find_stage(name) if plan else None
