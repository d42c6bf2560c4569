"""The fleet of processes on this machine."""

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

from sc2academy.fleets import memory
from sc2academy.fleets.protocol import FleetError, Notify, WorkerGroup, check_importable
from sc2academy.fleets.warm_up import warm_up
from sc2academy.processes.child import (
    FROZEN_SECONDS,
    Child,
    Process,
    fate,
    last_lines,
    last_message,
)
from sc2academy.processes.template import CAN_FORK, Template
from sc2agent.cpus import usable_cpus
from sc2agent.errors import BadInputError
from sc2agent.retry import retrying
from sc2agent.runs import Assignment, Run, Stage, Status
from sc2agent.runs.lock import LOCK_SECONDS
from sc2agent.settings import StageSettings
from sc2agent.storage import StorageError
from sc2agent.timer import Timer

MOST_DEATHS_IN_A_ROW = 5
HEALTHY_SECONDS = 60  # A process that crashes sooner than this has not shown that it works.
RESTART_SECONDS = 0.3  # Long enough for the launcher to see first that the stage has ended.
SAVE_SECONDS = 120
ACTOR_STOP_SECONDS = 5
LOG_SECONDS = 5  # Between two looks for something new in the logs.

#: Starts a program with some arguments.
Start = Callable[[Sequence[str]], Process]


