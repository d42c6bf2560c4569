"""The top of a run: its plan, its stages, and what users ask of its launcher."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import platformdirs
from pydantic import Field

from sc2agent.checkpoints.store import RUN_MARK
from sc2agent.errors import BadInputError
from sc2agent.runs.lineage import SMALL_BYTES, Standing, assess, teacher_of
from sc2agent.runs.lock import Claim, Lock
from sc2agent.runs.stage import Stage, StoredSettings
from sc2agent.runs.status import Status
from sc2agent.settings import StageSettings, names_a_stage
from sc2agent.storage import (
    DamagedError,
    Location,
    MissingError,
    Record,
    Storage,
    StorageError,
    Versioned,
    open_storage,
    read_record,
    write_record,
)

# A stage's name has no dot, so these can't clash with one.
_PLAN, _IDENTITY, _LOCK, _REQUEST = RUN_MARK, "run.id", "run.lock", "run.request"
_TOKEN = "run.token"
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


class Request(Record):
    """What `stop` and `scale` ask of one holder of the run's lock, and not of a later one."""

    epoch: int = 0
    party: str | None = None
    stop: bool = False
    actors: dict[str, int] = Field(default_factory=dict)  # By stage.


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
        self.ensure_identity()
        write_record(self.storage, _PLAN, plan)

    def ask(self, *, stop: bool = False, actors: Mapping[str, int] | None = None) -> bool:
        """Returns whether there is a launcher to ask."""
        claim = self.lock.latest()
        if claim is None or not claim.is_live():
            return False
        so_far = self.request_to(claim)
        request = Request(
            epoch=claim.epoch,
            party=claim.party,
            stop=stop or so_far.stop,
            actors={**so_far.actors, **(actors or {})},
        )
        write_record(self.storage, _REQUEST, request)
        return True

    def request_to(self, claim: Claim | None) -> Request:
        with suppress(DamagedError):
            if claim and (request := read_record(self.storage, _REQUEST, Request)):
                is_for_party = claim.party and request.party == claim.party
                if request.epoch == claim.epoch or is_for_party:
                    return request
        return Request()

    def token(self) -> str:
        """What an actor on this machine shows a server on it. Pods have a Secret instead."""
        place = self._private_place()
        with suppress(MissingError):
            if re.fullmatch(rb"[\w-]{32,}", token := place.read(_TOKEN)):
                return token.decode()
            place.delete(_TOKEN)
        place.create(_TOKEN, secrets.token_urlsafe(32).encode(), private=True)
        return place.read(_TOKEN).decode()

    def identity(self) -> str | None:
        """Tells this run from another that has lain at its location. None if it can't be read."""
        with suppress(StorageError):
            return self._stored_identity()
        return None

    def ensure_identity(self) -> None:
        """Also takes out of a bucket the token that format 1 kept there."""
        self.storage.create(_IDENTITY, (self._stored_identity() or secrets.token_hex(8)).encode())
        if self._private_place() is not self.storage:
            self.storage.delete(_TOKEN)

    def sources_of(self, stage: StageSettings) -> dict[str, str]:
        """`stage.sources`, each as an AGENT."""
        sources = {
            key: self.stage(name).storage.location if names_a_stage(name) else name
            for key, name in stage.sources.items()
        }
        if "teacher" in sources:
            sources["teacher"] = teacher_of(self.stage(stage.name), sources["teacher"])
        return sources

    def _stored_identity(self) -> str | None:
        with suppress(MissingError, DamagedError):
            return self.storage.read(_IDENTITY).decode(errors="replace")
        with suppress(MissingError, DamagedError):  # In format 1, a run went by its token.
            return hashlib.sha256(self.storage.read(_TOKEN)).hexdigest()[:16]
        return None

    def _private_place(self) -> Storage:
        """A file can be closed to others, but an object in a bucket can't."""
        if "://" not in self.location:
            return self.storage
        own = hashlib.sha256(self.location.encode()).hexdigest()[:16]
        return open_storage(platformdirs.user_state_path("sc2academy") / own)

    def _planned(self, name: str) -> StageSettings | None:
        plan = self.find_plan()
        return plan.find_stage(name) if plan else None
