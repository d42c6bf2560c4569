"""A stage's history, in immutable segments, since an object store can't append."""

import logging
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pydantic import ValidationError

from sc2agent.runs.event import Event
from sc2agent.storage import Storage

HISTORY, TENSORBOARD = "history", "tensorboard"
_READERS = 16  # A day of training has thousands of segments, and a bucket is slow to answer each.

log = logging.getLogger(__name__)


class HistoryWriter:
    """Collects the events of one lock holder, and writes them out when told to."""

    def __init__(self, stage: Storage, epoch: int, game: Callable[[], str]) -> None:
        """`game` gives the game that is played, by which TensorBoard's scores are named."""
        self._stage, self._epoch, self._game = stage, epoch, game
        self._segments = 0
        self._unwritten: list[Event] = []

    def add(self, event: Event) -> None:
        self._unwritten.append(event)

    def flush(self) -> None:
        from sc2agent.runs.tensorboard import event_file  # Readers of a run needn't load it.

        if events := self._unwritten:
            segment = f"{self._epoch:04d}-{self._segments:06d}"
            lines = (event.model_dump_json(exclude_none=True) + "\n" for event in events)
            self._stage.write(f"{HISTORY}/{segment}.jsonl", "".join(lines).encode())
            for_tensorboard = event_file(events, self._game())
            self._stage.write(f"{TENSORBOARD}/events.out.tfevents.{segment}", for_tensorboard)
            self._segments += 1
            events.clear()


def progress_interval(seconds_trained: float) -> float:
    """Dense enough for a curve of a short stage, and sparse enough for one that runs for days."""
    return min(max(seconds_trained / 100, 1.0), 30.0)


def read_history(stage: Storage) -> list[Event]:
    """All events in order, without those of steps that a crash undid."""
    storage = stage.at(HISTORY)
    names = (re.fullmatch(r"(\d+)-(\d+)\.jsonl", name) for name in storage.names())
    ordered = sorted((int(name[1]), int(name[2]), name[0]) for name in names if name)
    with ThreadPoolExecutor(_READERS) as pool:
        segments = list(pool.map(storage.read, [key for *_, key in ordered]))
    events: list[Event] = []
    for (*_, key), segment in zip(ordered, segments, strict=True):
        for event in _parse(segment, f"{storage.location}/{key}"):
            if event.kind == "start":
                events = [earlier for earlier in events if earlier.steps <= event.steps]
            events.append(event)
    return events


def _parse(segment: bytes, location: str) -> list[Event]:
    try:
        return [Event.model_validate_json(line) for line in segment.splitlines()]
    except ValidationError:
        log.warning("%s is damaged, so the history has a gap.", location)
        return []
