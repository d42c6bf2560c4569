"""Which actors are here, what each does next, and what becomes of its results."""

import threading
import time
from dataclasses import dataclass, field, replace

import numpy as np

from sc2agent.checkpoints import Checkpoint, Counters, Layout, Vector
from sc2agent.errors import AcademyError
from sc2agent.results import Evaluation, Update
from sc2agent.rl.schedules import actor_epsilon
from sc2agent.server.blocks import Blocks
from sc2agent.server.statistics import Statistics
from sc2agent.server.store import ParameterStore, PolicyVersion
from sc2agent.settings import StageSettings
from sc2agent.tasks import Evaluate, InitWeights, Result, Task
from sc2agent.timeouts import scaled

LEAST_DEADLINE_SECONDS = scaled(30)
#: By game, while no actor has shown how fast it plays.
UNMEASURED_DEADLINE_SECONDS = {"sim": 60.0, "starcraft": 3600.0}


class ProtocolError(AcademyError):
    """The other end sent something that makes no sense."""


@dataclass(eq=False, kw_only=True)
class _Job:
    """A task for which one answer is wanted, from whichever actor gives it first."""

    assignees: set["LocalSession"] = field(default_factory=set)
    assigned_at: float = 0.0  # To the latest of them, by the monotonic clock.


@dataclass(eq=False)
class InitJob(_Job):
    task: InitWeights = field(default_factory=InitWeights)
    result: dict[str, Vector] | None = None


@dataclass(eq=False)
class EvaluationJob(_Job):
    checkpoint: Checkpoint
    task: Evaluate
    result: Evaluation | None = None


Job = InitJob | EvaluationJob


class TaskQueue:
    """A job goes to the next actor that asks, and to another if that one leaves or is late.

    Actors with no job learn. When no gradient is wanted they wait, in case a job comes back.
    """

    def __init__(self, settings: StageSettings, statistics: Statistics) -> None:
        self.settings, self.statistics = settings, statistics
        self.store: ParameterStore | None = None
        self.actors_wanted = settings.actors or 1
        self.stage_has_ended = False
        self._changed = threading.Condition()
        self._sessions: set[LocalSession] = set()
        self._jobs: list[Job] = []
        self._closed = False

    @property
    def actors(self) -> int:
        return len(self._sessions)

    def join(self, index: int, layout: Layout) -> "LocalSession":
        with self._changed:
            self._sessions.add(session := LocalSession(self, index, layout))
            return session

    def leave(self, session: "LocalSession") -> None:
        with self._changed:
            self._sessions.discard(session)
            for job in self._jobs:
                job.assignees.discard(session)
            self._changed.notify_all()

    def take(self, session: "LocalSession", *, wait: bool) -> Job | ParameterStore | None:
        """A job, or a store that wants gradients. After a wait, None sends the actor away."""
        with self._changed:
            while session in self._sessions and not self._closed:
                unanswered = [job for job in self._jobs if job.result is None]
                for job in unanswered:
                    if not job.assignees or self._is_late(job):
                        job.assigned_at = time.monotonic()
                        job.assignees.add(session)
                        return job
                if self.store and self.store.wants_gradients:
                    return self.store
                if not wait:
                    break
                self._changed.wait(0.5 if unanswered else None)
            return None

    def changing(self) -> threading.Condition:
        """While this is held, no actor takes a task."""
        return self._changed

    def open(self, store: ParameterStore) -> None:
        with self._changed:
            self.store = store
            self._changed.notify_all()

    def post(self, job: Job) -> None:
        with self._changed:
            self._jobs.append(job)
            self._changed.notify_all()

    def withdraw(self, job: Job) -> None:
        with self._changed:
            self._jobs.remove(job)

    def close(self, *, stage_has_ended: bool) -> None:
        with self._changed:
            self._closed, self.stage_has_ended = True, stage_has_ended
            self._changed.notify_all()

    def _is_late(self, job: Job) -> bool:
        """Each further assignee gets twice the time of the one before."""
        allowed = self._seconds_for(job) * 2 ** (len(job.assignees) - 1)
        return time.monotonic() - job.assigned_at > allowed

    def _seconds_for(self, job: Job) -> float:
        """An evaluation gets twice what training would take over episodes that all run out."""
        if isinstance(job, InitJob):
            return LEAST_DEADLINE_SECONDS
        stage, seconds_per_step = self.settings, self.statistics.seconds_per_step()
        if not seconds_per_step:
            return UNMEASURED_DEADLINE_SECONDS[stage.game]
        steps = (
            max(job.task.episodes, stage.games_per_actor) * stage.map_info.loops / stage.step_mul
        )
        return LEAST_DEADLINE_SECONDS + 2 * steps * seconds_per_step


