"""The rules of population-based training (PBT): tournament selection, and mutation.

Jaderberg et al. 2017, arXiv:1711.09846, where they are called exploit and explore.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sc2agent.checkpoints import Score
from sc2agent.runs.population import Estimate
from sc2agent.settings import Hyperparameters, StageSettings

_USUALLY_MUTATED = ("learning_rate", "entropy", "target_balance")
_USUAL_FACTOR = 3.0


class Contender(NamedTuple):
    turns: int  # How many turns of training its weights have had.
    has_turns_left: bool


def score_lead(score: Score, other: Score) -> Estimate:
    """The difference of two independent means. A single episode counts as having no error."""
    return Estimate(score.mean - other.mean, math.hypot(score.error or 0, other.error or 0))


def loses(one: Contender, other: Contender, lead: Estimate, margin: float) -> bool:
    """Whether `one`, whose fitness minus the other's is `lead`, is to take the other's weights.

    Members are evaluated at different times, so the one with less training never loses.
    """
    return one.has_turns_left and one.turns >= other.turns and -lead.value > margin * lead.error


class Range(NamedTuple):
    """A hyperparameter's bounds. The scale is logarithmic if they are a factor of 5 apart."""

    lowest: float
    highest: float

    @property
    def is_logarithmic(self) -> bool:
        return 0 < 5 * self.lowest <= self.highest

    def clamp(self, value: float) -> float:
        return float(min(max(value, self.lowest), self.highest))

    def value_at(self, place: float) -> float:
        low, high = self
        value = low * (high / low) ** place if self.is_logarithmic else low + (high - low) * place
        return self.clamp(value)

    def place_of(self, value: float) -> float:
        """The inverse of `value_at`: 0 at the lowest value, and 1 at the highest."""
        low, high, value = *self, self.clamp(value)
        if self.is_logarithmic:
            low, high, value = map(math.log, (low, high, value))
        return (value - low) / (high - low) if high > low else 0.0


def ranges_of(stage: StageSettings) -> dict[str, Range]:
    if stage.mutate:
        return {key: Range(*ends) for key, ends in stage.mutate.items()}
    ranges = {}
    for key, value in stage.part(Hyperparameters):
        if value and (key in _USUALLY_MUTATED or key.startswith("shaping_")):
            ends = sorted([value / _USUAL_FACTOR, value * _USUAL_FACTOR])
            ranges[key] = Range(ends[0], min(ends[1], 1.0) if key == "learning_rate" else ends[1])
    return ranges


def first_values(
    ranges: Mapping[str, Range], members: int, rng: np.random.Generator
) -> list[dict[str, float]]:
    """A Latin hypercube: each range is cut into equal parts, and each member gets one of them."""
    places = {key: (rng.permutation(members) + rng.random(members)) / members for key in ranges}
    return [{key: ranges[key].value_at(places[key][i]) for key in ranges} for i in range(members)]


def within_ranges(
    values: Mapping[str, float], ranges: Mapping[str, Range], rng: np.random.Generator
) -> dict[str, float]:
    """Clamps values to ranges that may have changed on resuming. A new key gets a random one."""
    return {
        key: span.clamp(values[key]) if key in values else span.value_at(rng.random())
        for key, span in ranges.items()
    }


def mutated(
    values: Mapping[str, float], ranges: Mapping[str, Range], step: float, rng: np.random.Generator
) -> dict[str, float]:
    return {
        key: ranges[key].value_at(ranges[key].place_of(value) + rng.uniform(-step, step))
        for key, value in within_ranges(values, ranges, rng).items()
    }
