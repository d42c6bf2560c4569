"""The phase and the hyperparameters in force at a point of a stage."""

import math
from dataclasses import dataclass
from typing import Self

from sc2agent.checkpoints import Counters
from sc2agent.settings import Hyperparameters, ScheduleSpec, StageSettings
from sc2agent.tasks import Phase


@dataclass(frozen=True)
class Schedule:
    base: Hyperparameters
    spec: ScheduleSpec
    budget: int  # In steps, as is the next.
    imitation_steps: int
    rollback_slowdown: float

    @classmethod
    def of(cls, stage: StageSettings) -> Self:
        parts = stage.part(Hyperparameters), stage.part(ScheduleSpec)
        return cls(*parts, stage.steps, stage.imitation_steps, stage.rollback_slowdown)

    def phase(self, steps: int) -> Phase:
        """Imitation lasts while the teacher outweighs reinforcement learning."""
        imitation = self._imitation(steps)
        policy_weight = self.base.policy_weight * max(1 - imitation, 0)
        if imitation > policy_weight * self._is_warm(steps):
            return Phase.IMITATION
        return Phase.RL if self._is_warm(steps) else Phase.WARMUP

    def at(self, so_far: Counters) -> Hyperparameters:
        base, spec, steps = self.base, self.spec, so_far.steps
        imitation, is_warm = self._imitation(steps), self._is_warm(steps)
        taught = min(imitation, 1.0)  # What the teacher gives up, reinforcement learning takes.
        rate = self.rate(base.learning_rate, so_far)
        taught_rate = self._decayed(spec.imitation_learning_rate, spec.learning_rate_decay, steps)
        taught_rate *= self._slowdown(so_far)
        critic_rate = self._decayed(base.critic_learning_rate, spec.learning_rate_decay, steps)
        return base.model_copy(
            update={
                "learning_rate": taught * taught_rate + (1 - taught) * rate,
                "critic_learning_rate": critic_rate * self._slowdown(so_far),
                "entropy": self._decayed(base.entropy, spec.entropy_decay, steps),
                "target_balance": self._decayed(
                    base.target_balance, spec.target_balance_decay, steps
                ),
                "anchor_weight": self._decayed(base.anchor_weight, spec.anchor_decay, steps),
                "epsilon": self._decayed(base.epsilon, spec.epsilon_decay, steps),
                "imitation": imitation,
                "policy_weight": base.policy_weight * (1 - taught) * is_warm,
                "value_coupling": base.value_coupling * is_warm,
            }
        )

    def rate(self, first: float, so_far: Counters) -> float:
        """What a `learning_rate` of `first` has become.

        After the value's warm-up it rises from 0, for as long again. The optimiser has seen no
        gradient of the policy by then, and would move each of its weights by a whole step.
        """
        rate = self._decayed(first, self.spec.learning_rate_decay, so_far.steps)
        if self.spec.value_warmup and self._is_warm(so_far.steps):
            rate *= min(so_far.steps / (self.spec.value_warmup * self.budget) - 1, 1)
        return max(rate, 0) * self._slowdown(so_far)

    def _decayed(self, first: float, decay: float, steps: int) -> float:
        spent = min(1.0, steps / self.budget)
        if self.spec.schedule == "cosine":
            spent = (1 - math.cos(math.pi * spent)) / 2
        return first * (1 - decay * spent)

    def _slowdown(self, so_far: Counters) -> float:
        warmth = min(1.0, (so_far.updates + 1) / (self.spec.warmup_updates + 1))
        return warmth * self.rollback_slowdown**so_far.rollbacks

    def _is_warm(self, steps: int) -> bool:
        return steps / self.budget >= self.spec.value_warmup

    def _imitation(self, steps: int) -> float:
        """Its whole weight at first, and then falling to 0 at the end of the teacher's steps."""
        to_go = self.imitation_steps - steps
        if to_go <= 0:
            return 0.0
        fade = self.spec.imitation_fade * self.imitation_steps
        return self.base.imitation * to_go / max(fade, to_go)


def actor_epsilon(epsilon: float, spread: float, index: int, actors: int) -> float:
    """Actors explore at different rates, from `epsilon` down to `epsilon / spread`."""
    return epsilon / spread ** ((index % actors) / max(1, actors - 1))
