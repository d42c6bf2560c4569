"""The fleet of threads in the launcher's own process, for debugging and for small runs."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from sc2academy.fleets.local import LocalFleet
from sc2academy.fleets.protocol import FleetError, Notify, WorkerGroup
from sc2academy.fleets.warm_up import warm_up
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.runs import Assignment, Status
from sc2agent.settings import StageSettings

if TYPE_CHECKING:
    from sc2agent.server.sessions import TaskQueue

STOP_SECONDS = 120


class InlineFleet(LocalFleet):
    """With `eager`, TensorFlow makes no graphs, so a breakpoint sees the values of each call."""

    def __init__(self, *, eager: bool = False) -> None:
        super().__init__()
        self._eager = eager

    def default_actors(self, stage: StageSettings) -> int:
        return 1

    def _check_plugins(self, stage: StageSettings) -> None:
        from sc2agent.actor.check_plugins import check_plugins

        check_plugins(stage)

    @contextmanager
    def prepare(self, stages: Sequence[StageSettings], notify: Notify) -> Iterator[None]:
        with closing(self._actors):
            warm_up(self._actors, stages, notify)
        yield

    def workers(
        self, assignment: Assignment, settings: StageSettings, notify: Notify
    ) -> WorkerGroup:
        return InlineWorkers(assignment, settings, eager=self._eager)


class InlineWorkers:
    """The same server and actors as in any fleet, with no gRPC between them."""

    def __init__(self, assignment: Assignment, settings: StageSettings, *, eager: bool) -> None:
        self._assignment, self._settings, self._eager = assignment, settings, eager
        self._threads: list[threading.Thread] = []
        self._failures: list[BaseException] = []
        self._stop = threading.Event()

    def supervise(self, status: Status) -> bool:
        if not self._threads:
            self._start("server", self._serve)
        for failure in self._failures:
            if isinstance(failure, AcademyError):
                raise FleetError(str(failure))
            raise failure  # A fault in the code, whose traceback is what this fleet is for.
        return not self._threads[0].is_alive()

    def scale(self, settings: StageSettings) -> None:
        raise BadInputError("the inline fleet keeps the actors that it began with.")

    def stop(self) -> None:
        self._stop.set()
        for thread in self._threads:  # The server is first, and it starts the others.
            thread.join(STOP_SECONDS)

    def _serve(self) -> None:
        """A server leaves when its lease runs out, as it does while a laptop sleeps."""
        from sc2agent.server.serve import serve

        stage = self._assignment.stage
        while not self._stop.is_set():
            serve(self._assignment, self._actors, None, self._stop)
            status = stage.reported_status()
            if status.lease == self._assignment.lease and status.state in ("succeeded", "failed"):
                return
            self._stop.wait(stage.storage.poll_seconds)

    @contextmanager
    def _actors(self, queue: "TaskQueue") -> Iterator[None]:
        for index in range(self._settings.actors or 1):
            self._start(f"actor-{index}", partial(self._act, queue, index))
        yield

    def _act(self, queue: "TaskQueue", index: int) -> None:
        from sc2agent.actor.actor import make_worker
        from sc2agent.runtime import load_tensorflow

        load_tensorflow(self._settings.network, eager=self._eager)
        worker = make_worker(self._assignment, self._settings, index)
        with closing(worker), closing(queue.join(index, worker.layout)) as session:
            worker.serve(session)

    def _start(self, name: str, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                work()
            except BaseException as failure:
                self._failures.append(failure)

        thread = threading.Thread(target=run, name=name, daemon=True)
        thread.start()
        self._threads.append(thread)
