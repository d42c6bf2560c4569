"""The parameter store: the shared weights and optimiser, and all that an update touches."""

import math
import secrets
import threading
import time
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from sc2agent.checkpoints import Counters, Layout, TurnMark, Vector
from sc2agent.checkpoints.layout import CRITIC, FUNCTION_HEAD, VALUE, has_critic
from sc2agent.results import Episode, Update
from sc2agent.rl.optimizers import Group, OptimizerState, clip_scale, norm_of
from sc2agent.rl.schedules import Schedule
from sc2agent.server.blocks import Blocks
from sc2agent.server.parameters import Parameters
from sc2agent.settings import Hyperparameters, OptimizerSpec, StageSettings
from sc2agent.settings.defaults import rehearsal_settings
from sc2agent.tasks import Learn, Phase

STALENESS_PER_ACTOR = 10

#: Slices of the vector, by the share of the learning rate that they take.
Parts = dict[float, list[slice]]


@dataclass(frozen=True)
class Snapshot:
    """The state of training at one instant."""

    layout: Layout
    weights: Vector
    optimizer: OptimizerState = field(default_factory=OptimizerState)
    counters: Counters = field(default_factory=Counters)
    functions_seen: frozenset[int] = frozenset()
    hyperparameters: Hyperparameters | None = None  # None before any are in force.
    turn: TurnMark | None = None


@dataclass(frozen=True)
class PolicyVersion:
    """Weights as an actor takes them. An update makes a new vector, so these never change."""

    packed: Learn  # Its weights are only those of the live blocks.
    live: Blocks
    base: Vector | None  # Has all the other weights, if there are any.
    counters: Counters

    @property
    def task(self) -> Learn:
        """With the whole vector."""
        if self.base is None:
            return self.packed
        return replace(self.packed, weights=self.live.unpack(self.packed.weights, self.base))


class Ladder:
    """Which bot a stage trains against. The rung is the count of promotions."""

    def __init__(self, stage: StageSettings) -> None:
        self._levels = stage.ladder or (stage.opponent,)
        self._win_rate, self._games = stage.ladder_win_rate, stage.ladder_games
        self._wins: deque[bool] = deque(maxlen=stage.ladder_games)

    def opponent(self, promotions: int) -> str:
        return self._levels[promotions]

    def promotes(self, episodes: Iterable[Episode], promotions: int) -> bool:
        """Counts in the episodes. Those that began on a lower rung say nothing about this one."""
        opponent = self.opponent(promotions)
        self._wins.extend(each.outcome > 0 for each in episodes if each.opponent == opponent)
        is_proven = (
            len(self._wins) == self._games and sum(self._wins) >= self._win_rate * self._games
        )
        if not is_proven or promotions + 1 == len(self._levels):
            return False
        self._wins.clear()
        return True


