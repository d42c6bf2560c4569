"""An actor's process: it finds the stage's server, and works for it until the stage ends."""

import logging
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from tenacity import wait_fixed

from sc2agent.actor.client import RemoteSession, ServerAwayError
from sc2agent.errors import AcademyError, BadInputError
from sc2agent.games import check_game
from sc2agent.metrics.actor import ActorCollector
from sc2agent.metrics.run import labels_of
from sc2agent.plugins import import_modules
from sc2agent.retry import retrying
from sc2agent.runs import Assignment
from sc2agent.runtime import hide_unused_libraries, load_tensorflow, skip_graph_optimizer
from sc2agent.server.credentials import Credentials
from sc2agent.settings import GameSpec, StageSettings
from sc2agent.storage import StorageError
from sc2agent.timeouts import scaled
from sc2sim.jit.cache import cache_root

if TYPE_CHECKING:
    from sc2agent.actor.worker import RolloutWorker

FIRST_READ_SECONDS = scaled(30)  # A new pod's identity takes some seconds.

log = logging.getLogger(__name__)


def make_worker(
    assignment: Assignment, settings: StageSettings, index: int, traces: Path | None = None
) -> "RolloutWorker":
    from sc2agent.actor.worker import RolloutWorker  # Loads TensorFlow.

    if unnamed := set(settings.modules) - set(assignment.modules):
        raise BadInputError(
            f"The run asks for the module {min(unnamed)}, which the launcher has not named."
        )
    import_modules(assignment.modules)
    # With the steps in the seed, a restarted actor doesn't play its first games again.
    steps = assignment.stage.reported_status().counters.steps
    slot = assignment.stage_name.partition("/")[2]
    seed = settings.seed_for("training", index, steps, *slot.encode())
    return RolloutWorker(settings, seed, assignment.run.sources_of(settings).get("teacher"), traces)


class Actor:
    def __init__(
        self,
        assignment: Assignment,
        index: int,
        server: str | None,
        credentials: Path | None,
        patience: float,
    ) -> None:
        self._assignment, self._index = assignment, index
        self._server, self._patience = server, patience
        self.settings = retrying(StorageError, FIRST_READ_SECONDS)(assignment.stage.settings)
        if credentials:
            self._credentials = Credentials.read(credentials, with_key=False)
        else:
            self._credentials = Credentials(assignment.run.token())
        self._session: RemoteSession | None = None
        self._worker: RolloutWorker | None = None
        self.metrics = ActorCollector(labels_of(assignment.run, self.settings), self.is_connected)

    def is_connected(self) -> bool:
        session = self._session
        return session is not None and session.is_open

    def progress(self) -> object | None:
        """Changes with each step of play. None while the actor has no task."""
        session, worker = self._session, self._worker
        if worker and session and session.is_open and not session.is_waiting:
            return worker.progress
        return None

    def run(self) -> None:
        """Works until the stage ends. Raises if the server stays away for `patience` seconds."""
        check_game(self.settings.part(GameSpec))  # A launcher can't see what a pod's image holds.
        is_all_ours = not self.settings.modules
        if self.settings.game == "sim" and is_all_ours:
            hide_unused_libraries()
        load_tensorflow(self.settings.network)
        skip_graph_optimizer(self.settings.network)
        traces = cache_root() / "traces" if is_all_ours else None  # Their key has only our code.
        self._worker = make_worker(self._assignment, self.settings, self._index, traces)
        with closing(self._worker):
            self._work_through_outages(self._worker)
        log.info("The stage has ended.")

    def _work_through_outages(self, worker: "RolloutWorker") -> None:
        """Each server that answers starts the patience anew."""
        retry = retrying((ServerAwayError, StorageError), self._patience).copy(
            wait=wait_fixed(self._assignment.stage.storage.poll_seconds)
        )
        try:
            while not retry(self._work, worker):
                log.info("The server has gone.")
        except (ServerAwayError, StorageError) as error:
            away = f"The server has been away for {self._patience:g} seconds: {error}"
            raise AcademyError(away) from None

    def _work(self, worker: "RolloutWorker") -> bool:
        """Works for one server. Returns whether the stage has ended, or raises if none answers."""
        with self._connect(worker) as self._session:
            try:
                worker.serve(
                    self._session, lambda each: self.metrics.count(each.steps, each.seconds)
                )
            except ServerAwayError:
                if not self._session.was_answered:
                    raise
                return False
        return True

    def _connect(self, worker: "RolloutWorker") -> RemoteSession:
        address = self._server
        if not address:
            port = self._assignment.stage.server_port()
            if port is None:
                raise ServerAwayError("none is running")
            address = f"127.0.0.1:{port}"
        stage = self.settings.name
        return RemoteSession(address, self._credentials, stage, self._index, worker.layout)
