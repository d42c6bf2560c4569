"""What the server tells the run: its status, and its history."""

import time
from collections import deque
from typing import Any

from sc2agent.checkpoints import Checkpoint, Counters, Score
from sc2agent.runs import Ending, Evaluated, Event, HeldLock, Stage, Status
from sc2agent.runs.event import EventKind
from sc2agent.runs.history import progress_interval
from sc2agent.runs.stage import StatusWriter
from sc2agent.runs.status import STATUS_SECONDS
from sc2agent.server.checkpointing import CheckpointManager
from sc2agent.server.sessions import TaskQueue
from sc2agent.server.statistics import Statistics
from sc2agent.settings import GameSpec, StageSettings
from sc2agent.timer import Timer

SPEED_SAMPLES = 20


class Reporter:
    def __init__(
        self,
        stage: Stage,
        settings: StageSettings,
        writer: HeldLock,
        checkpoints: CheckpointManager,
        lease: int,
    ) -> None:
        # Any thread may read it.
        self.status = stage.reported_status().resumed(lease, settings.actors)
        self._statistics = Statistics(self.status.totals, settings.games_per_actor)
        self.queue = TaskQueue(settings, self._statistics)
        self.port: int | None = None
        self._writer, self._checkpoints = StatusWriter(stage, writer), checkpoints
        self._game = settings.part(GameSpec)
        self._history = stage.history_writer(writer, settings.game)
        self._status_timer, self._progress_timer = Timer(0), Timer(STATUS_SECONDS)
        self._noted = Counters()  # As of the last line of progress, or the start.
        self._samples: deque[tuple[float, int]] = deque(maxlen=SPEED_SAMPLES)

    def tick(self, *, evaluating: bool, collapses_in_a_row: int) -> None:
        if self._progress_timer.is_due:
            self._note_progress()
        if self._status_timer.is_due:
            own = {"evaluating": evaluating, "collapses_in_a_row": collapses_in_a_row}
            self.status = self._status_now().revised(**own)
            self._writer.publish(self.status)
            self._status_timer = Timer(STATUS_SECONDS)

    def want_actors(self, actors: int | None) -> None:
        self.queue.actors_wanted = actors or 1
        self.status = self.status.revised(actors_wanted=actors)

    def start(self, counters: Counters) -> None:
        self._noted = counters
        self.note("start", counters.steps, self._checkpoints.newest)

    def note_end(self) -> None:
        if store := self.queue.store:
            self._note_progress()
            self.note("end", store.current.counters.steps, self._checkpoints.best)

    def end(self, ending: Ending) -> None:
        self.flush()
        self.status = self._status_now().ended(*ending)
        self._writer.publish(self.status)

    def note(
        self,
        kind: EventKind,
        steps: int,
        checkpoint: Checkpoint | None = None,
        values: dict[str, float] | None = None,
    ) -> None:
        name = checkpoint.name if checkpoint else None
        self._history.add(
            Event(kind=kind, time=time.time(), steps=steps, values=values or {}, checkpoint=name)
        )

    def flush(self) -> None:
        self._history.flush()

    def count_storage_failure(self) -> None:
        self.status = self.status.revised(storage_failures=self.status.storage_failures + 1)

    def _note_progress(self) -> None:
        store, means = self.queue.store, self._statistics.take_means()
        if store is None or not means:
            return
        now = store.current
        values = means | now.counters.model_dump(exclude={"steps"})
        values["learning_rate"] = now.packed.hyperparameters.learning_rate
        values["actors"] = self.queue.actors
        if (seconds := now.counters.seconds - self._noted.seconds) > 0:
            values["steps_per_second"] = (now.counters.steps - self._noted.steps) / seconds
        self._noted = now.counters
        if episodes := self._statistics.episodes():
            score = Score.of(episodes, self._game)
            own = {"score": score.mean, "score_error": score.error, "win_rate": score.win_rate}
            values |= {name: figure for name, figure in own.items() if figure is not None}
        self.note("progress", now.counters.steps, values=values)
        self.status = self.status.revised(recent=values)
        self._progress_timer = Timer(progress_interval(now.counters.seconds))

    def _status_now(self) -> Status:
        live = {"port": self.port, "actors": self.queue.actors}
        return self.status.revised(**live, **self._figures())

    def _figures(self) -> dict[str, Any]:
        checkpoints, store = self._checkpoints, self.queue.store
        if store is None or checkpoints.newest is None:
            return {}
        counters, episodes = store.current.counters, self._statistics.episodes()
        return {
            "counters": counters,
            "saved_steps": checkpoints.newest.manifest.counters.steps,
            "saved_at": checkpoints.newest.manifest.created.timestamp(),
            "totals": self._statistics.totals(),
            "steps_per_second": self._speed(counters),
            "training_score": episodes.mean if episodes else None,
            "latest": _evaluated(checkpoints.last_evaluated),
            "best": _evaluated(checkpoints.best, confirmed=True),
            "taught_on": (checkpoints.best or checkpoints.newest).manifest.taught_on,
            "transfer": checkpoints.transfer,
            "turn": store.turn,
        }

    def _speed(self, counters: Counters) -> float:
        """Steps a second of late, leaving out the wait for the actors' first gradients."""
        if len(self._samples) == 1 and self._samples[0][1] == counters.steps:
            self._samples.clear()
        self._samples.append((time.monotonic(), counters.steps))
        (then, steps_then), (now, steps_now) = self._samples[0], self._samples[-1]
        return (steps_now - steps_then) / (now - then) if now > then else 0.0


def _evaluated(checkpoint: Checkpoint | None, *, confirmed: bool = False) -> Evaluated | None:
    if checkpoint is None:
        return None
    manifest = checkpoint.manifest
    score, steps = manifest.confirmed if confirmed else manifest.score, manifest.counters.steps
    assert score
    return Evaluated(checkpoint=checkpoint.name, steps=steps, score=score, confirmed=confirmed)
