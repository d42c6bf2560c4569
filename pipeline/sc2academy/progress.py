"""Training's progress on standard error: a live line on a terminal, plain lines elsewhere."""

import logging
import time
from typing import Self

from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table

from sc2academy import wording
from sc2academy.terminal import console
from sc2agent import logs
from sc2agent.games.starcraft.versions import game_played
from sc2agent.runs import Plan, Status
from sc2agent.runs.teaching import TaughtOn, taught_by_stage, with_own_teacher
from sc2agent.settings import SCRATCH, StageSettings

log = logging.getLogger(__name__)


class Progress:
    """A launcher's listener. It tells of events by comparing each status with the one before."""

    def __init__(self, plan: Plan, *, is_local: bool = False) -> None:
        """`is_local` is whether the actors play the game that is installed here."""
        self._stages, self._is_local = plan.stages, is_local
        self._names = [stage.name for stage in plan.stages]
        self._console = console(stderr=True)
        self._live = Live(console=self._console, transient=True, auto_refresh=False)
        self._settings, self._last = plan.stages[0], Status()
        self._seen: dict[str, Status] = {}  # Each stage's last status.
        self._stage_began = self._line_due = 0.0

    def __enter__(self) -> Self:
        if self._console.is_interactive:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def notice(self, message: str) -> None:
        self._say(wording.printable(message))

    def _say(self, line: str, style: str | None = None) -> None:
        if logs.is_json():
            log.info("%s", line)
        else:
            self._console.print(line, style=style, soft_wrap=True)

    def stage_starts(self, settings: StageSettings, status: Status) -> None:
        self._settings, self._last = settings, status
        self._stage_began = self._line_due = time.monotonic()
        place = f"{self._names.index(settings.name) + 1}/{len(self._names)}"
        origin = "fresh weights" if settings.init_from == SCRATCH else settings.init_from
        start = f"resuming at step {status.saved_steps:,}" if status.saved_at else f"from {origin}"
        workers = wording.counted(settings.actors or 0, "actor")
        if settings.members > 1:
            slots = wording.counted(settings.slots or 0, "slot")
            workers = f"{settings.members} members in {slots} of {workers}"
        game = wording.game_name(settings.game, None, is_local=self._is_local)
        if settings.is_taught:
            start += f", taught by {settings.teacher} for {settings.imitation_steps:,} steps"
        if opponent := status.training_opponent(settings):
            start += f", against {opponent}"
        self._live.update("")
        self._say(
            f"[{place}] {settings.name}: {settings.map} ({game}), "
            f"{settings.steps:,} steps, {workers}, {wording.printable(start)}",
            style="bold",
        )

    def stage_goes_on(self, status: Status) -> None:
        if status == self._last:
            return
        self._seen[self._settings.name] = status
        for event in self._events(status):
            self.notice(f"{self._settings.name}: {event}")
        self._last, now = status, time.monotonic()
        if self._live.is_started:
            self._live.update(self._bar(status) if status.state == "running" else "", refresh=True)
        elif status.state == "running" and status.steps_per_second and now >= self._line_due:
            steps = f"{status.counters.steps:,}/{self._settings.steps:,} steps"
            self.notice(f"{self._settings.name}: {steps}, {self._figures(status, in_full=True)}")
            self._line_due = now + min(max((now - self._stage_began) / 10, 5), 60)

    def _events(self, status: Status) -> list[str]:
        settings, last, events = self._settings, self._last, []
        if status.transfer and not last.transfer:
            events += wording.transfer(status.transfer)
        if status.latest and status.latest != last.latest:
            teacher = self._teaching(has_trained=status.latest.steps > 0)
            score = wording.score(status.latest.score, settings, settings.functions, teacher)
            whose = f" of {status.latest.checkpoint}" if settings.members > 1 else ""
            events.append(f"evaluation{whose} at step {status.latest.steps:,}: {score}")
        if status.best and status.best.confirmed and status.best != last.best:
            best = wording.best(status.best, settings, settings.functions, self._taught_on())
            events.append(f"best {best}")
        if status.best and status.counters.rollbacks > last.counters.rollbacks:
            events.append(f"collapsed, so rolled back to the weights of step {status.best.steps:,}")
        steps = min(status.counters.steps, settings.steps - 1)  # At the end, nothing goes on.
        if last.counters.steps < settings.imitation_steps <= steps:
            events.append("the teacher has left, and reinforcement learning goes on alone")
        if status.counters.promotions > last.counters.promotions:
            events.append(f"now training against {settings.ladder[status.counters.promotions]}")
        if relaunches := max(0, status.counters.game_restarts - last.counters.game_restarts):
            events.append(f"relaunched {wording.counted(relaunches, 'game')} that broke")
        if status.storage_failures > last.storage_failures:
            events.append("the run could not be written to for a while")
        if status.state == "succeeded":
            events.append(f"{status.reason} after {status.counters.steps:,} steps")
        return events

    def _bar(self, status: Status) -> Table:
        steps, budget = status.counters.steps, self._settings.steps
        line = Table.grid(*(Column(no_wrap=True) for _ in range(3)), padding=(0, 1))
        bar = ProgressBar(budget, steps, width=max(5, min(30, self._console.width - 78)))
        line.add_row(
            self._settings.name, bar, f"{min(1, steps / budget):.0%} {self._figures(status)}"
        )
        return line

    def _taught_on(self) -> TaughtOn:
        return taught_by_stage(self._stages, self._seen)[self._settings.name]

    def _teaching(self, *, has_trained: bool) -> str:
        maps = self._taught_on()
        maps = with_own_teacher(maps, self._settings) if has_trained else maps
        return wording.teaching(maps, self._settings.map)

    def _figures(self, status: Status, *, in_full: bool = False) -> str:
        """The live line has no room for the opponent and the teacher, which its heading names."""
        left = self._settings.steps - status.counters.steps
        if left <= 0:
            return "last evaluation"
        if not status.steps_per_second:
            return "evaluating" if status.evaluating else "waiting for the actors"
        parts = [f"{status.steps_per_second:,.0f} steps/s"]
        if status.training_score is not None:
            played = game_played(self._settings.game, status.game_version, is_local=self._is_local)
            score = wording.estimate(status.training_score, status.recent.get("score_error"))
            parts.append(f"{wording.GAME_NAMES[played]} score {score}")
            if in_full:
                opponent = status.training_opponent(self._settings)
                parts[-1] += f" against {opponent}" if opponent else ""
                parts.append(self._teaching(has_trained=True))
        return ", ".join([*parts, f"{wording.duration(left / status.steps_per_second)} left"])
