"""Ends an actor that nobody needs any more, or that hangs, whatever its main thread is doing."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable

from sc2agent.actor.actor import Actor
from sc2agent.runs import Assignment
from sc2agent.settings import GameSpec
from sc2agent.storage import StorageError
from sc2agent.timer import Timer

GRACE_SECONDS = 5.0
HUNG_SECONDS = 600.0  # Far more than one step, one gradient or one compilation takes.
_MOST_LAUNCHES = 5  # Of StarCraft II in a row, each of which has a deadline of its own.

log = logging.getLogger(__name__)


class Stall:
    """Tells when `progress` has given the same value, and not None, for some seconds."""

    def __init__(self, progress: Callable[[], object | None], seconds: float) -> None:
        self._progress, self.timer = progress, Timer(seconds)
        self._last: object | None = None

    def has_lasted(self) -> bool:
        now = self._progress()
        if now is None or now != self._last:
            self._last = now
            self.timer.restart()
            return False
        return self.timer.is_due


def watch(assignment: Assignment, actor: Actor) -> None:
    """Starts a thread that stops this process if it has neither server nor launcher, or hangs."""
    seconds = HUNG_SECONDS + _launching_seconds(actor.settings)
    stall = Stall(actor.progress, seconds)

    def keep_watch() -> None:
        while actor.is_connected() or _is_wanted(assignment):
            if stall.has_lasted():
                log.error("This actor has made no step for %.0f seconds.", seconds)
                os._exit(1)  # Its fleet starts another. Its games die with it.
            time.sleep(2 * assignment.stage.storage.poll_seconds)
        log.info("The stage's launcher has stopped.")
        os.kill(os.getpid(), signal.SIGTERM)  # The main thread then closes its games.
        time.sleep(GRACE_SECONDS)
        os._exit(0)

    threading.Thread(target=keep_watch, daemon=True).start()


def _launching_seconds(game: GameSpec) -> float:
    is_launched = game.game == "starcraft"
    return is_launched * (_MOST_LAUNCHES * game.launch_seconds + game.step_seconds)


def _is_wanted(assignment: Assignment) -> bool:
    try:
        return assignment.is_wanted()
    except StorageError:
        return True  # Unknown. The actor's patience with the server still bounds the wait.
