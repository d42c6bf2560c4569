"""Holds a run to its promises, by what was seen of it while it trained."""

import math
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import pairwise

from sc2agent.checkpoints import Checkpoint, Manifest
from sc2agent.runs import Run, Stage
from sc2agent.settings import StageSettings
from sc2agent.storage import DamagedError, MissingError, Storage, StorageError


class Audit:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._committed: dict[str, Manifest] = {}  # By location.
        self._damaged: dict[str, float] = {}  # And when.

    def look(self) -> None:
        """To be called often, since retention soon deletes a checkpoint."""
        with suppress(StorageError):
            for _, prefix in self._served():
                self._committed |= {c.location: c.manifest for c in prefix.checkpoints.all()}

    def note_damage(self, checkpoint: Checkpoint) -> None:
        self._damaged[checkpoint.location] = time.time()

    def summary(self) -> str:
        starts = sum(e.kind == "start" for _, prefix in self._served() for e in prefix.history())
        return f"{len(self._committed):,} checkpoints were seen, and {starts} starts of a server."

    def findings(self, output: str, credentials: Collection[str]) -> list[str]:
        self.look()
        found = []
        for settings, prefix in self._served():
            of_prefix = [*self._of_starts(prefix), *_of_counting(settings, prefix)]
            found += [f"{prefix.storage.location}: {each}" for each in of_prefix]
        for settings in self._run.plan().stages:
            found += [f"{settings.name}: {each}" for each in self._of_ending(settings)]
        leaks = [at for each in credentials for at in holding(each.encode(), self._run.storage)]
        found += [f"a credential is in {at}" for at in leaks if not at.endswith("/run.token")]
        return found + [f"`train` printed {s}" for s in (*credentials, "Traceback") if s in output]

    def _served(self) -> Iterator[tuple[StageSettings, Stage]]:
        """Each prefix that a server writes: a stage's, or those of a population's slots."""
        plan = self._run.find_plan()
        for settings in plan.stages if plan else ():
            names = self._run.storage.names(settings.name)
            slots = [f"{settings.name}/{name}" for name in names if name.startswith("slot-")]
            for name in slots if settings.members > 1 else [settings.name]:
                yield settings, self._run.stage(name)

    def _sound(self, prefix: Stage) -> dict[str, Manifest]:
        return {
            location: manifest
            for location, manifest in self._committed.items()
            if location.startswith(f"{prefix.storage.location}/") and location not in self._damaged
        }

    def _of_starts(self, prefix: Stage) -> Iterator[str]:
        """Each server must have begun with the newest sound checkpoint."""
        for start in (event for event in prefix.history() if event.kind == "start"):
            loaded = f"{prefix.storage.location}/checkpoints/{start.checkpoint}"
            if self._damaged.get(loaded, start.time) < start.time:
                yield f"the damaged {start.checkpoint} was loaded"
            for location, manifest in self._sound(prefix).items():
                if manifest.created.timestamp() < start.time and location > loaded:
                    yield f"{location} was committed, but a server went on from {start.checkpoint}"

    def _of_ending(self, settings: StageSettings) -> Iterator[str]:
        stage = self._run.stage(settings.name)
        status, population = stage.status(), stage.population()
        if status.state != "succeeded" or status.counters.steps < settings.steps:
            yield f"it is {status.state} at step {status.counters.steps:,}"
        if status.transfer and status.transfer.parent in self._damaged:
            yield "it began with damaged weights"
        if population and sum(each.steps for each in population.members) != status.counters.steps:
            yield "its members' steps don't add up"
        scored = [each for each in self._sound(stage).values() if each.score]
        leader = max(reversed(scored), key=lambda each: each.score.mean, default=None)
        if not population and leader and status.best.score != leader.confirmed:
            yield "its best checkpoint is lost"


def _of_counting(settings: StageSettings, prefix: Stage) -> Iterator[str]:
    """Each unroll is counted once, with a gradient that was either applied or dropped."""
    counters = prefix.checkpoints.all()[-1].manifest.counters
    gradients = counters.updates + counters.stale_gradients + counters.non_finite_gradients
    batch = settings.games_per_actor * settings.unroll
    unrolls, rest = divmod(counters.steps, batch)
    is_ppo = settings.algorithm == "ppo"
    most = settings.ppo_epochs * math.ceil(batch / settings.ppo_minibatch) if is_ppo else 1
    if rest or not unrolls <= gradients <= most * unrolls:
        yield f"{counters.steps:,} steps were counted for {gradients:,} gradients"
    steps = [event.steps for event in prefix.history() if event.kind == "progress"]
    if any(before > after for before, after in pairwise(steps)):
        yield "its history goes over some steps twice"


def holding(secret: bytes, storage: Storage) -> Iterator[str]:
    """The locations of the objects that have it in them."""
    for name in storage.names():
        if storage.names(name):
            yield from holding(secret, storage.at(name))
        else:
            with suppress(MissingError, DamagedError):  # An empty folder.
                if secret in storage.read(name):
                    yield storage.at(name).location
