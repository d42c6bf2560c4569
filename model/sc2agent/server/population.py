"""The course of a population's slot: one member's turn after another, with no restart between."""

import logging
import math
import random
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import replace

from sc2agent.checkpoints import Counters, Score, TurnMark, Vector
from sc2agent.checkpoints.checkpoint import committed
from sc2agent.checkpoints.store import CHECKPOINTS
from sc2agent.results import Evaluation
from sc2agent.runs import Assignment, HeldLock
from sc2agent.runs.turns import POPULATION, Outcome, Tally, Turn
from sc2agent.server.checkpointing import load
from sc2agent.server.controller import Controller
from sc2agent.server.sessions import EvaluationJob
from sc2agent.server.store import ParameterStore, Snapshot
from sc2agent.settings import GameSpec, StageSettings
from sc2agent.storage import DamagedError, open_storage
from sc2agent.tasks import Learn
from sc2agent.timer import Backoff

IDLE_POLL_SECONDS = 2

log = logging.getLogger(__name__)
_RANDOM = random.Random()  # An inline fleet must leave its caller's own generator alone.


class TurnStore(ParameterStore):
    """Its counters are the slot's, which only rise. Its schedules go by the member's steps."""

    def __init__(
        self, stage: StageSettings, turn: Turn, agents: Mapping[str, str], start: Snapshot
    ) -> None:
        assert start.turn
        self._turn, self._agents, self._began_at = turn, agents, start.turn.began.steps
        own = stage.model_copy(update={**turn.values, "steps": stage.steps_per_member})
        if stage.openings and not turn.opening:
            own = own.model_copy(update={"use_teachers": False})
        # A member is held to the weights that began its turn, so a population can still drift.
        is_anchored = own.anchor_weight and turn.first_step >= own.imitation_steps
        super().__init__(own, start, agents[turn.player] if is_anchored else "")

    @property
    def is_spent(self) -> bool:
        return self.current.counters.steps >= self._began_at + self._turn.steps

    def _on_schedule(self, counters: Counters) -> Counters:
        steps = self._turn.first_step + counters.steps - self._began_at
        return counters.model_copy(update={"steps": steps})

    def _task(self, weights: Vector, so_far: Counters) -> Learn:
        turn, task = self._turn, super()._task(weights, so_far)
        opponent = task.opponent
        if turn.opponents:
            [name] = _RANDOM.choices(list(turn.opponents), list(turn.opponents.values()))
            opponent = self._agents.get(name, name)
        return replace(
            task,
            opponent=opponent,
            unit_bonus=turn.unit_bonus,
            opening=turn.opening,
            lineage=turn.lineage,
        )


class SlotController(Controller):
    """Runs the turns that a population's launcher deals to this slot. The launcher ends the stage.

    It never rolls back: a member that collapses loses its next tournament.
    """

    def __init__(self, assignment: Assignment, writer: HeldLock) -> None:
        super().__init__(assignment, writer)
        self._stage_location, _, self._name = self._stage.storage.location.rpartition("/")
        self._idle: Snapshot | None = None  # What the slot held when this server began.
        self._turn: Turn | None = None
        self._is_answered = False
        self._matches: dict[str, EvaluationJob] = {}
        storage = self._stage.storage
        self._look_timer = Backoff(storage.poll_seconds, storage.quiet_seconds)

    def tick(self) -> None:
        if self._idle is None:
            self._idle = self._restore_or_init()
            if self._idle is None:
                return
            self.reporter.start(self._idle.counters)
        if self._look_timer.is_due:
            turn = self._stage.turn()
            if turn != self._turn:
                self._drop_turn()
                if turn:
                    self._begin(turn)
            is_waiting = self._turn is None or self._is_answered
            self._look_timer.wait_longer(at_most=IDLE_POLL_SECONDS if is_waiting else math.inf)
        turn, store = self._turn, self.queue.store
        if turn is None or store is None or self._is_answered:
            return
        if not store.is_spent:
            if self._save_timer.is_due:
                self._save(store.snapshot())
        elif not self._matches:
            self._post_matches(turn, store.snapshot())
        elif all(job.result for job in self._matches.values()):
            self._answer(turn, store.snapshot())

    def _jobs(self) -> Iterable[EvaluationJob]:
        return self._matches.values()

    def _drop_turn(self) -> None:
        """Gradients that are still to come go to the old weights, which ignore them."""
        if store := self.queue.store:
            store.close()
        self._withdraw_matches()
        self._turn = None

    def _begin(self, turn: Turn) -> None:
        old = self.queue.store
        held = old.snapshot() if old else self._idle
        assert held
        agents = {name: f"{self._stage_location}/{key}" for name, key in turn.checkpoints.items()}
        outcome = self._stage.outcome()
        try:
            self._player = committed(open_storage(agents[turn.player]))
            if not held.turn or held.turn.number != turn.number:
                mark = TurnMark(number=turn.number, began=held.counters)
                held = replace(load(self._player), counters=held.counters, turn=mark)
        except DamagedError as error:
            log.warning("Waiting for the launcher to deal another turn. %s", error)
            self._turn, self._is_answered = turn, True
            return
        self._turn, self._agents = turn, agents
        self._is_answered = outcome is not None and outcome.turn == turn.number
        self.queue.open(TurnStore(self.settings, turn, agents, held))

    def _post_matches(self, turn: Turn, snapshot: Snapshot) -> None:
        checkpoint = self._save(snapshot) if turn.steps else self._player
        seed = self.settings.seed_for("evaluation", turn.number)
        for name, games in turn.matches.items():
            opponent = self._agents.get(name, name)
            self._matches[name] = self._post(checkpoint, snapshot.weights, games, seed, opponent)

    def _answer(self, turn: Turn, snapshot: Snapshot) -> None:
        assert snapshot.turn
        results = {name: job.result for name, job in self._matches.items() if job.result}
        first, key = next(iter(turn.matches)), turn.checkpoints[turn.player]
        score = Score.of(results[first], self.settings.part(GameSpec), first)
        if turn.steps:
            checkpoint = self._matches[first].checkpoint
            self._checkpoints.score(checkpoint, score)
            checkpoint.pin(POPULATION)  # Before the launcher hears of it. The launcher unpins it.
            key = f"{self._name}/{CHECKPOINTS}/{checkpoint.name}"
        outcome = Outcome(
            turn=turn.number,
            checkpoint=key,
            spent=snapshot.counters - snapshot.turn.began,
            score=score,
            tallies={name: Tally.of(result.episodes) for name, result in results.items()},
            behaviour=_mean_behaviour(list(results.values())),
        )
        self._stage.write_outcome(self._writer, outcome)
        self._is_answered = True
        self._look_timer.hurry()
        self._withdraw_matches()

    def _withdraw_matches(self) -> None:
        for job in self._matches.values():
            self.queue.withdraw(job)
        self._matches = {}


def _mean_behaviour(matches: list[Evaluation]) -> dict[str, float]:
    names = matches[0].behaviour
    return {name: statistics.fmean(match.behaviour[name] for match in matches) for name in names}
