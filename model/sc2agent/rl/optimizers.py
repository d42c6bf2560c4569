"""Adam and RMSProp on one flat vector."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sc2agent.checkpoints import Vector
from sc2agent.settings import OptimizerSpec

# Worked on at a time. A block stays in the CPU's cache over the many passes, but each pass gives up
# the GIL and must wait for it behind the actors' threads. So `compact` has only a few blocks.
BLOCK = 2**18
# The statistics of a weight that gets no gradient decay into subnormal numbers, which are many
# times slower. Most heads get none on most maps, so tiny statistics are set to zero in time.
FLUSH_EVERY, FLUSH_BELOW = 64, 1e-30


@dataclass(frozen=True)
class OptimizerState:
    updates: int = 0
    moments: Mapping[str, Vector] = field(default_factory=dict)  # Absent ones are zero.


class Group(NamedTuple):
    """Some of the weights, and how they take a gradient."""

    parts: Sequence[slice]
    learning_rate: float
    scale: float = 1.0  # Multiplies the gradient, as clipping does.
    #: Multiplies all that this gradient ever moves the weights, through momentum too. `scale`
    #: can't do that, since the optimiser divides by the gradients' size.
    share: float = 1.0


class Optimizer(ABC):
    moment_names: tuple[str, ...]

    def __init__(self, spec: OptimizerSpec, size: int, state: OptimizerState) -> None:
        self._spec = spec
        self._updates = state.updates
        self._moments = {name: np.zeros(size, np.float32) for name in self.moment_names}
        self._scratch = np.empty(BLOCK, np.float32)
        for name, values in state.moments.items():
            self._moments[name][:] = values

    def state(self, copy: Callable[[Vector], Vector] = np.copy) -> OptimizerState:
        """A copy that later steps don't touch."""
        moments = self._moments if self._updates else {}
        return OptimizerState(self._updates, {name: copy(each) for name, each in moments.items()})

    def rearrange(self, move: Callable[[Vector], Vector]) -> None:
        """Moves the statistics, for weights that have been moved in the same way."""
        for name in self.moment_names:
            self._moments[name] = move(self._moments[name])

    def step(self, weights: Vector, gradient: Vector, groups: Iterable[Group]) -> Vector:
        """New weights, one step against the gradient. The groups must cover the whole vector."""
        self._updates += 1
        stepped = np.empty_like(weights)
        for group in groups:
            for block in _blocks(group.parts):
                part = gradient[block]
                change = self._change(block, part, group, self._scratch[: part.size])
                np.subtract(weights[block], change, out=stepped[block])
                if self._updates % FLUSH_EVERY == 0:
                    for moment in self._moments.values():
                        moment[block] *= np.abs(moment[block]) >= FLUSH_BELOW
        return stepped

    @abstractmethod
    def _change(self, block: slice, gradient: Vector, group: Group, work: Vector) -> Vector:
        """Updates a block's statistics, and returns in `work` what to subtract from its weights."""

    def _root_mean_square(
        self, block: slice, gradient: Vector, scale: float, out: Vector
    ) -> Vector:
        decay = self._spec.beta2
        np.square(np.multiply(gradient, scale * math.sqrt(1 - decay), out=out), out=out)
        return np.sqrt(self._accumulate("mean_square", block, out, decay), out=out)

    def _accumulate(self, name: str, block: slice, values: Vector, decay: float) -> Vector:
        total = self._moments[name][block]
        total *= decay
        total += values
        return total


class Adam(Optimizer):
    """Kingma and Ba, https://arxiv.org/abs/1412.6980, Algorithm 1."""

    moment_names = ("mean", "mean_square")

    def _change(self, block: slice, gradient: Vector, group: Group, work: Vector) -> Vector:
        spec = self._spec
        np.multiply(gradient, group.share * group.scale * (1 - spec.beta1), out=work)
        mean = self._accumulate("mean", block, work, spec.beta1)
        root = self._root_mean_square(block, gradient, group.scale, work)
        mean_bias = 1 - spec.beta1**self._updates
        root_bias = math.sqrt(1 - spec.beta2**self._updates)
        root += spec.optimizer_epsilon * root_bias
        change = np.divide(mean, root, out=root)
        change *= group.learning_rate * root_bias / mean_bias
        return change


class RMSProp(Optimizer):
    """The shared RMSProp of Mnih et al., https://arxiv.org/abs/1602.01783."""

    moment_names = ("mean_square",)

    def _change(self, block: slice, gradient: Vector, group: Group, work: Vector) -> Vector:
        root = self._root_mean_square(block, gradient, group.scale, work)
        root += self._spec.optimizer_epsilon
        change = np.divide(gradient, root, out=root)
        change *= group.learning_rate * group.scale * group.share
        return change


def make_optimizer(spec: OptimizerSpec, size: int, state: OptimizerState) -> Optimizer:
    return Adam(spec, size, state) if spec.optimizer == "adam" else RMSProp(spec, size, state)


def norm_of(vector: Vector, parts: Iterable[slice]) -> float:
    """The Euclidean norm of those parts. Not finite if an element isn't, or on overflow."""
    with np.errstate(over="ignore", invalid="ignore"):
        return math.sqrt(sum(float(vector[block] @ vector[block]) for block in _blocks(parts)))


def clip_scale(norm: float, limit: float | None) -> float:
    return limit / norm if limit is not None and norm > limit else 1.0


def _blocks(parts: Iterable[slice]) -> Iterator[slice]:
    for part in parts:
        for start in range(part.start, part.stop, BLOCK):
            yield slice(start, min(start + BLOCK, part.stop))
