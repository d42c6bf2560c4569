"""Running one stage on a fleet, and all of a curriculum's in turn."""

import math
import time
from collections.abc import Collection
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from typing import Protocol

from tenacity import Retrying

from sc2academy.fleets import Fleet, FleetError, WorkerGroup
from sc2academy.launcher.checks import check, check_stages, staffed
from sc2academy.launcher.locks import acquire, leased, retrying_storage
from sc2academy.launcher.revision import Revision, is_finished, outcome, revise
from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.pretrained import is_pretrained
from sc2agent.checkpoints.store import RUN_MARK
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.runs import Assignment, HeldLock, LockBusyError, Plan, Run, Stage, Status
from sc2agent.runs.lineage import lost_weights
from sc2agent.runs.lock import LOCK_SECONDS
from sc2agent.runs.run import REPLACED, Request
from sc2agent.settings import StageSettings, names_a_stage
from sc2agent.storage import StorageError, write_record
from sc2agent.timer import Backoff

STARTING_POLL_SECONDS = 5  # The longest wait for a fleet's first word.


class StoppedError(AcademyError):
    """`sc2academy stop` has asked for it. The stage has saved."""

    exit_code = 143  # As after SIGTERM.

    def __init__(self) -> None:
        super().__init__("Stopped. The same command resumes from here.")


class Listener(Protocol):
    """Follows a run, to show it to someone."""

    def notice(self, message: str) -> None: ...

    def stage_starts(self, settings: StageSettings, status: Status) -> None: ...

    def stage_goes_on(self, status: Status) -> None:
        """Called at every look, the last of which shows the stage's ending."""


def train(
    plan: Plan, run: Run, fleet: Fleet, listener: Listener, redo: Collection[str] = ()
) -> None:
    """Starts or resumes a run, and returns when all its stages have succeeded or one has failed.

    The stages in `redo` start over, with all that descend from them. If that was interrupted, the
    same call resumes.
    """
    check(plan, run, fleet)
    with hold(run):
        revision = adopt(plan, run, fleet, listener, redo)
        with fleet.prepare(revision.to_train, listener.notice):
            for settings in revision.to_train:
                status = run_stage(run, settings, fleet, listener)
                if status.state != "succeeded":
                    if outcome(settings, status) != "failed":
                        return  # By a fault and not at its gate, so there is something to resume.
                    break
        retrying_storage(listener.notice)(lambda: close_redo(run))


def preview(plan: Plan, run: Run, fleet: Fleet, redo: Collection[str] = ()) -> Revision:
    """What `train` would do, or the error that it would give. Writes nothing."""
    plan = _suited_to_storage(plan, run)
    check(plan, run, fleet)
    if (old := run.find_plan()) is None:
        return Revision(plan, [], list(plan.stages))
    revision = revise(run, old, plan, redo)
    starting_over = {*revision.to_replace, *old.outgoing}
    check_stages(revision.plan, run, fleet, revision.to_train, starting_over)
    return revision


def hold(run: Run, party: str | None = None) -> HeldLock:
    """Takes the run for this launcher, or for the party of launchers that it is one of."""
    try:
        held = acquire(run.lock, run.location, party)
        try:
            held.renew()  # In a bucket, overwriting takes a permission of its own. Find out now.
        except StorageError:
            held.release()
            raise
    except StorageError as error:
        if party and not isinstance(error, BadInputError) and "://" in run.location:
            raise  # A pipeline's step sits an outage out.
        raise BadInputError(f"A run can't be kept at {run.location}. {error}") from None
    return held


