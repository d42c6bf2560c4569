"""What all algorithms share: scoring recorded steps again, and differentiating a loss over them.

It also adds the two terms that no algorithm needs to know of: a teacher's, and the anchor's.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from sc2agent.checkpoints import Vector
from sc2agent.networks import build_network
from sc2agent.networks.choices import Choice, Recorded
from sc2agent.networks.compiled import Compiled
from sc2agent.networks.network import Network, Perception, Tensors
from sc2agent.networks.traces import TraceCache
from sc2agent.networks.weights import Weights, flatten
from sc2agent.rl import losses
from sc2agent.rl.returns import Returns, explained_variance, normalized
from sc2agent.rl.trajectory import Floats, Trajectory, as_rows
from sc2agent.settings import Hyperparameters


class Models:
    """The network that learns, and a frozen one once the server has named an anchor."""

    def __init__(self, network: Network, traces: Path | None = None) -> None:
        """`traces` is a folder in which to keep the graphs, for the next process."""
        self.network, self.weights, self.traces = network, Weights(network), traces
        self.anchor: Network | None = None
        self.variables = list(self.weights.variables)  # Of both networks.

    def load_anchor(self, arrays: Mapping[str, Vector]) -> None:
        if self.anchor is None:  # It is made once, since the gradient's graph holds on to it.
            self.anchor = build_network(self.network.spec)
            self.variables += Weights(self.anchor).variables
        Weights(self.anchor).load_dict(arrays)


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
    #: Of each step: log mu, advantage, value target, and its weight in the minibatch's mean.
    figures: Any
    teacher_choices: Any
    teacher_valid: Any


class Backprop:
    def __init__(
        self, models: Models, loss: Callable[[Scored, LossWeights], Loss], normalize: bool = True
    ) -> None:
        """`normalize` is whether advantages are scaled over each trajectory."""
        self._models, self._loss, self._normalize = models, loss, normalize
        cache = None
        if models.traces:
            identity = f"{loss.__module__}.{loss.__qualname__} {models.network.spec!r}"
            cache = TraceCache(models.traces, identity)
        padded = models.network.encoding.padded
        self._differentiate = Compiled(self._graph, models.variables, padded, cache)

    def __call__(
        self,
        trajectory: Trajectory,
        returns: Returns,
        sequences: NDArray[np.intp],
        hyper: Hyperparameters,
    ) -> Gradient:
        """The gradient of the mean loss over some columns of `trajectory.sequences()`."""
        valid = ~trajectory.crashed
        advantages = returns.advantages
        if self._normalize:
            advantages = normalized(advantages, valid)
        weight = valid / max(valid.ravel()[sequences].sum(), 1)
        figures = np.stack([trajectory.log_mu, advantages, returns.targets, weight], 2, dtype="f4")
        weights = np.array([getattr(hyper, name) for name in LossWeights._fields], np.float32)
        is_anchored = self._models.anchor is not None and hyper.anchor_weight > 0
        anchor_weight = np.array(hyper.anchor_weight, np.float32) if is_anchored else None
        sums: dict[str, Any] = {}
        for chunk, state in self._chunks(trajectory, figures, sequences):
            part = self._differentiate(chunk, state, weights, anchor_weight)
            sums = {name: sums[name] + each for name, each in part.items()} if sums else part
        diagnostics = _named("diagnostics/", sums)
        for head, used in _named("used/", sums).items():
            if used:
                diagnostics[f"entropy_{head}"] = float(sums[f"entropy/{head}"]) / used
        diagnostics["explained_variance"] = explained_variance(returns, valid)
        return Gradient(sums["gradient"], _named("terms/", sums), diagnostics)

    def _chunks(
        self, trajectory: Trajectory, figures: Floats, sequences: NDArray[np.intp]
    ) -> Iterator[tuple[_Chunk, Floats]]:
        """Each with its LSTM's first state."""
        whole = _Chunk(
            trajectory.inputs,
            trajectory.choices,
            figures,
            trajectory.teacher_choices,
            trajectory.teacher_valid,
        )
        state = trajectory.initial_state
        width = max(self._models.network.steps_at_once // len(sequences), 1)
        for first in range(0, sequences.shape[1], width):
            columns = sequences[:, first : first + width]
            chunk = _rows(whole, columns.ravel())
            chunk.inputs["functions"] = trajectory.functions
            yield chunk, state[columns[0]] if state.size else state

    def _graph(
        self, chunk: _Chunk, state: tf.Tensor, scalars: tf.Tensor, anchor_weight: tf.Tensor | None
    ) -> Tensors:
        """Weighted sums over the chunk, which add up to the means over a minibatch."""
        network, anchor, inputs = self._models.network, self._models.anchor, chunk.inputs
        weights = LossWeights(*tf.unstack(scalars, len(LossWeights._fields)))
        *figures, weight = tf.unstack(chunk.figures, axis=1)

        def scored(by: Network, seen: Perception, indices: tf.Tensor) -> list[Choice]:
            by.act(inputs, seen, chooser := Recorded(indices))
            return chooser.choices

        def mean(by_step: tf.Tensor) -> tf.Tensor:
            return tf.reduce_sum(weight * by_step)

        with tf.GradientTape() as tape:
            seen = network.perceive(inputs, state)
            choices = scored(network, seen, chunk.choices)
            value = network.estimate(inputs, seen, weights.value_coupling)
            total, terms, diagnostics = self._loss(Scored(choices, value, *figures), weights)
            if chunk.teacher_choices is not None:
                taught = scored(network, seen, chunk.teacher_choices)
                cross_entropy = losses.imitation(taught, weights.label_smoothing)
                terms["imitation"] = tf.where(chunk.teacher_valid, cross_entropy, 0.0)
                total += weights.imitation * terms["imitation"]
            if anchor is not None and anchor_weight is not None:
                with tape.stop_recording():
                    fixed = scored(anchor, anchor.perceive(inputs, state), chunk.choices)
                terms["anchor"] = losses.anchor_kl(choices, fixed)
                total += weights.policy_weight * anchor_weight * terms["anchor"]
            objective = mean(total)
        variables = self._models.weights.variables
        gradient = flatten(tape.gradient(objective, variables, unconnected_gradients="zero"))
        by_step = _by_head(choices) | {f"terms/{name}": each for name, each in terms.items()}
        by_step |= {f"diagnostics/{name}": each for name, each in diagnostics.items()}
        return {"gradient": gradient, **{name: mean(each) for name, each in by_step.items()}}


def _rows(whole: _Chunk, steps: NDArray[np.intp]) -> _Chunk:
    """From arrays [T, B, ...], the steps with these flat indices."""
    is_range = (np.diff(steps) == 1).all()  # Then nothing need be copied.
    index = slice(steps[0], steps[-1] + 1) if is_range else steps
    return tf.nest.map_structure(
        lambda array: None if array is None else as_rows(array)[index], whole
    )


def _by_head(choices: Sequence[Choice]) -> Tensors:
    """Each head's entropy [B], and 1 where it was used. A point's spot counts with its cell."""
    figures: Tensors = {}
    for choice in choices:
        head, made = choice.name.removesuffix("_spot"), tf.ones_like(choice.rows, tf.float32)
        figures.setdefault(f"used/{head}", tf.minimum(choice.summed(made), 1))
        entropy = f"entropy/{head}"
        figures[entropy] = figures.get(entropy, 0.0) + losses.choice_entropy(choice)
    return figures


def _named(prefix: str, sums: Mapping[str, Any]) -> dict[str, float]:
    return {
        name.removeprefix(prefix): float(figure)
        for name, figure in sums.items()
        if name.startswith(prefix)
    }