class ParameterStore:
    """Applies each gradient as it arrives, from any thread. `current` is read without the lock."""

    def __init__(self, settings: StageSettings, start: Snapshot, anchor: str = "") -> None:
        self.layout, self.turn = start.layout, start.turn
        self.non_finite_in_a_row = 0
        self.anchor = anchor  # Takes effect with the next update.
        self._budget, self._schedule = settings.steps, Schedule.of(settings)
        self._spec = settings.part(OptimizerSpec)
        self._parameters = Parameters(self._spec, start.weights, start.optimizer)
        self._policy, self._critic = _parts(start.layout, self._spec.full_step_inputs)
        self._policy_parts, self._critic_parts = (
            [part for parts in each.values() for part in parts]
            for each in (self._policy, self._critic)
        )
        self._rehearsal_rates = {
            map: rehearsal_settings(settings, map).learning_rate for map in settings.rehearse
        }
        self._ladder = Ladder(settings)
        self._functions_seen = start.functions_seen
        self._began = time.monotonic() - start.counters.seconds
        self._generation = secrets.randbits(63)
        self._closed = False
        self._lock = threading.Lock()
        self._publish(start.counters)

    @property
    def is_spent(self) -> bool:
        return self.current.counters.steps >= self._budget

    @property
    def wants_gradients(self) -> bool:
        return not (self._closed or self.is_spent)

    def apply(
        self, update: Update, basis: Counters, actors: int, blocks: Blocks | None = None
    ) -> dict[str, float] | None:
        """Takes an update whose gradient is from the weights with the counters `basis`.

        With `blocks`, the gradient is packed for them. Its steps count even if it is dropped,
        since they were played. Returns the diagnostics that only the store knows, or None if it
        takes no more updates.
        """
        gradient = update.gradient
        if blocks is None:
            gradient = np.ascontiguousarray(gradient, np.float32)
            blocks = self.current.live.covering(gradient)
            gradient = blocks.pack(gradient)
        norm = norm_of(gradient, map(blocks.locate, self._policy_parts))
        critic_norm = norm_of(gradient, map(blocks.locate, self._critic_parts))
        is_finite = math.isfinite(norm + critic_norm)
        with self._lock:
            if not self.wants_gradients:
                return None
            now = self.current.counters
            staleness = now.updates - basis.updates
            added = {
                "steps": update.steps,
                "episodes": update.finished,
                "game_restarts": update.game_restarts,
                "promotions": self._ladder.promotes(update.episodes, now.promotions),
            }
            self.non_finite_in_a_row = 0 if is_finite else self.non_finite_in_a_row + 1
            if not is_finite:
                added["non_finite_gradients"] = 1
            elif staleness > self._most_staleness(actors) or basis.rollbacks != now.rollbacks:
                added["stale_gradients"] = 1
            else:
                groups = self._groups(update, staleness, norm, critic_norm)
                self._parameters.step(gradient, blocks, groups)
                added["updates"] = 1
            self._functions_seen |= update.functions_seen
            self._publish(self._counters_plus(added))
        of_critic = {"critic_gradient_norm": critic_norm} if self._critic_parts else {}
        return {"gradient_norm": norm, "staleness": staleness, **of_critic}

    def snapshot(self) -> Snapshot:
        with self._lock:
            task, state = self.current.task, self._parameters.optimizer_state()
            return Snapshot(
                self.layout,
                task.weights,
                state,
                self.current.counters,
                self._functions_seen,
                task.hyperparameters,
                self.turn,
            )

    def roll_back(self, to: Snapshot) -> None:
        """Takes earlier weights and statistics. Gradients that are under way will be dropped.

        A warm-up doesn't come again, so a separate critic and the gradients' sizes outlast it.
        """
        with self._lock:
            weights, state = to.weights.copy(), to.optimizer
            if self._schedule.phase(to.counters.steps) is Phase.WARMUP:
                latest, now = self.current.task.weights, self._parameters.optimizer_state()
                for part in self._critic_parts:
                    weights[part] = latest[part]
                sizes = {name: each for name, each in now.moments.items() if name == "mean_square"}
                state = OptimizerState(now.updates, sizes)
            self._parameters = Parameters(self._spec, weights, state)
            self._generation += 1
            self._publish(self._counters_plus({"rollbacks": 1}))

    def close(self) -> None:
        """Ignores all further updates, so that the next snapshot is the last word."""
        with self._lock:
            self._closed = True

    def _groups(
        self, update: Update, staleness: int, norm: float, critic_norm: float
    ) -> list[Group]:
        """A separate critic has its own rate and its own clipping."""
        hyper, limit = self.current.packed.hyperparameters, self._spec.clip_norm
        # This bounds how far the weights move before any gradient shows the effect.
        full = self._spec.full_step_staleness
        share = policy_share = 1.0 if full is None or staleness <= full else full / staleness
        if update.rehearsed in self._rehearsal_rates and hyper.learning_rate:
            so_far = self._on_schedule(self.current.counters)
            own_rate = self._schedule.rate(self._rehearsal_rates[update.rehearsed], so_far)
            policy_share *= own_rate / hyper.learning_rate
        scale, critic_scale = clip_scale(norm, limit), clip_scale(critic_norm, limit)
        return [
            Group(parts, damping * hyper.learning_rate, scale, policy_share)
            for damping, parts in self._policy.items()
        ] + [
            Group(parts, damping * hyper.critic_learning_rate, critic_scale, share)
            for damping, parts in self._critic.items()
        ]

    def _most_staleness(self, actors: int) -> int:
        limit = self._spec.max_staleness
        return STALENESS_PER_ACTOR * max(1, actors) if limit is None else limit

    def _counters_plus(self, added: Mapping[str, int]) -> Counters:
        counters = self.current.counters
        totals = {name: getattr(counters, name) + count for name, count in added.items()}
        return counters.model_copy(update={**totals, "seconds": time.monotonic() - self._began})

    def _publish(self, counters: Counters) -> None:
        parameters = self._parameters
        packed = self._task(parameters.packed, self._on_schedule(counters))
        self.current = PolicyVersion(packed, parameters.live, parameters.base, counters)

    def _on_schedule(self, counters: Counters) -> Counters:
        """The counters that schedules go by."""
        return counters

    def _task(self, weights: Vector, so_far: Counters) -> Learn:
        return Learn(
            weights,
            self._schedule.at(so_far),
            self._schedule.phase(so_far.steps),
            self._generation,
            self._ladder.opponent(so_far.promotions),
            self.anchor,
        )


def _parts(layout: Layout, full_step_inputs: int | None) -> tuple[Parts, Parts]:
    """Where the policy's weights lie in the vector, and where a separate critic's do, if any."""
    is_split = has_critic(layout.shapes)
    policy: Parts = {}
    critic: Parts = {}
    for name, part in layout.slices.items():
        owner = critic if is_split and name.startswith((CRITIC, VALUE)) else policy
        parts = owner.setdefault(_damping(name, layout.shapes[name], full_step_inputs), [])
        adjoins = parts and parts[-1].stop == part.start
        parts.append(slice(parts.pop().start, part.stop) if adjoins else part)
    return policy, critic


def _damping(name: str, shape: tuple[int, ...], full_step_inputs: int | None) -> float:
    """Adam and RMSProp move each weight about equally far, whatever its gradient.

    After a ReLU all inputs have one sign, so a unit's weights move together, and its output moves
    in proportion to their number (Yang et al. 2022, arXiv:2203.03466).
    """
    if full_step_inputs and len(shape) == 2 and name.endswith(("/kernel", FUNCTION_HEAD)):
        return min(full_step_inputs / shape[name == FUNCTION_HEAD], 1.0)
    return 1.0
