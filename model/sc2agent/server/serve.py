"""One life of a stage's server, from taking the lock to giving it back."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from sc2agent.errors import AcademyError
from sc2agent.metrics.endpoint import serving
from sc2agent.metrics.run import Curriculum, RunCollector, read_curriculum
from sc2agent.retry import retrying
from sc2agent.runs import Assignment, Ending, HeldLock, LockBusyError, LockLostError
from sc2agent.server.population import SlotController
from sc2agent.server.service import Service
from sc2agent.server.sessions import TaskQueue
from sc2agent.server.stage import StageController
from sc2agent.storage import StorageError
from sc2agent.timeouts import scaled
from sc2agent.timer import Timer

TICK_SECONDS = 0.05
OUTAGE_SECONDS = scaled(30)  # For which storage may fail before the server gives up.
FAREWELL_SECONDS = 1.0

log = logging.getLogger(__name__)


#: Lets actors reach a queue for the length of a block. Gives the port, if they need one.
Transport = Callable[[TaskQueue], AbstractContextManager[int | None]]


@contextmanager
def listening(queue: TaskQueue, token: str, host: str, port: int) -> Iterator[int]:
    server, port = Service(queue, token).listen(host, port)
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
        self._lease_timer = Timer(assignment.stage.storage.poll_seconds)
        kind = SlotController if assignment.is_slot else StageController
        self._controller = kind(assignment, writer)
        self._reporter = self._controller.reporter

    def inform(self, metrics: RunCollector) -> None:
        """Speaks for the stages that had ended before too, whose own servers are gone."""
        run, ours = self._assignment.run, self._assignment.stage_name
        if self._assignment.is_slot:  # Only the launcher knows the whole population.
            metrics.look = lambda: read_curriculum(run)
            return
        before = read_curriculum(run)  # Only now: a scrape must be answered when storage is not.
        ended = {name: each for name, each in before.statuses.items() if each.state == "succeeded"}
        metrics.look = lambda: Curriculum(
            before.stages, ended | {ours: self._reporter.status}, before.populations
        )

    def run(self, transport: Transport) -> None:
        queue, has_ended = self._controller.queue, False
        with transport(queue) as self._reporter.port:
            try:
                ending = self._train()
                self._retry(self._controller.finish)
                self._reporter.note_end()
                self._retry(lambda: self._reporter.end(ending))
                has_ended = ending.state != "interrupted"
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
        if self._lease_timer.is_due:
            if not self._assignment.is_wanted():
                return Ending("interrupted", "its launcher stopped")
            self._lease_timer.restart()
        self._reporter.tick(  # First: a save may be failing.
            evaluating=self._controller.is_evaluating,
            collapses_in_a_row=self._controller.collapses_in_a_row,
        )
        return self._controller.tick()
