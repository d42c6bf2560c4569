"""An action is a sequence of categorical choices, each of which may depend on those before it.

A network lays that sequence out once, calling a `Chooser` for each choice. Which chooser it gets
decides whether it acts or scores recorded actions, so the two can't drift apart, and pixel heads
and pointer heads share one loss.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import tensorflow as tf

# Finite, because minus infinity times a probability of zero is NaN.
_MASKED = -1e9

#: No network makes more choices for one action.
MAX_CHOICES = 24


def masked(logits: tf.Tensor, allowed: tf.Tensor) -> tf.Tensor:
    """Logits that give no probability, and get no gradient, where `allowed` is false."""
    return tf.where(allowed, logits, _MASKED)


def epsilon_greedy(logits: tf.Tensor, epsilon: tf.Tensor) -> tf.Tensor:
    """Probabilities: `epsilon` spread over the allowed options, and the rest on the likeliest."""
    allowed = tf.cast(logits > _MASKED / 2, tf.float32)
    likeliest = tf.one_hot(tf.argmax(logits, axis=-1), logits.shape[-1])
    uniform = allowed / tf.reduce_sum(allowed, axis=-1, keepdims=True)
    return epsilon * uniform + (1 - epsilon) * likeliest


@dataclass(frozen=True)
class Choice:
    """K independent choices among N options, in each of B states. K is mostly 1."""

    name: str
    logits: tf.Tensor  # [B, K, N]
    index: tf.Tensor  # [B, K]
    used: tf.Tensor  # [B, K], bool: whether the choice is part of that state's action.
    log_prior: tf.Tensor | None  # [B, 1, N]: where to pull the policy, if not toward uniform.

    @cached_property
    def log_probs(self) -> tf.Tensor:
        """[B, K, N]"""
        return tf.nn.log_softmax(self.logits)

    @property
    def allowed(self) -> tf.Tensor:
        """[B, K, N]: the action mask."""
        return self.logits > _MASKED / 2

    def at_index(self, by_option: tf.Tensor) -> tf.Tensor:
        """[B, K]: the chosen options' entries of `by_option` [B, K, N]."""
        return tf.reduce_sum(by_option * tf.one_hot(self.index, by_option.shape[-1]), axis=-1)

    def summed(self, by_choice: tf.Tensor) -> tf.Tensor:
        """[B]: the sum of `by_choice` [B, K] over the choices that each action used."""
        return tf.reduce_sum(tf.where(self.used, by_choice, 0.0), axis=1)


class Chooser(ABC):
    """Makes choices, and keeps them in order."""

    def __init__(self) -> None:
        self.choices: list[Choice] = []
        self._made = 0

    def one(
        self, name: str, logits: tf.Tensor, used: tf.Tensor, log_prior: tf.Tensor | None = None
    ) -> tf.Tensor:
        """An index [B] into `logits` [B, N]."""
        log_prior = None if log_prior is None else log_prior[:, None]
        return self.each(name, logits[:, None], used[:, None], log_prior)[:, 0]

    def each(
        self, name: str, logits: tf.Tensor, used: tf.Tensor, log_prior: tf.Tensor | None = None
    ) -> tf.Tensor:
        """Indices [B, K] into `logits` [B, K, N]. One softmax compiles far sooner than K."""
        columns = slice(self._made, self._made + logits.shape[1])
        self._made = columns.stop
        index = self._pick(logits, columns)
        self.choices.append(Choice(name, logits, index, used, log_prior))
        return index

    def indices(self) -> tf.Tensor:
        """[B, choices]: what `Recorded` needs to make the same choices again."""
        return tf.concat([choice.index for choice in self.choices], axis=1)

    @abstractmethod
    def _pick(self, logits: tf.Tensor, columns: slice) -> tf.Tensor:
        """[B, K]. `columns` is where these choices lie in the sequence."""


class Greedy(Chooser):
    def _pick(self, logits: tf.Tensor, columns: slice) -> tf.Tensor:
        return tf.argmax(logits, axis=-1, output_type=tf.int32)


class Sampler(Chooser):
    """Draws from the softmax, spending one column of `uniforms` [B, MAX_CHOICES] on each choice.

    The numbers come from outside because making them in the graph costs more than the network.
    """

    def __init__(self, uniforms: tf.Tensor) -> None:
        super().__init__()
        self._uniforms = uniforms
        self._log_probs: list[tf.Tensor] = []

    def log_prob(self) -> tf.Tensor:
        """[B]: log mu, the log-probability with which each action was drawn."""
        return sum(map(Choice.summed, self.choices, self._log_probs))

    def _pick(self, logits: tf.Tensor, columns: slice) -> tf.Tensor:
        mass, options = self._mass(logits), tf.range(logits.shape[-1])
        cumulative = _running_total(mass)
        threshold = self._uniforms[:, columns, None] * cumulative[..., -1:]
        # The last option that starts at or below the threshold. Asking for positive mass as well
        # means that no rounding in the sums can yield a masked one.
        reached = (cumulative - mass <= threshold) & (mass > 0)
        index = tf.reduce_max(tf.where(reached, options, 0), axis=-1)
        chosen = tf.reduce_sum(tf.where(options == index[..., None], mass, 0.0), axis=-1)
        self._log_probs.append(tf.math.log(chosen / cumulative[..., -1]))
        return index

    def _mass(self, logits: tf.Tensor) -> tf.Tensor:
        """Each option's probability, up to a factor."""
        return tf.exp(logits - tf.reduce_max(logits, axis=-1, keepdims=True))


class EpsilonGreedy(Sampler):
    def __init__(self, uniforms: tf.Tensor, epsilon: tf.Tensor) -> None:
        super().__init__(uniforms)
        self._epsilon = epsilon

    def _mass(self, logits: tf.Tensor) -> tf.Tensor:
        return epsilon_greedy(logits, self._epsilon)


class Recorded(Chooser):
    """Repeats the choices that another chooser made."""

    def __init__(self, indices: tf.Tensor) -> None:
        super().__init__()
        self._indices = indices

    def _pick(self, logits: tf.Tensor, columns: slice) -> tf.Tensor:
        return self._indices[:, columns]


def _running_total(mass: tf.Tensor) -> tf.Tensor:
    options = mass.shape[-1]
    if options > 256:
        return tf.cumsum(mass, axis=-1)
    # For short rows on a CPU, XLA multiplies by a triangle much faster than it runs cumsum.
    return mass @ np.triu(np.ones((options, options), np.float32))
