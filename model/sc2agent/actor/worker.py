"""One actor's network and games: a task in, a result out."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import cycle
from pathlib import Path

import numpy as np

from sc2agent.actor.reward_terms import RewardTerms
from sc2agent.actor.rollout import Rollout, RolloutCollector
from sc2agent.actor.teacher import ForeignTeacher, ScriptedTeacher, Teacher, TrainedTeacher
from sc2agent.agents.evaluation import evaluate
from sc2agent.agents.self_play import SelfPlayGames
from sc2agent.agents.trained import TrainedAgent
from sc2agent.algorithms import Models, make_algorithm
from sc2agent.checkpoints import Vector, open_checkpoint
from sc2agent.checkpoints.migration import upgraded
from sc2agent.errors import BadInputError
from sc2agent.games import Games, behaviour, open_games
from sc2agent.games.interfaces import joined
from sc2agent.games.protocol import SimOptions
from sc2agent.inference import Policy, make_inference
from sc2agent.inference.graph import GraphInference
from sc2agent.networks import build_network
from sc2agent.networks.weights import Weights
from sc2agent.results import ACTIVITIES, Evaluation, Update
from sc2agent.scripts import OPENINGS, opening_of
from sc2agent.settings import GameSpec, Hyperparameters, NetworkSpec, StageSettings
from sc2agent.settings.defaults import rehearsal_settings
from sc2agent.settings.learner import function_ids
from sc2agent.tasks import Evaluate, InitWeights, Learn, Phase, Result, Session, Task

MOST_WAITING_LINEAGES = 8


class RolloutWorker:
    """`seed` decides its games and its sampling. `teacher` locates a trained one.

    `traces` is a folder in which to keep the gradient's graphs, for the next process.
    """

    def __init__(
        self,
        stage: StageSettings,
        seed: int,
        teacher: str | None = None,
        traces: Path | None = None,
    ) -> None:
        self._stage, self._seed, self._spec = stage, seed, stage.part(NetworkSpec)
        self._trained_teacher = teacher
        inference = make_inference(self._spec)
        self.layout = inference.layout
        self.policy = Policy(inference, function_ids(stage.functions))
        own = inference.network if isinstance(inference, GraphInference) else None
        self._models = Models(own or build_network(self._spec, stage.seed_for("weights")), traces)
        self._fresh = None if own else self.layout.flatten(self._models.weights.to_dict())
        self._algorithm = make_algorithm(stage, self._models, seed)
        with ExitStack() as games:
            self._own = self._open(stage, games, self._teacher())
            rehearsed = [rehearsal_settings(stage, map) for map in stage.rehearse]
            self._rehearsed = [(self._open(each, games), each) for each in rehearsed]
            self._games = games.pop_all()
        self._by_lineage: dict[str, RolloutCollector] = {}  # The one used longest ago is first.
        self._rehearsals = cycle(self._rehearsed)
        self._updates: Iterator[Update] = iter(())  # What is left of the latest trajectory.
        self._generation, self._anchor, self._answered = 0, "", 0
        self._steps = self._rehearsed_steps = self._restarts_told = self._evaluation_restarts = 0
        self._seconds: dict[str, float] = defaultdict(float)  # By activity, since the last update.

    @property
    def progress(self) -> tuple[int, int]:
        """Changes with each task, and with each step of play. Any thread may ask."""
        return self._answered, self.policy.inference.calls

    def serve(self, session: Session, on_update: Callable[[Update], None] | None = None) -> None:
        """Answers a session's tasks until it has no more."""
        while True:
            with self._spending("waiting"):
                task = session.next_task()
            if task is None:
                return
            result = self.answer(task)
            if on_update and isinstance(result, Update):
                on_update(result)
            session.submit(result)
            self._answered += 1
            del task, result  # With the paper's networks, each holds 270 MB.

    def answer(self, task: Task) -> Result:
        match task:
            case InitWeights():
                return self.initial_weights()
            case Learn():
                return self.learn(task)
            case Evaluate():
                return self.evaluate(task)

    def initial_weights(self) -> Vector:
        """`compact`'s are kept from the start. The paper's are too large for that."""
        if self._fresh is not None:
            return self._fresh
        fresh = build_network(self._spec, self._stage.seed_for("weights"))
        return self.layout.flatten(Weights(fresh).to_dict())

    def learn(self, task: Learn) -> Update:
        """The latest trajectory's next gradient or, if it has none left, a new one's first."""
        with self._spending("network"):
            self._load(task.weights)
            update = next(self._updates, None) if task.generation == self._generation else None
            if update is None:
                self._generation, self._updates = task.generation, self._updates_of_a_rollout(task)
                update = next(self._updates)
        self._seconds["network"] -= self._seconds["game"]
        update.seconds.update({name: self._seconds.pop(name, 0.0) for name in ACTIVITIES})
        return update

    def evaluate(self, task: Evaluate) -> Evaluation:
        """Plays games of its own. Training's go on afterwards, unless they had to make room."""
        with self._spending("evaluation"):
            self._updates = iter(())  # By the end, the weights will have left that play far behind.
            self.policy.inference.load(task.weights)
            for collector in self._collectors():
                collector.set_aside()
            num_envs = min(task.episodes, self._stage.games_per_actor)
            agent = TrainedAgent(Policy(self.policy.inference, task.functions), num_envs, task.seed)
            game = self._stage.part(GameSpec)
            evaluation = evaluate(agent, game, task.episodes, task.seed, opponent=task.opponent)
        self._evaluation_restarts += evaluation.game_restarts
        return evaluation

    def close(self) -> None:
        self._games.close()

    def _updates_of_a_rollout(self, task: Learn) -> Iterator[Update]:
        """Only the first tells of the steps and the episodes, which count once."""
        rehearsed, hyper = "", task.hyperparameters
        if self._rehearsed and self._rehearsed_steps < self._stage.rehearsal_share * self._steps:
            collector, usual = next(self._rehearsals)
            rehearsed, hyper = usual.map, _for_rehearsal(usual, task)
            rollout = self._collect(collector, hyper, self._stage.unroll)
            self._rehearsed_steps += rollout.trajectory.rewards.size
        else:
            rollout = self._collect_own(task)
            if not task.anchor:  # The one that is loaded may be another member's.
                hyper = hyper.model_copy(update={"anchor_weight": 0.0})
        trajectory, is_first = rollout.trajectory, True
        self._steps += trajectory.rewards.size
        self._seconds["game"] += rollout.game_seconds
        for gradient in self._algorithm.gradients(trajectory, hyper, task.phase):
            is_scored = is_first and not rehearsed
            yield Update(
                gradient=gradient.vector,
                steps=trajectory.steps * is_first,
                finished=rollout.finished * is_scored,
                episodes=rollout.scored if is_scored else [],
                losses=gradient.losses,
                diagnostics=gradient.diagnostics,
                functions_seen=self.policy.repertoire.seen,
                game_restarts=self._new_restarts(),
                rehearsed=rehearsed,
            )
            is_first = False
        if is_first:
            raise BadInputError(f"{self._stage.algorithm} gave no gradient for a trajectory.")

    def _collect_own(self, task: Learn) -> Rollout:
        self._own = self._games_of(task.lineage)
        if task.opponent:
            self._own.set_opponent(task.opponent)
        if self._stage.openings:
            self._own.set_opening(OPENINGS.get(task.opening), self._stage.opening_bonus)
        self._own.set_unit_bonus(task.unit_bonus)
        if task.anchor and task.anchor != self._anchor:
            self._models.load_anchor(upgraded(open_checkpoint(task.anchor).weights))
            self._anchor = task.anchor
        length = self._stage.unroll
        if task.phase is Phase.IMITATION:
            length = min(length, self._stage.imitation_unroll)
        return self._collect(self._own, task.hyperparameters, length)

    def _games_of(self, lineage: str) -> RolloutCollector:
        """Each lineage's games wait for its next turn, as far as there is room for them."""
        kept, most = self._by_lineage, MOST_WAITING_LINEAGES if self._stage.game == "sim" else 1
        if lineage in kept or not kept:
            collector = kept.pop(lineage, self._own)
        elif len(kept) < most:
            collector = self._open(self._stage, self._games, self._teacher(), len(kept))
        else:
            collector = kept.pop(next(iter(kept)))
            collector.restart()
        kept[lineage] = collector
        return collector

    def _collect(self, collector: RolloutCollector, hyper: Hyperparameters, length: int) -> Rollout:
        is_greedy = self._stage.exploration == "epsilon_greedy"
        return collector.collect(length, hyper, hyper.epsilon if is_greedy else None)

    def _load(self, weights: Vector) -> None:
        self.policy.inference.load(weights)
        if not isinstance(self.policy.inference, GraphInference):  # That one shares the variables.
            self._models.weights.load_flat(weights)

    def _teacher(self) -> Teacher | None:
        stage, student, trained = self._stage, self.policy.encoding.interface, self._trained_teacher
        if trained:
            return TrainedTeacher(trained, student, stage.games_per_actor, self._seed)
        if stage.teacher and stage.is_taught_by_code:
            return ForeignTeacher(stage.teacher, student, stage.games_per_actor, self._seed)
        if stage.teacher and stage.is_taught_by_script:
            return ScriptedTeacher(stage.map, student, opening_of(stage.teacher, stage.map))
        return None

    def _open(
        self,
        stage: StageSettings,
        opened: ExitStack,
        teacher: Teacher | None = None,
        number: int = 0,
    ) -> RolloutCollector:
        spec, count, seed = stage.part(GameSpec), self._stage.games_per_actor, self._seed + number
        interface = teacher.interface if teacher else self.policy.encoding.interface
        terms = RewardTerms(stage.reward_terms, interface) if stage.reward_terms else None
        interface = terms.interface if terms else interface
        options = SimOptions("randomized" if self._stage.randomize else "nominal")
        games: Games
        if stage.league:
            games = SelfPlayGames(
                spec, joined(interface, behaviour.NEEDS), count, seed, spec.opponent, options
            )
        else:
            games = open_games(spec, interface, count, seed, options)
        opened.enter_context(closing(games))
        rng = np.random.default_rng(seed)
        return RolloutCollector(self.policy, games, spec, rng, teacher, terms)

    def _collectors(self) -> list[RolloutCollector]:
        return [self._own, *(collector for collector, _ in self._rehearsed)]

    def _new_restarts(self) -> int:
        total = sum(each.games.restarts for each in self._collectors()) + self._evaluation_restarts
        new, self._restarts_told = total - self._restarts_told, total
        return new

    @contextmanager
    def _spending(self, activity: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self._seconds[activity] += time.perf_counter() - started


def _for_rehearsal(usual: StageSettings, task: Learn) -> Hyperparameters:
    """That map's own hyperparameters. While the critic warms up, the policy stays as it is."""
    changes = {"epsilon": task.hyperparameters.epsilon, "imitation": 0.0, "anchor_weight": 0.0}
    if task.phase is Phase.WARMUP:
        changes |= {"policy_weight": 0.0, "value_coupling": 0.0}
    return usual.part(Hyperparameters).model_copy(update=changes)
