"""One stage's prefix in a run."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, RootModel

from sc2agent.checkpoints import Checkpoint, CheckpointStore
from sc2agent.checkpoints.store import SLOT, best_of
from sc2agent.errors import BadInputError
from sc2agent.games.starcraft.versions import game_played
from sc2agent.runs.event import Event
from sc2agent.runs.history import HistoryWriter, read_history
from sc2agent.runs.lock import HeldLock, Lock, epoch_key, latest_epoch
from sc2agent.runs.population import Population
from sc2agent.runs.status import Evaluated, Status, ending_of
from sc2agent.runs.turns import Outcome, Turn
from sc2agent.settings import StageSettings
from sc2agent.storage import (
    DamagedError,
    Record,
    Storage,
    StorageError,
    open_storage,
    read_record,
    write_record,
)
from sc2agent.timer import Backoff

_SETTINGS, _TURN, _OUTCOME = "settings.json", "turn.json", "outcome.json"
_TEACHER = "teacher.json"
_LOCKS = ("lease", "writer")

Model = TypeVar("Model", bound=BaseModel)


def _known_keys(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    return {key: value for key, value in stored.items() if key in StageSettings.model_fields}


#: A stage's settings as any version stored them. Keys that this one doesn't know are skipped.
StoredSettings = Annotated[StageSettings, BeforeValidator(_known_keys)]


class _Teacher(Record):
    sha256: str  # Of the trained teacher's weights' file.


class Stage:
    """The prefix has two locks.

    A launcher holds `lease` for as long as it wants the stage to train. Releasing it is the order
    to stop: the server saves and exits, as it does if the launcher dies or stops renewing.
    The server holds `writer`, and with it the right to write status, history and checkpoints.

    A population's launcher is that stage's writer too. Its slots are prefixes like this one.

    Settings, status and turn only repeat what the plan, the checkpoints and the population hold.
    If one is damaged, it is derived from those.
    """

    def __init__(
        self, storage: Storage, planned: Callable[[], StageSettings | None] = lambda: None
    ) -> None:
        """`planned` reads the stage's settings in the run's plan."""
        self.storage, self._planned = storage, planned
        self.lease = Lock(storage.at("lease"), lambda: self.reported_status().lease)
        self.writer = Lock(storage.at("writer"), self._writers_so_far)
        self.checkpoints = CheckpointStore(storage)
        self._status, self._population = storage.at("status"), storage.at("population")

    def settings(self) -> StageSettings:
        """What the lease's holder has asked the fleet to do."""
        settings = self.launched_settings()
        if settings is None:
            raise BadInputError(f"No stage has been launched at {self.storage.location}.")
        with suppress(ValueError, TypeError, DamagedError):
            unknown = set(json.loads(self.storage.read(_SETTINGS))) - {*StageSettings.model_fields}
            if unknown and self.lease.is_held():  # A fleet must not ignore what it is asked to do.
                raise BadInputError(
                    f"The launcher asks for {', '.join(sorted(unknown))}, which this version of "
                    "SC2 Academy doesn't know. Give the fleet the launcher's version."
                )
        return settings

    def launched_settings(self) -> StageSettings | None:
        """Those of the last launch, if there was one."""
        try:
            stored = read_record(self.storage, _SETTINGS, RootModel[StoredSettings])
        except DamagedError:
            return self._planned()
        return stored.root if stored else None

    def write_settings(self, lease: HeldLock, settings: StageSettings) -> None:
        lease.check()
        write_record(self.storage, _SETTINGS, settings)

    def teacher_sha256(self) -> str | None:
        """Names the weights of the stage's trained teacher, if that was recorded."""
        teacher = _if_sound(self.storage, _TEACHER, _Teacher)
        return teacher.sha256 if teacher else None

    def write_teacher_sha256(self, lease: HeldLock, sha256: str) -> None:
        lease.check()
        write_record(self.storage, _TEACHER, _Teacher(sha256=sha256))

    def slots(self) -> list["Stage"]:
        """The prefixes of a population's slots."""
        names = (name for name in self.storage.names() if name.startswith(SLOT))
        return [Stage(self.storage.at(name), self._planned) for name in names]

    def first_checkpoint(self) -> Checkpoint | None:
        """The oldest that is left. A population's is its first slot's."""
        return CheckpointStore(self.storage.at(f"{SLOT}0")).first() or self.checkpoints.first()

    def reported_status(self) -> Status:
        """The last word of the newest writer, which may have died since."""
        epoch = latest_epoch(self._status)
        return _if_sound(self._status, epoch_key(epoch), Status) or self._rebuilt_status()

    def status(self) -> Status:
        """The reported status, corrected by who is still alive. See also `Run.statuses`."""
        lease = self.lease.latest()
        attended = (lease is not None and lease.is_live()) or self.writer.is_held()
        status = self.reported_status()  # Read last: a writer reports before it lets go.
        has_ended = status.state in ("succeeded", "failed")
        if lease is None or (has_ended and (status.lease == lease.epoch or not attended)):
            return status
        if status.state == "pending" and status.lease == lease.epoch:  # As `move_work` leaves it.
            return status
        if attended:
            return status.revised(state="running", reason="")
        saved = status.counters.model_copy(update={"steps": status.saved_steps})
        return status.ended("interrupted", status.reason).revised(counters=saved)

    def server_port(self) -> int | None:
        """Where the live server listens. A dead one's port may be anyone's by now."""
        claim = self.writer.latest()
        if claim is None or not claim.is_live():
            return None
        status = _if_sound(self._status, epoch_key(claim.epoch), Status)
        return status.port if status else None

    def report(self, writer: HeldLock, status: Status) -> None:
        # An object per epoch, so that a replaced writer can't overwrite its successor's.
        write_record(self._status, epoch_key(writer.epoch), status)

    def population(self) -> Population | None:
        return read_record(self._population, self._population_key(), Population)

    def write_population(self, writer: HeldLock, population: Population) -> None:
        writer.check()
        write_record(self._population, epoch_key(writer.epoch), population)

    def turn(self) -> Turn | None:
        """What this slot is to do, if anything."""
        try:
            return read_record(self.storage, _TURN, Turn)
        except DamagedError:
            stage, _, slot = self.storage.location.rpartition(f"/{SLOT}")
            population = Stage(open_storage(stage)).population()
            return population.running.get(int(slot)) if population else None

    def write_turn(self, lease: HeldLock, turn: Turn | None) -> None:
        lease.check()
        if turn:
            write_record(self.storage, _TURN, turn)
        else:
            self.storage.delete(_TURN)

    def outcome(self) -> Outcome | None:
        """That of the last turn that this slot has finished. If it is damaged, it is redone."""
        return _if_sound(self.storage, _OUTCOME, Outcome)

    def write_outcome(self, writer: HeldLock, outcome: Outcome) -> None:
        writer.check()
        write_record(self.storage, _OUTCOME, outcome)

    def history(self) -> list[Event]:
        return read_history(self.storage)

    def history_writer(self, writer: HeldLock, game: str) -> HistoryWriter:
        def played() -> str:
            stored = self.checkpoints.all() if game != "sim" else []
            versions = [each.manifest.score.game_version for each in stored if each.manifest.score]
            return game_played(game, versions[-1] if versions else None, is_local=True)

        return HistoryWriter(self.storage, writer.epoch, played)

    def keep_log(self, post: str, log: str, *, has_crashed: bool) -> None:
        """A crash's has a name of its own, or a sound successor's would replace it."""
        with suppress(StorageError):
            self.storage.write(f"logs/{post}{'.crash' if has_crashed else ''}.log", log.encode())

    def logs(self) -> dict[str, str]:
        """What its processes have printed, by their posts. A slot's have its name in front."""
        prefixes = ["", *(f"{name}/" for name in self.storage.names() if name.startswith(SLOT))]
        return {
            prefix + name.removesuffix(".log"): self.storage.read(f"{prefix}logs/{name}").decode(
                errors="replace"
            )
            for prefix in prefixes
            for name in self.storage.names(f"{prefix}logs")
            if name.endswith(".log")
        }

    def move_work(self, run: Storage, to: str, lease: HeldLock, writer: HeldLock) -> None:
        """Moves all that the stage holds to the key `to` of its run, and leaves it pending.

        The locks stay, so that epochs go on rising and an old server stays fenced out.
        """
        own = self.storage.location.removeprefix(f"{run.location}/")
        status = self.reported_status()
        if status.state == "running" and not run.names(f"{to}/status"):
            # Its new place has no lease from which a reader could tell that nothing runs.
            self.report(writer, status.ended("interrupted", "it was replaced"))
        keys = []
        for name in self.storage.names():
            within = self.storage.names(name) if name.startswith(SLOT) else ()
            keys += [f"{name}/{each}" for each in within] or [name]
        for key in keys:
            writer.check()
            if key == "status" and self._is_cleared():
                continue
            if key.rpartition("/")[2] not in _LOCKS:
                run.move(f"{own}/{key}", f"{to}/{key}")
        self.report(writer, Status(lease=lease.epoch))

    def _is_cleared(self) -> bool:
        """Whether the status is the one that an earlier `move_work` left."""
        status = _if_sound(self._status, epoch_key(latest_epoch(self._status)), Status)
        return status is not None and status.state == "pending"

    def _writers_so_far(self) -> int:
        epochs = map(latest_epoch, (self._status, self._population))
        return max(*epochs, self.checkpoints.latest_epoch())

    def _rebuilt_status(self) -> Status:
        """What the checkpoints, and a population's state, say of the stage."""
        checkpoints = self.checkpoints.all()
        if not checkpoints:
            return Status()
        newest, best = checkpoints[-1].manifest, best_of(checkpoints)
        last = next((each for each in checkpoints[::-1] if each.manifest.score), None)
        status = Status(
            counters=newest.counters,
            saved_at=newest.created.timestamp(),
            latest=_evaluated(last, confirmed=False),
            best=_evaluated(best, confirmed=bool(best and best.manifest.confirmed)),
            transfer=newest.transfer,
            taught_on=best.manifest.taught_on if best else None,
            turn=newest.turn,
        )
        settings = self.launched_settings() or self._planned()
        judged_steps = status.latest.steps if status.latest else 0
        if settings and settings.members > 1:
            judged_steps = 0
            if state := _if_sound(self._population, self._population_key(), Population):
                judged_steps = 0 if state.running else state.counters.steps
                latest = status.latest and status.latest.model_copy(update={"steps": judged_steps})
                status = status.revised(counters=state.counters, latest=latest)
        elif status.best and not status.best.confirmed and status.taught_on is not None:
            status = status.revised(best=None)  # Only older manifests go without a confirmation.
        ending = settings and status.best and ending_of(settings, judged_steps, status.best.score)
        status = status.revised(saved_steps=status.counters.steps)
        return status.ended(*ending) if ending else status.ended("interrupted", "")

    def _population_key(self) -> str:
        return epoch_key(latest_epoch(self._population))