class LocalFleet:
    """While it is prepared, its processes are forked from templates that have loaded their code."""

    def __init__(self, actors: Template | None = None, among: int = 1) -> None:
        """`among` is how many fleets share the machine."""
        self._among, self._cpus = among, max(1, usable_cpus() // among)
        self._servers, self._actors = Template("server"), actors or Template("actor")
        self._forks = False

    def default_actors(self, stage: StageSettings) -> int:
        """One for each CPU, but StarCraft II takes a CPU for each game. Memory may allow fewer."""
        cpus_each = stage.games_per_actor if stage.game == "starcraft" else 1
        return max(1, min(self._cpus // cpus_each, memory.actors_that_fit(stage) // self._among))

    def default_slots(self, stage: StageSettings) -> int:
        return max(1, self.default_actors(stage) // (stage.actors or 1))

    def check(self, run: Run, stages: Sequence[StageSettings]) -> None:
        from sc2agent.games import check_game  # Too slow to load for `--help` or `status`.

        for stage in stages:
            try:
                check_game(stage)
                memory.check_machine(stage)
                if stage.modules:
                    self._check_plugins(stage)
            except BadInputError as error:
                raise BadInputError(f"Stage {stage.name!r}: {error}") from None

    def _check_plugins(self, stage: StageSettings) -> None:
        from sc2agent.actor.check_plugins import check_plugins

        check_importable(stage)
        check_plugins(stage)

    @contextmanager
    def prepare(self, stages: Sequence[StageSettings], notify: Notify) -> Iterator[None]:
        with closing(self._servers), closing(self._actors):
            if CAN_FORK and stages:
                self._servers.start()
            warm_up(self._actors, stages, notify)
            if not (CAN_FORK and any(map(_fits_template, stages))):
                self._actors.close()
            self._forks = CAN_FORK
            try:
                yield
            finally:
                self._forks = False

    def workers(
        self, assignment: Assignment, settings: StageSettings, notify: Notify
    ) -> WorkerGroup:
        server: Start = self._servers.fork if self._forks else partial(Child, "sc2agent.server")
        forks = self._forks and _fits_template(settings)
        actor: Start = self._actors.fork if forks else partial(Child, "sc2agent.actor")
        common = assignment.arguments()
        # Made or mended here, so that all its readers agree.
        retrying(StorageError, LOCK_SECONDS, notify)(assignment.run.token)

        def actors_for(stage: StageSettings) -> list[_Post]:
            count = stage.actors or self.default_actors(stage)
            threads = f"--threads={max(1, self._cpus // (count * (stage.slots or 1)))}"
            return [
                _Post(f"actor-{i}", partial(actor, [*common, f"--index={i}", threads]))
                for i in range(count)
            ]

        post = _Post("server", partial(server, common))
        return LocalWorkers(assignment.stage, post, actors_for, settings, notify)


def _fits_template(stage: StageSettings) -> bool:
    """The paper's networks load TensorFlow with other options, and it hides libraries that
    StarCraft II and a user's code may need.
    """
    return stage.network == "compact" and stage.game == "sim" and not stage.modules


@dataclass
class _Post:
    """A place in the group, filled by one process after another."""

    name: str
    start: Callable[[], Process]
    child: Process | None = None
    vacant_until: float = 0.0
    deaths_in_a_row: int = 0
    steps_at_start: int = 0
    kept_log: str = ""


class LocalWorkers:
    def __init__(
        self,
        stage: Stage,
        server: _Post,
        actors_for: Callable[[StageSettings], list[_Post]],
        settings: StageSettings,
        notify: Notify,
    ) -> None:
        self._stage, self._server, self._notify = stage, server, notify
        self._actors_for, self._actors = actors_for, actors_for(settings)
        self._logs_due = Timer(LOG_SECONDS)

    def supervise(self, status: Status) -> bool:
        if self._logs_due.is_due:
            self._keep_logs()
        has_changed = False
        for post in (self._server, *self._actors):
            # What a server did is undone by its death, unless it was saved.
            steps = status.saved_steps if post is self._server else status.counters.steps
            if post.child is None:
                if time.monotonic() >= post.vacant_until:
                    post.child, post.steps_at_start = post.start(), steps
                    has_changed = True
            elif post.child.exit_code is not None or post.child.seconds_frozen() > FROZEN_SECONDS:
                self._on_exit(post, post.child, has_advanced=steps > post.steps_at_start)
                has_changed = True
        return has_changed

    def scale(self, settings: StageSettings) -> None:
        memory.check_machine(settings)
        wanted = self._actors_for(settings)
        self._dismiss(self._actors[len(wanted) :])
        self._actors = self._actors[: len(wanted)] + wanted[len(self._actors) :]

    def stop(self) -> None:
        self._dismiss(self._actors)
        if self._server.child:
            self._server.child.wait(SAVE_SECONDS)
            self._reap(self._server, self._server.child)

    def _dismiss(self, actors: list[_Post]) -> None:
        for post in actors:
            if post.child:
                post.child.ask_to_stop()
        deadline = time.monotonic() + ACTOR_STOP_SECONDS
        for post in actors:
            if post.child:
                post.child.wait(deadline - time.monotonic())
                self._reap(post, post.child)

    def _keep_logs(self) -> None:
        self._logs_due.restart()
        for post in (self._server, *self._actors):
            if post.child and (log := post.child.printed()) != post.kept_log:
                self._stage.keep_log(post.name, log, has_crashed=False)
                post.kept_log = log

    def _on_exit(self, post: _Post, child: Process, *, has_advanced: bool) -> None:
        """Makes room for a successor, unless that looks hopeless."""
        log, code = self._reap(post, child), child.exit_code or 0
        was_healthy = code <= 0 or time.monotonic() - child.started > HEALTHY_SECONDS
        post.deaths_in_a_row = 1 if has_advanced and was_healthy else post.deaths_in_a_row + 1
        post.vacant_until = time.monotonic() + RESTART_SECONDS
        if code == 2:
            raise FleetError(f"{post.name} can't run:{last_message(log)}")
        if post.deaths_in_a_row >= MOST_DEATHS_IN_A_ROW:
            memory = " (is the machine out of memory?)" if code == -signal.SIGKILL else ""
            raise FleetError(
                f"{post.name} died {post.deaths_in_a_row} times in a row. "
                f"The last one {fate(code)}{memory}:{last_lines(log)}"
            )
        if code:
            cause = last_lines(log, 1) if code > 0 else ""
            self._notify(f"Restarting {post.name}, which {fate(code)}.{cause}")

    def _reap(self, post: _Post, child: Process) -> str:
        post.child = None
        # One that still runs is about to be killed, and those that we asked to stop end by SIGTERM.
        has_crashed = child.exit_code not in (0, None, -signal.SIGTERM)
        log = child.end()
        self._stage.keep_log(post.name, log, has_crashed=has_crashed)
        return log
