"""One life of a stage's server, from taking the lock to giving it back."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from sc2agent.checkpoints.store import SLOT
from sc2agent.errors import AcademyError
from sc2agent.metrics.endpoint import serving
from sc2agent.metrics.run import PopulationReader, RunCollector, read_curriculum
from sc2agent.retry import retrying
from sc2agent.runs import Assignment, Ending, HeldLock, LockBusyError, LockLostError
from sc2agent.runs.lock import Claim
from sc2agent.runs.status import LAUNCHER_LOST, LAUNCHER_STOPPED
from sc2agent.server.credentials import Credentials
from sc2agent.server.population import SlotController
from sc2agent.server.service import Service
from sc2agent.server.sessions import TaskQueue
from sc2agent.server.stage import StageController
from sc2agent.storage import StorageError
from sc2agent.timeouts import scaled
from sc2agent.timer import Backoff

TICK_SECONDS = 0.05
OUTAGE_SECONDS = scaled(30)  # For which storage may fail before the server gives up.
FAREWELL_SECONDS = 1.0

log = logging.getLogger(__name__)


#: Lets actors reach a queue for the length of a block. Gives the port, if they need one.
Transport = Callable[[TaskQueue], AbstractContextManager[int | None]]


@contextmanager
def listening(queue: TaskQueue, credentials: Credentials, host: str, port: int) -> Iterator[int]:
    server, port = Service(queue, credentials).listen(host, port)
    log.info("Listening on %s:%d.", host, port)
    try:
        yield port
    finally:
        server.stop(FAREWELL_SECONDS).wait()


def serve(
    assignment: Assignment, transport: Transport, metrics_port: int | None, stop: threading.Event
) -> None:
    """Trains the stage until it ends, its lease does, or `stop` is set. Saves in each case."""
    retry = retrying(StorageError, OUTAGE_SECONDS, log.warning)
    retry(assignment.stage.settings)  # A mistyped location must not get a lock.
    metrics = RunCollector(assignment.run)
    with serving(metrics, metrics_port):  # Outlasts the lock: no successor waits for a scrape.
        while retry(assignment.is_wanted) and not stop.is_set():
            try:
                writer = retry(lambda: assignment.stage.writer.acquire(wait=1))
            except LockBusyError as error:
                log.info("Waiting: %s", error)
            else:
                with writer:
                    server = _Server(assignment, writer, stop)
                    if metrics_port is not None:
                        server.inform(metrics)
                    return server.run(transport)
        return log.info("Nothing to do: no launcher holds the stage's lease.")


class _Server:
    def __init__(self, assignment: Assignment, writer: HeldLock, stop: threading.Event) -> None:
        self._assignment, self._stop = assignment, stop
        self._retry = retrying(StorageError, OUTAGE_SECONDS, self._note_outage)
        storage = assignment.stage.storage
        self._lease_timer = Backoff(storage.poll_seconds, storage.quiet_seconds)
        self._claim: Claim | None = None  # At the last look at the lease, as are the actors.
        self._actors = 0
        self._population: PopulationReader | None = None
        kind = SlotController if assignment.is_slot else StageController
        self._controller = kind(assignment, writer)
        self._reporter = self._controller.reporter

    def inform(self, metrics: RunCollector) -> None:
        """Speaks for the stages that had ended before too, whose own servers are gone."""
        run, ours = self._assignment.run, self._assignment.stage_name
        stage, _, slot = ours.partition("/")
        if slot not in ("", f"{SLOT}0"):  # The first slot speaks for the whole population.
            return
        before = read_curriculum(run)  # Only now: a scrape must be answered when storage is not.
        ended = {name: each for name, each in before.statuses.items() if each.state == "succeeded"}
        earlier = replace(before, statuses=ended)
        if slot:
            self._population = PopulationReader(run.stage(stage), stage, earlier)
            metrics.look = self._population.look
        else:
            metrics.look = lambda: replace(earlier, statuses=ended | {ours: self._reporter.status})

    def run(self, transport: Transport) -> None:
        queue, has_ended = self._controller.queue, False
        with transport(queue) as self._reporter.port:
            try:
                ending = self._train()
                self._retry(self._controller.finish)
                self._reporter.note_end()
                self._retry(lambda: self._reporter.end(ending))
                has_ended = ending.state != "interrupted"
                if self._population:
                    self._population.end(ending)
                log.info("The stage is %s: %s", *ending)
            finally:
                queue.close(stage_has_ended=has_ended)

    def _train(self) -> Ending:
        try:
            while not (ending := self._retry(self._tick)):
                time.sleep(TICK_SECONDS)
        except (StorageError, LockLostError):
            raise
        except AcademyError as error:
            return Ending("failed", str(error))
        return ending

    def _note_outage(self, message: str) -> None:
        self._reporter.count_storage_failure()
        log.warning(message)

    def _tick(self) -> Ending | None:
        if self._stop.is_set():
            return Ending("interrupted", "its server was told to stop")
        if self._has_cause_to_look():
            self._lease_timer.hurry()
        if self._lease_timer.is_due and (ending := self._look_at_lease()):
            return ending
        self._reporter.tick(  # First: a save may be failing.
            evaluating=self._controller.is_evaluating,
            collapses_in_a_row=self._controller.collapses_in_a_row,
        )
        return self._controller.tick()

    def _has_cause_to_look(self) -> bool:
        """A launcher first stops or scales the actors, and only a dead lease can be taken over."""
        is_in_doubt = self._claim and self._claim.holder and not self._claim.is_live()
        return bool(is_in_doubt) or self._controller.queue.actors != self._actors

    def _look_at_lease(self) -> Ending | None:
        stage, actors = self._assignment.stage, self._controller.queue.actors
        claim = stage.lease.latest()
        if claim is None or not stage.lease.holds(claim, self._assignment.lease):
            if claim and claim.fault:
                return Ending("failed", claim.fault)
            is_lost = claim and claim.expires and not claim.is_live()
            return Ending("interrupted", LAUNCHER_LOST if is_lost else LAUNCHER_STOPPED)
        if launched := stage.launched_settings():
            self._reporter.want_actors(launched.actors)
        self._claim, self._actors = claim, actors
        self._lease_timer.wait_longer()
        return None
