"""Runs a population stage: the launcher hands out turns to slots, and records their outcomes.

The state is saved before anything is done about it, so a kill at any point only repeats a step.
"""

import math
import time
from contextlib import ExitStack, suppress

from sc2academy import wording
from sc2academy.fleets import Fleet, FleetError
from sc2academy.fleets.protocol import Notify
from sc2academy.launcher.locks import acquire, leased, retrying_storage
from sc2academy.launcher.population_reporter import PopulationReporter, combined, open_player
from sc2academy.population.evolution import drop_player, record_outcome
from sc2academy.population.scheduler import init_population, next_job
from sc2academy.population.standings import whose_score
from sc2agent.checkpoints import Checkpoint, Counters
from sc2agent.checkpoints.store import CHECKPOINTS, SLOT
from sc2agent.runs import Assignment, Ending, Run, Status, ending_of
from sc2agent.runs.population import START, Population
from sc2agent.runs.status import LAUNCHER_STOPPED, STATUS_SECONDS
from sc2agent.runs.turns import POPULATION, Outcome, Turn
from sc2agent.settings import StageSettings
from sc2agent.storage import DamagedError, StorageError
from sc2agent.timer import Backoff, Timer


class Slot:
    """A server and its actors, which play one turn after another without a restart.

    Holds the slot's lease until `leases` is closed.
    """

    def __init__(
        self,
        run: Run,
        settings: StageSettings,
        index: int,
        fleet: Fleet,
        notify: Notify,
        leases: ExitStack,
    ) -> None:
        self.name = f"{SLOT}{index}"
        self.stage = run.stage(f"{settings.name}/{self.name}")
        self._lease = leases.enter_context(leased(self.stage, settings, notify))
        name = f"{settings.name}/{self.name}"
        assignment = Assignment(run.location, name, self._lease.epoch, settings.modules)
        self.workers = fleet.workers(
            assignment, settings, lambda text: notify(f"{self.name}: {text}")
        )
        self.status = Status()
        self._turn, self._assigned_at = self.stage.turn(), time.monotonic()
        self._seconds_by_steps: dict[int, float] = {}  # How long the last such turn took.
        self._status_timer = Backoff(run.storage.poll_seconds, run.storage.quiet_seconds)
        self._outcome_timer = Timer(0)

    def supervise(self) -> None:
        if self._status_timer.is_due:
            self.status = status = self.stage.reported_status()
            if status.lease == self._lease.epoch and status.state == "failed":
                raise FleetError(f"{self.name}: {status.reason}")
            self._status_timer.wait_longer()
        if self.workers.supervise(self.status):
            self._status_timer.hurry()

    def scale(self, settings: StageSettings) -> None:
        self.workers.scale(settings)
        self.stage.write_settings(self._lease, settings)

    def assign(self, turn: Turn | None) -> None:
        if turn != self._turn:
            self.stage.write_turn(self._lease, turn)
            self._turn, self._assigned_at, self._outcome_timer = turn, time.monotonic(), Timer(0)

    def outcome_of(self, turn: Turn) -> Outcome | None:
        """Looks most often at about the time that the last such turn took."""
        if not self._outcome_timer.is_due:
            return None
        seconds, outcome = time.monotonic() - self._assigned_at, self.stage.outcome()
        if outcome and outcome.turn == turn.number:
            self._seconds_by_steps[turn.steps] = seconds
            return outcome
        left = 0.8 * self._seconds_by_steps.get(turn.steps, 0) - seconds
        self._outcome_timer = Timer(min(max(left, -left / 4), self.stage.storage.quiet_seconds))
        return None

    def spent_on(self, turn: Turn) -> Counters:
        mark = self.status.turn
        if mark is None or mark.number != turn.number:
            return Counters()
        return self.status.counters - mark.began

    def first_checkpoint(self) -> str | None:
        checkpoints = self.stage.checkpoints.all()
        return f"{self.name}/{CHECKPOINTS}/{checkpoints[0].name}" if checkpoints else None

    @property
    def is_live(self) -> bool:
        return self.status.lease == self._lease.epoch and self.status.state == "running"


