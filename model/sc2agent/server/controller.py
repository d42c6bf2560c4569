"""What the controller of a stage and that of a population's slot have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from sc2agent.checkpoints import Checkpoint, Vector
from sc2agent.runs import Assignment, Ending, HeldLock
from sc2agent.server.checkpointing import CheckpointManager
from sc2agent.server.reporting import Reporter
from sc2agent.server.sessions import EvaluationJob, InitJob
from sc2agent.server.store import Snapshot
from sc2agent.tasks import Evaluate
from sc2agent.timer import Timer


class Controller(ABC):
    """Works from the server's main thread, beside the updates, which never wait for storage.

    `tick` looks at what is due and does it, so after a storage failure it can just be called again.
    """

    collapses_in_a_row = 0

    def __init__(self, assignment: Assignment, writer: HeldLock) -> None:
        stage = self._stage = assignment.stage
        settings, claim = stage.settings(), stage.lease.latest()
        self.settings, self._writer = settings, writer
        self._parent = assignment.run.sources_of(settings).get("init_from")
        self._checkpoints = CheckpointManager(stage, settings, writer)
        lease = assignment.lease or (claim.epoch if claim else 0)
        self.reporter = Reporter(stage, settings, writer, self._checkpoints, lease)
        self.queue = self.reporter.queue
        self._save_timer = Timer(settings.checkpoint_seconds)
        self._init_job: InitJob | None = None

    @property
    def is_evaluating(self) -> bool:
        return bool(list(self._jobs()))

    @abstractmethod
    def tick(self) -> Ending | None:
        """Does whatever is due. Returns the stage's ending once it has one."""

    def finish(self) -> None:
        """Stops learning, and saves what has been learned."""
        if store := self.queue.store:
            store.close()
            self._save(store.snapshot())

    @abstractmethod
    def _jobs(self) -> Iterable[EvaluationJob]:
        """The evaluations that are under way."""

    def _restore_or_init(self) -> Snapshot | None:
        """The weights to begin with. None while it waits for an actor's fresh ones."""
        if self._init_job is None:
            if snapshot := self._checkpoints.restore():
                return snapshot
            self._init_job = InitJob()
            self.queue.post(self._init_job)
        if not self._init_job.result:
            return None
        snapshot = self._checkpoints.begin(self._init_job.result, self._parent)
        self.queue.withdraw(self._init_job)
        self._init_job = None
        return snapshot

    def _save(self, snapshot: Snapshot) -> Checkpoint:
        """A checkpoint, with its segment of history, and the deletion of older ones."""
        checkpoint = self._checkpoints.save(snapshot)
        self.reporter.flush()
        self._checkpoints.prune(spare=[job.checkpoint for job in self._jobs()])
        self._save_timer.restart()
        return checkpoint

    def _post(
        self, checkpoint: Checkpoint, weights: Vector, episodes: int, seed: int, opponent: str = ""
    ) -> EvaluationJob:
        """Has the weights played just as `eval` would play their checkpoint."""
        functions = checkpoint.manifest.playable_functions
        job = EvaluationJob(checkpoint, Evaluate(weights, episodes, seed, opponent, functions))
        self.queue.post(job)
        return job
