"""The course of a stage: its start, checkpoints, evaluations, rollbacks and end."""

import math

from sc2agent.checkpoints import Checkpoint, Score, Vector
from sc2agent.errors import AcademyError
from sc2agent.results import Evaluation
from sc2agent.runs import Assignment, Ending, HeldLock, ending_of
from sc2agent.server.checkpointing import flat_weights, load
from sc2agent.server.controller import Controller
from sc2agent.server.sessions import EvaluationJob
from sc2agent.server.store import ParameterStore
from sc2agent.settings import GameSpec
from sc2agent.storage import DamagedError

MOST_NON_FINITE_IN_A_ROW = 100
AFTER_IMITATION = "the end of imitation"  # Pins the weights from which RL went on alone.
COLLAPSE_STANDARD_ERRORS = 3.0


class StageController(Controller):
    """Evaluations choose the best checkpoint, and so the highest of them flatters it.

    A leader therefore plays again, on fresh episodes. That confirmed score is the one that
    is shown, and that the gates go by.
    """

    def __init__(self, assignment: Assignment, writer: HeldLock) -> None:
        super().__init__(assignment, writer)
        self._evaluations: list[EvaluationJob] = []
        self._confirmation: EvaluationJob | None = None

    def tick(self) -> Ending | None:
        store = self.queue.store or self._start()
        if store is None:
            return None
        for job in list(self._evaluations):
            if job.result:
                self._record_evaluation(job, job.result)
        if self._confirmation and self._confirmation.result:
            self._record_confirmation(self._confirmation, self._confirmation.result)
        if ending := self._ending():
            return ending
        if self.collapses_in_a_row >= self.settings.rollback_patience:
            self._roll_back(store)
        if store.non_finite_in_a_row >= MOST_NON_FINITE_IN_A_ROW:
            raise AcademyError(
                f"{MOST_NON_FINITE_IN_A_ROW} gradients in a row were not finite. "
                "Try a lower learning_rate or reward_scale."
            )
        if leader := self._leader_to_confirm():
            self._confirm(leader)
        if self._evaluation_is_due(store):
            self._evaluate_now(store)
        elif self._save_timer.is_due:
            self._save(store.snapshot())
        return None

    def _jobs(self) -> list[EvaluationJob]:
        return [*self._evaluations, *filter(None, [self._confirmation])]

    def _start(self) -> ParameterStore | None:
        snapshot = self._restore_or_init()
        if snapshot is None:
            return None
        store = ParameterStore(self.settings, snapshot, self._stored_anchor())
        first = self._checkpoints.kept[0]
        is_unjudged = not first.manifest.counters.steps and not first.manifest.score
        weights = self._sound_weights(first) if is_unjudged else None
        self.reporter.start(snapshot.counters)
        self._save_timer.restart()
        # Opened and posted as one, or the first actor might learn before it evaluates.
        with self.queue.changing():
            self.queue.open(store)
            if weights is not None:
                self._evaluate(first, weights)
        return store

    def _stored_anchor(self) -> str:
        """The weights with which reinforcement learning began, if they had learned this map."""
        settings = self.settings
        is_anchored = settings.anchor_weight and settings.starts_trained
        for checkpoint in self._checkpoints.kept if is_anchored else ():
            has_teacher_left = checkpoint.manifest.counters.steps >= settings.imitation_steps
            is_kept = checkpoint is self._checkpoints.kept[0] or checkpoint.is_pinned()
            if has_teacher_left and is_kept and self._sound_weights(checkpoint) is not None:
                return checkpoint.location
        return ""

    def _evaluation_is_due(self, store: ParameterStore) -> bool:
        steps, every = store.current.counters.steps, self.settings.steps_between_evaluations
        last_steps = self._steps_last_asked_about()
        if store.is_spent:
            return last_steps < steps
        if self._teacher_has_just_left(steps):
            return True
        last_one_is_near = self.settings.steps - steps < every / 2
        is_time = steps // every > last_steps // every
        return is_time and not self._evaluations and not last_one_is_near

    def _teacher_has_just_left(self, steps: int) -> bool:
        return self._steps_last_asked_about() < self.settings.imitation_steps <= steps

    def _steps_last_asked_about(self) -> int:
        """Evaluations may come back in any order."""
        asked = [*self._checkpoints.evaluated, *(job.checkpoint for job in self._evaluations)]
        return max((checkpoint.manifest.counters.steps for checkpoint in asked), default=0)

    def _evaluate_now(self, store: ParameterStore) -> None:
        snapshot = store.snapshot()
        checkpoint = self._save(snapshot)
        if self._teacher_has_just_left(snapshot.counters.steps):
            checkpoint.pin(AFTER_IMITATION)
            store.anchor = checkpoint.location if self.settings.anchor_weight else ""
        self._evaluate(checkpoint, snapshot.weights)

    def _evaluate(self, checkpoint: Checkpoint, weights: Vector) -> None:
        # Every evaluation of a stage plays the same games, which makes them easier to compare.
        episodes, seed = self.settings.eval_episodes, self.settings.seed_for("evaluation")
        self._evaluations.append(self._post(checkpoint, weights, episodes, seed))

    def _record_evaluation(self, job: EvaluationJob, evaluation: Evaluation) -> None:
        settings, leader = self.settings, self._checkpoints.leader
        score = Score.of(evaluation, settings.part(GameSpec))
        self._checkpoints.score(job.checkpoint, score)
        self._evaluations.remove(job)
        self.queue.withdraw(job)
        steps = job.checkpoint.manifest.counters.steps
        # Earlier weights that score less than later ones have not collapsed.
        if leader and leader.manifest.score and leader.manifest.counters.steps < steps:
            by_outcome = settings.reward == "win_loss" and settings.map_info.players > 1
            collapsed = has_collapsed(
                score, leader.manifest.score, drop=settings.rollback_drop, floor=-1.0 * by_outcome
            )
            self.collapses_in_a_row = self.collapses_in_a_row + 1 if collapsed else 0
        self.reporter.note("evaluation", steps, job.checkpoint, score.figures)
        self.reporter.flush()

    def _leader_to_confirm(self) -> Checkpoint | None:
        """One that may end the stage, or that has passed the best by more than its own error.

        Any other can wait: it may be overtaken, and its confirmation would then be wasted.
        """
        leader, target = self._checkpoints.leader, self.settings.target
        if self._confirmation or not leader or leader.manifest.confirmed:
            return None
        score, best, steps = leader.manifest.score, self._checkpoints.best, self._judged_steps()
        assert score
        if steps >= self.settings.steps or (target is not None and score.mean >= target):
            return leader
        to_beat = best.manifest.score if best and best.manifest.confirmed else None
        has_passed = to_beat is None or score.mean - (score.error or 0) > to_beat.mean
        return leader if steps and has_passed else None

    def _confirm(self, leader: Checkpoint) -> None:
        if (weights := self._sound_weights(leader)) is not None:
            seed = self.settings.seed_for("confirmation", leader.manifest.counters.steps)
            self._confirmation = self._post(leader, weights, self.settings.eval_episodes, seed)

    def _record_confirmation(self, job: EvaluationJob, evaluation: Evaluation) -> None:
        score = Score.of(evaluation, self.settings.part(GameSpec))
        is_kept = job.checkpoint.name in {each.name for each in self._checkpoints.kept}
        if is_kept:
            self._checkpoints.confirm(job.checkpoint, score)
        self._confirmation = None
        self.queue.withdraw(job)
        steps = job.checkpoint.manifest.counters.steps
        self.reporter.note("confirmation", steps, job.checkpoint, score.figures)
        self.reporter.flush()

    def _roll_back(self, store: ParameterStore) -> None:
        leader = self._checkpoints.leader
        if self.settings.rollback and leader and not store.is_spent:
            try:
                store.roll_back(load(leader))
            except DamagedError as error:
                self._checkpoints.discard(leader, error)
                return
            self.collapses_in_a_row = 0
            snapshot = store.snapshot()
            self.reporter.note("rollback", snapshot.counters.steps, leader)
            self._save(snapshot)

    def _ending(self) -> Ending | None:
        best = self._checkpoints.best
        is_settled = not self._jobs() and best is self._checkpoints.leader
        steps = self._judged_steps() if is_settled else 0
        return ending_of(self.settings, steps, best.manifest.confirmed if best else None)

    def _judged_steps(self) -> int:
        last = self._checkpoints.last_evaluated
        return last.manifest.counters.steps if last else 0

    def _sound_weights(self, checkpoint: Checkpoint) -> Vector | None:
        try:
            return flat_weights(checkpoint)
        except DamagedError as error:
            self._checkpoints.discard(checkpoint, error)
            return None


def has_collapsed(score: Score, best: Score, *, drop: float, floor: float) -> bool:
    """Whether `score` is both far below `best`, and further than chance would put it.

    Far is more than the share `drop` of what the best had gained over `floor`, the score of an
    agent that achieves nothing. Chance is judged from the spread of the episodes on both sides.
    """
    if best.mean <= floor or score.error is None or best.error is None:
        return False
    lost, noise = best.mean - score.mean, math.hypot(score.error, best.error)
    return lost >= drop * (best.mean - floor) and lost > COLLAPSE_STANDARD_ERRORS * noise