class PopulationWorkers:
    def __init__(
        self, assignment: Assignment, settings: StageSettings, fleet: Fleet, notify: Notify
    ) -> None:
        self._stage = assignment.stage
        self._settings, self._notify = settings, notify
        retry = retrying_storage(notify)
        with ExitStack() as held:
            self._writer = held.enter_context(
                retry(lambda: acquire(self._stage.writer, self._stage.storage.location))
            )
            self._leases = held.enter_context(ExitStack())
            self._slots = [
                Slot(assignment.run, settings, index, fleet, notify, self._leases)
                for index in range(settings.slots or 1)
            ]
            self._reporter = PopulationReporter(
                self._stage, settings, self._writer, assignment.lease or 0
            )
            self._held = held.pop_all()
        self._began = time.monotonic() - self._reporter.status.counters.seconds
        self._population: Population | None = None
        self._pinned: set[str] | None = None  # The players' checkpoints. None if any may be.
        self._status_timer, self._audit_timer = Timer(0), Timer(0)

    def supervise(self, status: Status) -> bool:
        try:
            self._tick()
        except StorageError:
            self._population = None  # Reload it: the copy in memory may not have been saved.
            raise
        return self._reporter.status.state != "running"

    def scale(self, settings: StageSettings) -> None:
        for slot in self._slots:
            slot.scale(settings)
        self._reporter.want_actors(settings)

    def stop(self) -> None:
        with self._held:
            self._leases.close()
            for slot in self._slots:
                slot.workers.stop()
            with suppress(StorageError):
                # Read it back: a write of the ending may have raised and still arrived.
                if self._stage.reported_status().state == "running":
                    for slot in self._slots:
                        slot.status = slot.stage.reported_status()
                    self._report(Ending("interrupted", LAUNCHER_STOPPED))

    def _tick(self) -> None:
        if self._reporter.status.state != "running":
            self._reporter.repeat()
            return
        for slot in self._slots:
            slot.supervise()
        is_new = self._population is None
        population = self._population = self._population or self._load()
        if population:
            changes = [step(population) for step in (self._audit, self._collect, self._schedule)]
            if (is_new or any(changes)) and not self._act_on(population):
                return
        ending = self._ending(population) if population else None
        if ending or self._status_timer.is_due:
            self._report(ending)
            self._status_timer = Timer(STATUS_SECONDS)
        if population and ending:
            self._notify(f"{self._settings.name}: its score is of {whose_score(population)}")

    def _act_on(self, population: Population) -> bool:
        """Saves the state and carries it out. False on damaged weights, for the next audit."""
        self._stage.write_population(self._writer, population)
        for index, slot in enumerate(self._slots):
            slot.assign(population.running.get(index))
        try:
            self._reporter.publish(population)
        except DamagedError:
            self._population, self._audit_timer = None, Timer(0)
            return False
        self._unpin_unneeded(population)
        return True

    def _unpin_unneeded(self, population: Population) -> None:
        """A slot pins each turn's result. Its next save deletes those that are unpinned here."""
        storage = self._stage.storage
        needed = {player.checkpoint for player in population.players.values() if player.checkpoint}
        running = {turn.number for turn in population.running.values()}
        if self._pinned is None:
            slots = [f"{name}/{CHECKPOINTS}" for name in storage.names() if name.startswith(SLOT)]
            self._pinned = {f"{slot}/{name}" for slot in slots for name in storage.names(slot)}
        for key in self._pinned - needed:
            with suppress(DamagedError):
                each = Checkpoint.find(storage.at(key))
                if each and not (each.manifest.turn and each.manifest.turn.number in running):
                    each.unpin(POPULATION)
        self._pinned = needed

    def _audit(self, population: Population) -> bool:
        """Now and then, verifies the weights that are in use. A slot can't go on without them."""
        if not self._audit_timer.is_due:
            return False
        in_turns = (name for turn in population.running.values() for name in turn.checkpoints)
        shown = (population.best or START, *population.nash, *population.elites.values())
        lost = {}
        for name in {*in_turns, *shown}:
            try:
                open_player(self._stage, population.players[name])
            except DamagedError as error:
                lost[name] = error
        if START in lost:
            raise FleetError(f"The weights that all members began with are lost. {lost[START]}")
        for name, damage in lost.items():
            self._notify(f"{self._settings.name}: going on without {name}. {damage}")
            drop_player(population, self._settings, name)
            self._pinned = None
        least = 10 * self._stage.storage.quiet_seconds  # From a bucket, it downloads them all.
        self._audit_timer = Timer(max(self._settings.checkpoint_seconds, least))
        return bool(lost)

    def _load(self) -> Population | None:
        """None until the first slot has committed the weights that all begin with."""
        if population := self._stage.population():
            running = population.running.items()
            population.running = {i: turn for i, turn in running if i < len(self._slots)}
            return population
        first = self._slots[0].first_checkpoint()
        return init_population(self._settings, first) if first else None

    def _collect(self, population: Population) -> bool:
        before = len(population.running)
        for index, slot in enumerate(self._slots):
            if (turn := population.running.get(index)) and (outcome := slot.outcome_of(turn)):
                if self._pinned is not None:
                    self._pinned.add(outcome.checkpoint)
                under_way = self._under_way(population)
                takeover = record_outcome(population, self._settings, index, outcome, under_way)
                self._reporter.note_outcome(population, turn, outcome)
                if takeover:
                    self._notify(
                        f"{self._settings.name}: member {takeover.loser} lost to member "
                        f"{takeover.winner}, and goes on from {takeover.player}"
                    )
        return len(population.running) < before

    def _schedule(self, population: Population) -> bool:
        before = population.turns
        for index in range(len(self._slots)):
            if index not in population.running and (turn := next_job(population, self._settings)):
                population.running[index] = turn
                if turn.is_playoff:
                    self._announce_match(turn, population)
        return population.turns > before

    def _announce_match(self, turn: Turn, population: Population) -> None:
        """A play-off takes no training steps, so nothing else shows that it goes on."""
        [(opponent, games)] = turn.matches.items()
        number = len(population.playoffs) + sum(t.is_playoff for t in population.running.values())
        self._notify(
            f"{self._settings.name}: play-off {number}/{math.comb(len(population.finalists), 2)}: "
            f"{turn.player} against {opponent}, {wording.counted(games, 'game')}"
        )

    def _under_way(self, population: Population) -> dict[int, Counters]:
        return {
            index: self._slots[index].spent_on(turn) for index, turn in population.running.items()
        }

    def _ending(self, population: Population) -> Ending | None:
        """The gates go by the best player's confirmed score."""
        best = population.best
        # A league hands on its mixture too, so it ends only while the best has the most weight.
        if best is None or (self._settings.league and best != population.leader):
            return None
        judged_steps = 0 if population.running else population.counters.steps
        return ending_of(self._settings, judged_steps, population.players[best].confirmed)

    def _report(self, ending: Ending | None) -> None:
        live = [slot.status for slot in self._slots if slot.is_live]
        fields = combined([slot.status for slot in self._slots], live)
        if population := self._population:
            counters = sum(self._under_way(population).values(), population.counters)
            unsaved = sum(s.status.counters.steps - s.status.saved_steps for s in self._slots)
            fields["counters"] = counters.model_copy(
                update={"seconds": time.monotonic() - self._began}
            )
            fields["saved_steps"] = max(counters.steps - unsaved, population.counters.steps)
        status = self._reporter.status.revised(**fields)
        self._reporter.report(status.ended(*ending) if ending else status)