def run_stage(run: Run, settings: StageSettings, fleet: Fleet, listener: Listener) -> Status:
    """Trains one stage of a run to its end. However this call ends, the fleet saves and stops."""
    stage = run.stage(settings.name)
    retry = retrying_storage(listener.notice)
    before = retry(stage.status)
    if is_finished(settings, before) and not retry(lambda: lost_weights(stage, before)):
        return before
    settings = staffed(settings, fleet)
    with leased(stage, settings, listener.notice) as lease:
        retry(lambda: _record_teacher(run, settings, lease))
        listener.stage_starts(settings, before)
        assignment = Assignment(run.location, settings.name, lease.epoch, settings.modules)
        workers = _workers(assignment, settings, fleet, listener)
        try:
            return _Follower(run, settings, lease, workers, listener).follow()
        except FleetError as error:
            fault = error
            lease.release(fault=str(error))  # So that the server's last metrics tell of it.
        finally:
            lease.release()
            workers.stop()
    return _record_failure(stage, lease.epoch, fault)


def _workers(
    assignment: Assignment, settings: StageSettings, fleet: Fleet, listener: Listener
) -> WorkerGroup:
    if settings.members == 1:
        return fleet.workers(assignment, settings, listener.notice)
    from sc2academy.launcher.population import PopulationWorkers  # Loads SciPy.

    return PopulationWorkers(assignment, settings, fleet, listener.notice)


class _Follower:
    """Supervises often, and reads the run only as often as it is likely to have news."""

    def __init__(
        self,
        run: Run,
        settings: StageSettings,
        lease: HeldLock,
        workers: WorkerGroup,
        listener: Listener,
    ) -> None:
        self._run, self._settings, self._lease = run, settings, lease
        self._workers, self._listener = workers, listener
        self._stage, self._retry = run.stage(settings.name), retrying_storage(listener.notice)
        self._claim = self._retry(run.lock.latest)
        self._timer = Backoff(run.storage.poll_seconds, run.storage.quiet_seconds)
        self._status, self._actors_asked = Status(), settings.actors

    def follow(self) -> Status:
        while not self._retry(self._has_ended):
            time.sleep(self._run.storage.poll_seconds)
        return self._status

    def _has_ended(self) -> bool:
        if self._timer.is_due:
            self._lease.check()
            self._obey(self._run.request_to(self._claim))
            status = self._status = self._stage.reported_status()
            is_ours = status.lease == self._lease.epoch  # Else an earlier launch's last word.
            if is_ours:
                self._listener.stage_goes_on(status)
                if status.state in ("succeeded", "failed"):
                    return True
            is_training = is_ours and status.steps_per_second
            self._timer.wait_longer(at_most=math.inf if is_training else STARTING_POLL_SECONDS)
        if self._workers.supervise(self._status):
            self._timer.hurry()
        return False

    def _obey(self, request: Request) -> None:
        if request.stop:
            raise StoppedError
        name = self._settings.name
        actors = request.actors.get(name, self._actors_asked)
        if actors != self._actors_asked:
            settings = self._settings.model_copy(update={"actors": actors})
            try:
                self._workers.scale(settings)
            except BadInputError as error:
                self._listener.notice(f"{name}: not going to {actors} actors: {error}")
            else:
                self._stage.write_settings(self._lease, settings)
                self._listener.notice(f"{name}: the number of actors is now {actors}")
            self._actors_asked = actors


def _record_failure(stage: Stage, lease: int, fault: FleetError) -> Status:
    """The fleet can't report its own failure, so the launcher stands in for its server."""
    with suppress(LockBusyError, StorageError):
        stage.writer.outwait()
        status = stage.status().ended("failed", str(fault)).revised(lease=lease)
        with stage.writer.acquire() as writer:
            stage.report(writer, status)
        return status
    raise fault


