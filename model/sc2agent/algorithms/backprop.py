"""What all algorithms share: scoring recorded steps again, and differentiating a loss over them.

It also adds the two terms that no algorithm needs to know of: a teacher's, and the anchor's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from sc2agent.checkpoints import Vector
from sc2agent.networks.choices import Choice, Recorded
from sc2agent.networks.compiled import Compiled
from sc2agent.networks.network import Network, Perception, Tensors
from sc2agent.networks.weights import Weights, flatten
from sc2agent.rl import losses
from sc2agent.rl.returns import Returns, explained_variance, normalized
from sc2agent.rl.trajectory import Trajectory
from sc2agent.settings import Hyperparameters

# A gradient is summed over chunks of about this many steps, which bounds the memory that the
# backward pass takes.
STEPS_AT_ONCE = 256


@dataclass
class Models:
    network: Network
    weights: Weights  # That network's.
    anchor: Network | None = None  # Frozen, and there while the server names one.


class Scored(NamedTuple):
    """Recorded steps, as the present weights see them. Each tensor is [B]."""

    choices: Sequence[Choice]
    value: tf.Tensor
    log_mu: tf.Tensor  # Of the behaviour policy.
    advantage: tf.Tensor
    value_target: tf.Tensor


class LossWeights(NamedTuple):
    """The hyperparameters of these names, as scalar tensors."""

    policy_weight: tf.Tensor
    value_weight: tf.Tensor
    value_coupling: tf.Tensor
    entropy: tf.Tensor
    target_balance: tf.Tensor
    ppo_clip: tf.Tensor
    anchor_weight: tf.Tensor
    imitation: tf.Tensor
    label_smoothing: tf.Tensor


class Loss(NamedTuple):
    """Each tensor is [B]. The means of `terms` and `diagnostics` go into the history."""

    total: tf.Tensor
    terms: Tensors
    diagnostics: Tensors


class Gradient(NamedTuple):
    vector: Vector
    losses: dict[str, float]
    diagnostics: dict[str, float]


class _Chunk(NamedTuple):
    """Some of a trajectory's steps, as time-major rows."""

    inputs: Any
    choices: Any
    log_mu: Any
    advantage: Any
    value_target: Any
    weight: Any  # In the mean over the minibatch. It is 0 for a crashed step.
    teacher_choices: Any
    teacher_valid: Any


class _Sums(NamedTuple):
    """Weighted sums over a chunk, which add up to the means over a minibatch."""

    gradient: Any
    terms: dict[str, Any]
    diagnostics: dict[str, Any]
    heads: dict[str, Any]  # For each, [entropy, share of the steps that used it].


