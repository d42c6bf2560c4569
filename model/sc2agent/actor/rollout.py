"""Plays one map's environments, and records trajectories."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from sc2agent.actor.reward_terms import RewardTerms
from sc2agent.actor.teacher import ScriptedTeacher, Teacher
from sc2agent.agents.protocol import Reflective
from sc2agent.alignment import aligned_empty
from sc2agent.games import Games, Step
from sc2agent.games.scoring import finished_episodes
from sc2agent.inference.policy import Policy, PolicyOutput, draw_uniforms
from sc2agent.results import Episode
from sc2agent.rl.rewards import UnitBonus, earnings, potential, shaped
from sc2agent.rl.trajectory import Flags, Ints, Trajectory, as_rows
from sc2agent.scripts import Opening
from sc2agent.settings import GameSpec, Hyperparameters


@dataclass(frozen=True)
class Rollout:
    trajectory: Trajectory
    finished: int  # How many episodes ended in it.
    scored: list[Episode]  # Those that `EpisodeDelay` let go meanwhile.
    game_seconds: float


class EpisodeDelay:
    """Holds each episode back until the longest one that began with it would have ended.

    Short episodes end first, and they are mostly the lost ones. Reported as they end, they would
    draw a rising curve for weights that never change.
    """

    def __init__(self, num_envs: int, longest: int) -> None:
        self._longest, self._now = longest, 0
        self._began = np.zeros(num_envs, np.int64)
        self._held: list[tuple[int, int, Episode]] = []  # Each with its first step and its env.

    def step(self, finished: Mapping[int, Episode]) -> None:
        self._now += 1
        for env, episode in finished.items():
            self._held.append((int(self._began[env]), env, episode))
            self._began[env] = self._now

    def abandon(self, envs: Flags) -> None:
        """Their episodes under way are lost, the long ones above all. So the held ones go too."""
        self._began[envs] = self._now
        self._held = [held for held in self._held if not envs[held[1]] or self._is_due(held[0])]

    def take(self) -> list[Episode]:
        """Those that are due, in the order in which they began."""
        due = sorted((held for held in self._held if self._is_due(held[0])), key=lambda h: h[:2])
        self._held = [held for held in self._held if not self._is_due(held[0])]
        return [episode for *_, episode in due]

    def _is_due(self, began: int) -> bool:
        return self._now - began >= self._longest


class RolloutCollector:
    """Episodes go on from one rollout to the next."""

    def __init__(
        self,
        policy: Policy,
        games: Games,
        spec: GameSpec,
        rng: np.random.Generator,
        teacher: Teacher | None = None,
        terms: RewardTerms | None = None,
    ) -> None:
        self.games, self._terms = games, terms
        self._policy, self._spec, self._rng, self._teacher = policy, spec, rng, teacher
        num_envs = len(games.observation.game_loop)
        longest = spec.map_info.loops / spec.step_mul
        self._state = policy.initial_state(num_envs)
        self._bonus = UnitBonus(num_envs)
        self._delay = EpisodeDelay(num_envs, math.ceil(longest))
        self._next_opponent = spec.opponent
        self._opponents = np.full(num_envs, spec.opponent, object)
        # All but the first drop their first episode, each at another time. Timed episodes would
        # otherwise stay in step for ever, and each gradient would show one phase of the game.
        self._steps_to_restart = np.linspace(0, longest, num_envs, endpoint=False)
        self._steps_to_restart[0] = np.inf

    def set_opponent(self, opponent: str) -> None:
        """Episodes that are under way are played out against the opponent that they began with."""
        if opponent != self._next_opponent:
            self._next_opponent = opponent
            self.games.set_opponent(opponent)
            if (unbegun := self.games.observation.game_loop == 0).all():
                self._reset(unbegun)

    def set_unit_bonus(self, weights: Mapping[str, float]) -> None:
        self._bonus.set_weights(weights, self.games.observation)

    def set_opening(self, opening: Opening | None, bonus: float) -> None:
        """For the scripted teacher to play, and for the reward to favour."""
        targets = opening.unit_targets if opening else {}
        self._bonus.set_targets(targets, bonus, self.games.observation)
        if opening and isinstance(self._teacher, ScriptedTeacher):
            self._teacher.opening = opening

    def restart(self) -> None:
        """Drops all episodes that are under way."""
        self._steps_to_restart[:] = 0

    def set_aside(self) -> None:
        """Frees what other games will need meanwhile."""
        self._steps_to_restart[self.games.set_aside()] = 0

    def collect(self, length: int, hyper: Hyperparameters, epsilon: float | None = None) -> Rollout:
        """Plays `length` steps, with sampled actions or, given `epsilon`, epsilon-greedy ones.

        With a teacher this is DAgger: the policy acts, and the teacher labels the states reached.
        """
        if (due := self._steps_to_restart <= 0).any():
            self._delay.abandon(due)
            self._reset(due)
        self._steps_to_restart = np.where(due, np.inf, self._steps_to_restart - length)
        games, teacher = self.games, self._teacher if hyper.imitation else None
        initial_state, finished, game_seconds = self._state.core, 0, 0.0
        outputs: list[PolicyOutput] = []
        steps: list[Step] = []
        labels: list[Ints] = []
        bonuses, phi = [], [potential(games.observation, hyper)]
        for _ in range(length):
            if teacher:
                labels.append(teacher.act(games.observation, self._state))
            outputs.append(self._act(epsilon))
            self._state = outputs[-1].state
            started = time.perf_counter()
            before = games.observation.take(np.arange(len(phi[0]))) if self._terms else None
            earned = earnings(games.observation, hyper)
            steps.append(games.step(outputs[-1].actions))
            earned = earnings(games.observation, hyper) - earned
            bonuses.append(self._bonus.reward(games.observation) + earned)
            if self._terms and before:
                bonuses[-1] += self._terms.reward(before, games.observation)
            if teacher and isinstance(teacher, Reflective):
                teacher.see_ending(games.observation, steps[-1].ended | steps[-1].cut_short)
            finished += self._end_episodes(steps[-1])
            phi.append(potential(games.observation, hyper))
            game_seconds += time.perf_counter() - started
        bootstrap = self._act(epsilon)
        # A map's time limit is part of the task, and a tie is its result (Pardo et al. 2018).
        terminated = np.stack([step.ended | step.cut_short for step in steps])
        rewards = np.stack([step.reward for step in steps]) + bonuses
        discounts = np.float32(hyper.discount) * ~terminated
        names = outputs[0].inputs.keys() - {"functions"}
        trajectory = Trajectory(
            inputs={name: _stack([output.inputs[name] for output in outputs]) for name in names},
            functions=outputs[-1].inputs["functions"],  # They only grow, so these serve all steps.
            initial_state=initial_state,
            choices=np.stack([output.choices for output in outputs]),
            log_mu=np.stack([output.log_mu for output in outputs]),
            values=np.stack([output.values for output in (*outputs, bootstrap)]),
            rewards=shaped(rewards, np.stack(phi), discounts) * np.float32(hyper.reward_scale),
            terminated=terminated,
            crashed=np.stack([step.broken for step in steps]),
        )
        if labels:
            trajectory = self._labelled(trajectory, np.concatenate(labels))
        return Rollout(trajectory, finished, self._delay.take(), game_seconds)

    def _act(self, epsilon: float | None) -> PolicyOutput:
        uniforms = draw_uniforms(self._rng, len(self._opponents))
        return self._policy.act(self.games.observation, self._state, uniforms, epsilon)

    def _labelled(self, trajectory: Trajectory, actions: Ints) -> Trajectory:
        rows = {name: as_rows(each) for name, each in trajectory.inputs.items()}
        rows["functions"] = trajectory.functions
        choices, valid = self._policy.encoding.choices_for(actions, rows)
        return replace(
            trajectory,
            teacher_choices=choices.reshape(trajectory.choices.shape),
            teacher_valid=valid.reshape(trajectory.rewards.shape),
        )

    def _end_episodes(self, step: Step) -> int:
        """Scores and resets those that the step ended, and returns how many were scored."""
        finished = finished_episodes(self._spec, step, self.games.observation)
        self._delay.step({i: replace(e, opponent=self._opponents[i]) for i, e in finished.items()})
        if step.broken.any():
            self._delay.abandon(step.broken)
        if step.over.any():
            self._reset(step.over)
        return len(finished)

    def _reset(self, envs: Flags) -> None:
        self.games.reset(envs)
        self._state = self._state.reset(envs)
        self._opponents[envs] = self._next_opponent
        self._bonus.reset(envs, self.games.observation)


def _stack(arrays: list[np.ndarray]) -> np.ndarray:
    """Pads with zeros where some steps have fewer units or functions."""
    stacked = aligned_empty((len(arrays), *max(array.shape for array in arrays)), arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        if array.shape == row.shape:
            row[...] = array
        else:
            row[:, : array.shape[1]], row[:, array.shape[1] :] = array, 0
    return stacked