class StatusWriter:
    """Writes a status at once if it has news, and else ever more seldom, as its storage suits."""

    def __init__(self, stage: Stage, writer: HeldLock) -> None:
        self._stage, self._writer = stage, writer
        self._timer = Backoff(stage.storage.poll_seconds, stage.storage.quiet_seconds)
        self._news: tuple[object, ...] = ()
        self._has_steps = False

    def publish(self, status: Status) -> None:
        """Raises LockLostError if the writer has been replaced."""
        if not self._has_steps and status.steps_per_second:  # The first figures are awaited.
            self._has_steps = True
            self._timer.hurry()
        if self._timer.is_due or status.news != self._news:
            self._writer.check()
            self._stage.report(self._writer, status)
            self._news = status.news
            self._timer.wait_longer()


def _if_sound(storage: Storage, key: str, kind: type[Model]) -> Model | None:
    try:
        return read_record(storage, key, kind)
    except DamagedError:
        return None


def _evaluated(checkpoint: Checkpoint | None, *, confirmed: bool) -> Evaluated | None:
    if checkpoint is None:
        return None
    manifest = checkpoint.manifest
    score = manifest.confirmed if confirmed else manifest.score
    if score is None:
        return None
    steps = manifest.counters.steps
    return Evaluated(checkpoint=checkpoint.name, steps=steps, score=score, confirmed=confirmed)