class Backprop:
    def __init__(
        self, models: Models, loss: Callable[[Scored, LossWeights], Loss], normalize: bool
    ) -> None:
        """`normalize` is whether advantages are scaled over each trajectory."""
        self._models, self._loss, self._normalize = models, loss, normalize
        self._differentiate = Compiled(self._graph, models.network.prefers_xla)

    def __call__(
        self,
        trajectory: Trajectory,
        returns: Returns,
        sequences: NDArray[np.intp],
        hyper: Hyperparameters,
    ) -> Gradient:
        """The gradient of the mean loss over some columns of `trajectory.sequences()`."""
        valid = ~trajectory.crashed
        whole = _Chunk(
            trajectory.inputs,
            trajectory.choices,
            trajectory.log_mu,
            normalized(returns.advantages, valid) if self._normalize else returns.advantages,
            returns.targets,
            (valid / max(valid.ravel()[sequences].sum(), 1)).astype(np.float32),
            trajectory.teacher_choices,
            trajectory.teacher_valid,
        )
        weights = LossWeights(*(np.array(getattr(hyper, n), "f4") for n in LossWeights._fields))
        is_anchored = self._models.anchor is not None and hyper.anchor_weight > 0
        weights = weights if is_anchored else weights._replace(anchor_weight=None)
        state, sums = trajectory.initial_state, None
        width = max(STEPS_AT_ONCE // len(sequences), 1)
        for first in range(0, sequences.shape[1], width):
            steps = sequences[:, first : first + width]
            # An empty state has one shape, so that unrolls of different lengths share a graph.
            first_state = state[steps[0]] if state.size else state[:1]
            chunk = _rows(whole, steps.ravel())
            part = self._differentiate(chunk, trajectory.functions, first_state, weights)
            sums = part if sums is None else tf.nest.map_structure(np.add, sums, part)
        assert sums is not None
        diagnostics = {f"entropy_{n}": h / used for n, (h, used) in sums.heads.items() if used}
        diagnostics |= sums.diagnostics | {"explained_variance": explained_variance(returns, valid)}
        return Gradient(sums.gradient, _floats(sums.terms), _floats(diagnostics))

    def _graph(
        self, chunk: _Chunk, functions: tf.Tensor, state: tf.Tensor, weights: LossWeights
    ) -> _Sums:
        network, anchor = self._models.network, self._models.anchor
        inputs = {**chunk.inputs, "functions": functions}

        def scored(by: Network, seen: Perception, indices: tf.Tensor) -> list[Choice]:
            by.act(inputs, seen, chooser := Recorded(indices))
            return chooser.choices

        def mean(by_step: tf.Tensor) -> tf.Tensor:
            return tf.reduce_sum(chunk.weight * by_step)

        with tf.GradientTape() as tape:
            seen = network.perceive(inputs, state)
            choices = scored(network, seen, chunk.choices)
            value = network.estimate(inputs, seen, weights.value_coupling)
            steps = Scored(choices, value, chunk.log_mu, chunk.advantage, chunk.value_target)
            total, terms, diagnostics = self._loss(steps, weights)
            if chunk.teacher_choices is not None:
                taught = scored(network, seen, chunk.teacher_choices)
                cross_entropy = losses.imitation(taught, weights.label_smoothing)
                terms["imitation"] = tf.where(chunk.teacher_valid, cross_entropy, 0.0)
                total += weights.imitation * terms["imitation"]
            if anchor is not None and weights.anchor_weight is not None:
                with tape.stop_recording():
                    fixed = scored(anchor, anchor.perceive(inputs, state), chunk.choices)
                terms["anchor"] = losses.anchor_kl(choices, fixed)
                total += weights.policy_weight * weights.anchor_weight * terms["anchor"]
            objective = mean(total)
        variables = self._models.weights.variables
        return _Sums(
            flatten(tape.gradient(objective, variables, unconnected_gradients="zero")),
            tf.nest.map_structure(mean, terms),
            tf.nest.map_structure(mean, diagnostics),
            {name: tf.stack(list(map(mean, pair))) for name, pair in _by_head(choices).items()},
        )


def _rows(whole: _Chunk, steps: NDArray[np.intp]) -> _Chunk:
    """From arrays [T, B, ...], the steps with these flat indices."""
    return tf.nest.map_structure(
        lambda array: None if array is None else array.reshape(-1, *array.shape[2:])[steps], whole
    )


def _by_head(choices: Sequence[Choice]) -> dict[str, tuple[tf.Tensor, tf.Tensor]]:
    """Each head's entropy [B], and 1 where it was used. A point's spot counts with its cell."""
    heads: dict[str, tuple[tf.Tensor, tf.Tensor]] = {}
    for choice in choices:
        name, used = choice.name.removesuffix("_spot"), tf.reduce_any(choice.used, axis=1)
        entropy, used = heads.get(name, (0.0, tf.cast(used, tf.float32)))
        heads[name] = (entropy + losses.choice_entropy(choice), used)
    return heads


def _floats(figures: dict[str, Any]) -> dict[str, float]:
    return {name: float(figure) for name, figure in figures.items()}