def adopt(
    plan: Plan, run: Run, fleet: Fleet, listener: Listener, redo: Collection[str] = ()
) -> Revision:
    """Makes the plan the run's, as far as it fits what has been done. Needs the run held."""
    retry, old = retrying_storage(listener.notice), run.find_plan()
    plan = _suited_to_storage(plan, run)
    revision = Revision(plan.model_copy(update={"redoing": tuple(redo)}), [], list(plan.stages))
    if old:
        revision = revise(run, old, plan, redo)
        starting_over = {*revision.to_replace, *old.outgoing}
        check_stages(revision.plan, run, fleet, revision.to_train, starting_over)
        if revision.to_replace:
            place = retry(lambda: _keep_plan(run, old, revision.to_replace))
            outgoing = old.outgoing | {name: f"{place}/{name}" for name in revision.to_replace}
            revision.plan = revision.plan.model_copy(update={"outgoing": outgoing})
            revision.changes.append(
                f"Training again: {', '.join(revision.to_replace)}. "
                f"The old work is kept in {run.location}/{place}."
            )
    for change in revision.changes:
        listener.notice(change)
    # This write is the commit: from here on the outgoing stages are pending, wherever they lie.
    # An unchanged plan stays as it is stored, with any keys of other versions.
    is_unchanged = old and revision.plan.model_copy(update={"format": old.format}) == old
    retry(run.ensure_identity if is_unchanged else lambda: run.write_plan(revision.plan))
    if revision.plan.outgoing:
        for name, to in revision.plan.outgoing.items():
            _move_aside(run, name, to, retry)
        revision.plan = revision.plan.model_copy(update={"outgoing": {}})
        retry(lambda: run.write_plan(revision.plan))
    return revision


def close_redo(run: Run) -> None:
    """After this, `--redo` starts over instead of resuming. Needs the run held."""
    if (plan := run.plan()).redoing:
        run.write_plan(plan.model_copy(update={"redoing": ()}))


def _suited_to_storage(plan: Plan, run: Run) -> Plan:
    """In a bucket a checkpoint takes some twenty requests, so by default there are fewer."""
    stages = []
    for stage in plan.stages:
        least = (
            0 if "checkpoint_seconds" in plan.given[stage.name] else 4 * run.storage.quiet_seconds
        )
        seconds = max(stage.checkpoint_seconds, least)
        stages.append(stage.model_copy(update={"checkpoint_seconds": seconds}))
    return plan.model_copy(update={"stages": tuple(stages)})


def _keep_plan(run: Run, old: Plan, names: Collection[str]) -> str:
    """Makes a run of its own for stages that are to be replaced, and returns its key."""
    places = (f"{REPLACED}/{number}" for number in count(1))
    taken = {to.rpartition("/")[0] for to in old.outgoing.values()}
    place = next(p for p in places if p not in taken and set(run.storage.names(p)) <= {RUN_MARK})
    stages = tuple(stage for stage in old.stages if stage.name in names)
    kept = old.model_copy(update={"stages": stages, "redoing": (), "outgoing": {}})
    write_record(run.storage.at(place), RUN_MARK, kept)
    return place


def _move_aside(run: Run, name: str, to: str, retry: Retrying) -> None:
    stage = run.stage(name)
    with ExitStack() as held:
        lease = held.enter_context(retry(lambda: acquire(stage.lease, run.location)))
        # The servers of a launcher that was killed may still be saving.
        writer, *_ = (
            held.enter_context(retry(partial(each.writer.acquire, wait=2 * LOCK_SECONDS)))
            for each in (stage, *retry(stage.slots))
        )
        retry(lambda: stage.move_work(run.storage, to, lease, writer))


def _record_teacher(run: Run, settings: StageSettings, lease: HeldLock) -> None:
    """A server records its parent's checksum. This does as much for a trained teacher."""
    stage = run.stage(settings.name)
    if "teacher" not in settings.sources or (stage.teacher_sha256() and stage.first_checkpoint()):
        return
    source = settings.sources["teacher"]
    teacher = open_checkpoint(
        run.stage(source).storage.location if names_a_stage(source) else source
    )
    if not is_pretrained(source):
        with suppress(StorageError):  # Another's run may be read-only.
            teacher.pin(stage.storage.location)
    assert teacher.sha256, "Its weights have just been verified."
    stage.write_teacher_sha256(lease, teacher.sha256)
