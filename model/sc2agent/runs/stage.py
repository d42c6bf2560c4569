"""One stage's prefix in a run."""

from contextlib import suppress

from sc2agent.checkpoints import Shelf
from sc2agent.errors import BadInputError
from sc2agent.games.starcraft.versions import game_played
from sc2agent.runs.event import Event
from sc2agent.runs.history import HistoryWriter, read_history
from sc2agent.runs.lock import HeldLock, Lock, epoch_key, latest_epoch
from sc2agent.runs.population import Population
from sc2agent.runs.status import Status
from sc2agent.runs.turns import Outcome, Turn
from sc2agent.settings import StageSettings
from sc2agent.storage import Storage, StorageError, read_record, write_record

_SETTINGS, _TURN, _OUTCOME = "settings.json", "turn.json", "outcome.json"


class Stage:
    """The prefix has two locks.

    A launcher holds `lease` for as long as it wants the stage to train. Releasing it is the order
    to stop: the server saves and exits, as it does if the launcher dies or stops renewing.
    The server holds `writer`, and with it the right to write status, history and checkpoints.

    A population's launcher is that stage's writer too. Its slots are prefixes like this one.
    """

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.lease = Lock(storage.at("lease"))
        self.writer = Lock(storage.at("writer"))
        self.checkpoints = Shelf(storage)
        self._status, self._population = storage.at("status"), storage.at("population")

    def settings(self) -> StageSettings:
        """What the lease's holder has asked the fleet to do."""
        settings = read_record(self.storage, _SETTINGS, StageSettings)
        if settings is None:
            raise BadInputError(f"No stage has been launched at {self.storage.location}.")
        return settings

    def write_settings(self, lease: HeldLock, settings: StageSettings) -> None:
        lease.check()
        write_record(self.storage, _SETTINGS, settings)

    def reported_status(self) -> Status:
        """The last word of the newest writer, which may have died since."""
        epoch = latest_epoch(self._status)
        return read_record(self._status, epoch_key(epoch), Status) or Status()

    def status(self) -> Status:
        """The reported status, corrected by who is still alive."""
        lease = self.lease.latest()
        attended = (lease is not None and lease.is_live()) or self.writer.is_held()
        status = self.reported_status()  # Read last: a writer reports before it lets go.
        has_ended = status.state in ("succeeded", "failed")
        if lease is None or (has_ended and (status.lease == lease.epoch or not attended)):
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
        status = read_record(self._status, epoch_key(claim.epoch), Status)
        return status.port if status else None

    def report(self, writer: HeldLock, status: Status) -> None:
        # An object per epoch, so that a replaced writer can't overwrite its successor's.
        write_record(self._status, epoch_key(writer.epoch), status)

    def population(self) -> Population | None:
        return read_record(self._population, epoch_key(latest_epoch(self._population)), Population)

    def write_population(self, writer: HeldLock, population: Population) -> None:
        writer.check()
        write_record(self._population, epoch_key(writer.epoch), population)

    def turn(self) -> Turn | None:
        """What this slot is to do, if anything."""
        return read_record(self.storage, _TURN, Turn)

    def write_turn(self, lease: HeldLock, turn: Turn | None) -> None:
        lease.check()
        if turn:
            write_record(self.storage, _TURN, turn)
        else:
            self.storage.delete(_TURN)

    def outcome(self) -> Outcome | None:
        """That of the last turn that this slot has finished."""
        return read_record(self.storage, _OUTCOME, Outcome)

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
