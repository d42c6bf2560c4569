"""Publishes a population as any stage is published: a status, a history and a best checkpoint."""

import math
import statistics
import time
from collections.abc import Sequence
from typing import Any

from sc2agent.checkpoints import Checkpoint, Counters
from sc2agent.checkpoints.checkpoint import committed
from sc2agent.checkpoints.mixture import FOLDER, Index, write_mixture
from sc2agent.runs import Evaluated, Event, HeldLock, Stage, Status
from sc2agent.runs.event import EventKind
from sc2agent.runs.history import progress_interval
from sc2agent.runs.population import Player, Population
from sc2agent.runs.stage import StatusWriter
from sc2agent.runs.turns import Outcome, Turn
from sc2agent.settings import StageSettings
from sc2agent.timer import Timer

_OF_EPISODES = ("score", "score_error", "win_rate")  # Progress values, from training episodes.


class PopulationReporter:
    def __init__(self, stage: Stage, settings: StageSettings, writer: HeldLock, lease: int) -> None:
        self._stage, self._settings, self._writer = stage, settings, writer
        self.status = stage.reported_status().resumed(lease, None)
        self.want_actors(settings)
        self._statuses = StatusWriter(stage, writer)
        self._history = stage.history_writer(writer, settings.game)
        self._progress_timer, self._is_unflushed = Timer(0), False
        self._published_best: str | None = None
        self._published_index: Index | None = None
        self.note("start", self.status.saved_steps)

    def want_actors(self, settings: StageSettings) -> None:
        wanted = (settings.actors or 1) * (settings.slots or 1)
        self.status = self.status.revised(actors_wanted=wanted)

    def report(self, status: Status) -> None:
        if status.state != "running":
            self.note("end", status.counters.steps)
        if self._is_unflushed:
            self._writer.check()
            self._history.flush()
            self._is_unflushed = False
        self._statuses.publish(status)
        self.status = status
        if self._progress_timer.is_due and status.recent and status.steps_per_second:
            own = {"actors": status.actors, "steps_per_second": status.steps_per_second}
            values = status.recent | status.counters.model_dump(exclude={"steps"}) | own
            self.note("progress", status.counters.steps, values)
            self._progress_timer = Timer(progress_interval(status.counters.seconds))

    def repeat(self) -> None:
        """For a last status that was damaged before the launcher had read it back."""
        self._statuses.publish(self.status)

    def note(self, kind: EventKind, steps: int, values: dict[str, float] | None = None) -> None:
        self._history.add(Event(kind=kind, time=time.time(), steps=steps, values=values or {}))
        self._is_unflushed |= kind != "progress"

    def note_outcome(self, population: Population, turn: Turn, outcome: Outcome) -> None:
        """Adds a recorded turn's score to the history, at the steps of the weights that played."""
        if turn.is_playoff:
            return
        member, steps = turn.member, population.counters.steps
        if member is None:
            player = population.players[turn.player]
            member, steps = player.member, player.stage_steps
        values = outcome.score.figures | ({} if member is None else {"member": member})
        self.note("confirmation" if turn.confirms else "evaluation", steps, values)

    def publish(self, population: Population) -> None:
        """Brings the stage's own checkpoint, and a league's mixture, up to date."""
        name, newest = list(population.players.items())[-1]
        if newest.score:
            latest = Evaluated(checkpoint=name, steps=newest.stage_steps, score=newest.score)
            self.status = self.status.revised(latest=latest)
        best = population.best
        if best is None:
            self.status = self.status.revised(best=None)
        elif best != self._published_best and population.players[best].confirmed:
            self._publish_best(population.players[best])
            self._published_best = best
        index = _index_of(population) if self._settings.league else None
        if index and index != self._published_index:
            players = {n: open_player(self._stage, population.players[n]) for n in index.weights}
            self._writer.check()
            write_mixture(self._stage.storage.at(FOLDER), index, players)
            self._published_index = index

    def _publish_best(self, player: Player) -> None:
        stored, source = self._stage.checkpoints, open_player(self._stage, player)
        assert player.confirmed
        counters = Counters(steps=player.stage_steps)
        own = {
            "counters": counters,
            "score": player.score,
            "confirmed": player.confirmed,
            "turn": None,
            "optimizer_updates": 0,
        }
        copy = stored.add(self._writer, source.manifest.model_copy(update=own), source.weights, {})
        for older in stored.all():
            if older.name == copy.name:
                continue
            if older.is_pinned():  # It must stay, but its score must not outrank the new best.
                stored.score(self._writer, older, None)
            else:
                stored.remove(older.name)
        best = Evaluated(
            checkpoint=copy.name, steps=counters.steps, score=player.confirmed, confirmed=True
        )
        self.status = self.status.revised(best=best, taught_on=copy.manifest.taught_on)


def open_player(stage: Stage, player: Player) -> Checkpoint:
    """A player's weights, which are among a slot's checkpoints. Raises DamagedError."""
    assert player.checkpoint
    return committed(stage.storage.at(player.checkpoint))


def combined(slots: Sequence[Status], live: Sequence[Status]) -> dict[str, Any]:
    """The fields of the stage's status that come from its slots', of which `live` are running."""
    names = {name for each in live for name in each.recent} - set(_OF_EPISODES)
    means = {n: statistics.fmean(s.recent[n] for s in live if n in s.recent) for n in names}
    scores = _training_scores([each for each in live if each.counters.steps])
    return {
        "actors": sum(each.actors for each in live),
        "steps_per_second": sum(each.steps_per_second for each in live),
        "evaluating": any(each.evaluating for each in live),
        "training_score": scores.get("score"),
        "recent": means | scores,
        "totals": {
            name: sum(each.totals.get(name, 0) for each in slots)
            for name in {name for each in slots for name in each.totals}
        },
        "storage_failures": sum(each.storage_failures for each in slots),
        "saved_at": max((each.saved_at for each in slots if each.saved_at), default=None),
        "transfer": slots[0].transfer,
    }


def _training_scores(slots: Sequence[Status]) -> dict[str, float]:
    """The mean over the slots, once all have a score, and the standard error of that mean.

    The slots with the shortest episodes have a score first, so a mean of those would be biased.
    """
    scores = {}
    for name in _OF_EPISODES:
        if slots and all(name in each.recent for each in slots):
            values = [each.recent[name] for each in slots]
            total = math.hypot(*values) if name == "score_error" else sum(values)
            scores[name] = total / len(slots)
    return scores


def _index_of(population: Population) -> Index:
    weights = dict.fromkeys(population.elites.values(), 0.0) | population.nash
    return Index(weights=weights, elites=population.elites)
