"""Adam and RMSProp on one flat vector."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sc2agent.checkpoints import Vector
from sc2agent.settings import OptimizerSpec

# Worked on at a time, so that other threads get their turn within a step of the paper's networks.
BLOCK = 2**20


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
                views = [_read_only(weights[block]), _read_only(gradient[block])]
                views += [moment[block] for moment in self._moments.values()]
                self._step([*views, stepped[block]], group)
        return stepped

    @abstractmethod
    def _step(self, views: list[Vector], group: Group) -> None:
        """`views` are one block of the weights, the gradient, each moment and the new weights."""

    def _mean_square(self, group: Group) -> tuple[np.float32, np.float32]:
        """Its decay, and what multiplies the gradient before it is squared."""
        return _float32(self._spec.beta2, group.scale * math.sqrt(1 - self._spec.beta2))


class Adam(Optimizer):
    """Kingma and Ba, https://arxiv.org/abs/1412.6980, Algorithm 1."""

    moment_names = ("mean", "mean_square")

    def _step(self, views: list[Vector], group: Group) -> None:
        from sc2agent.rl.optimizer_kernels import adam

        spec = self._spec
        mean = _float32(spec.beta1, group.share * group.scale * (1 - spec.beta1))
        mean_bias = 1 - spec.beta1**self._updates
        root_bias = math.sqrt(1 - spec.beta2**self._updates)
        rate = group.learning_rate * root_bias / mean_bias
        weights, gradient, means, squares, stepped = views
        adam(
            weights,
            gradient,
            means,
            squares,
            stepped,
            mean,
            self._mean_square(group),
            _float32(rate, spec.optimizer_epsilon * root_bias),
        )


class RMSProp(Optimizer):
    """The shared RMSProp of Mnih et al., https://arxiv.org/abs/1602.01783."""

    moment_names = ("mean_square",)

    def _step(self, views: list[Vector], group: Group) -> None:
        from sc2agent.rl.optimizer_kernels import rmsprop

        rate = group.learning_rate * group.scale * group.share
        weights, gradient, squares, stepped = views
        step = _float32(rate, self._spec.optimizer_epsilon)
        rmsprop(weights, gradient, squares, stepped, self._mean_square(group), step)


def make_optimizer(spec: OptimizerSpec, size: int, state: OptimizerState) -> Optimizer:
    return Adam(spec, size, state) if spec.optimizer == "adam" else RMSProp(spec, size, state)


def warm_up_optimizers() -> None:
    """Loads or compiles the kernels, so that no update has to wait for that."""
    for name in ("adam", "rmsprop"):
        optimizer = make_optimizer(
            OptimizerSpec.model_validate({"optimizer": name}), 1, OptimizerState()
        )
        optimizer.step(np.zeros(1, np.float32), np.zeros(1, np.float32), [Group([slice(0, 1)], 0)])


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


def _float32(first: float, second: float) -> tuple[np.float32, np.float32]:
    return np.float32(first), np.float32(second)


def _read_only(view: Vector) -> Vector:
    """Some vectors come so. A kernel would be compiled for each mix of the two kinds."""
    view.flags.writeable = False
    return view