class LocalSession:
    """One actor's `Session`, in the server's own process. The gRPC service relays to one."""

    def __init__(self, queue: TaskQueue, index: int, layout: Layout) -> None:
        self._queue, self._index, self._layout = queue, index, layout
        self._fits = False
        # What the latest task came from. It keeps no vector alive while the actor plays.
        self._source: Job | tuple[ParameterStore, Counters] | None = None

    def next_task(self) -> Task | None:
        task = self.next_packed_task()
        return task.task if isinstance(task, PolicyVersion) else task

    def next_packed_task(
        self, *, wait: bool = True
    ) -> InitWeights | PolicyVersion | Evaluate | None:
        """As `next_task`, but leaves the weights to learn from as the store keeps them."""
        taken = self._queue.take(self, wait=wait)
        if taken is None or isinstance(taken, InitJob):
            self._source = taken
            return taken.task if taken else None
        self._check_fit()
        if isinstance(taken, EvaluationJob):
            self._source = taken
            self._queue.statistics.count(sent_bytes=taken.task.weights.nbytes)
            return taken.task
        version = taken.current
        self._source = taken, version.counters
        self._queue.statistics.count(sent_bytes=version.packed.weights.nbytes)
        return self._with_own_epsilon(version)

    def submit(self, result: Result, blocks: Blocks | None = None) -> None:
        """With `blocks`, an update's gradient is packed for them."""
        statistics, source, self._source = self._queue.statistics, self._source, None
        match source, result:
            case (store, basis), Update():
                statistics.count(received_bytes=result.gradient.nbytes)
                if diagnostics := store.apply(result, basis, self._queue.actors, blocks):
                    statistics.add(result, diagnostics)
            case EvaluationJob(task=task), Evaluation(episodes=episodes):
                if len(episodes) != task.episodes:
                    raise ProtocolError(f"Expected {task.episodes} episodes, not {len(episodes)}.")
                source.result = source.result or result
            case InitJob(), np.ndarray():
                if not np.isfinite(result).all():
                    raise ProtocolError("The fresh weights are not finite.")
                statistics.count(received_bytes=result.nbytes)
                source.result = source.result or self._layout.split(result)
            case _:
                raise ProtocolError("That result doesn't answer the task.")

    def close(self) -> None:
        self._queue.leave(self)

    def _with_own_epsilon(self, version: PolicyVersion) -> PolicyVersion:
        stage, hyper = self._queue.settings, version.packed.hyperparameters
        actors = self._queue.actors_wanted
        epsilon = actor_epsilon(hyper.epsilon, stage.epsilon_spread, self._index, actors)
        if epsilon == hyper.epsilon:
            return version
        own = hyper.model_copy(update={"epsilon": epsilon})
        return replace(version, packed=replace(version.packed, hyperparameters=own))

    def _check_fit(self) -> None:
        store = self._queue.store
        self._fits = self._fits or (store is not None and store.layout == self._layout)
        if not self._fits:
            raise ProtocolError(
                "The actor's network has other arrays than the stage's checkpoints. "
                "Were they written by another version of SC2 Academy?"
            )
