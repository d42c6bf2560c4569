"""An action is a sequence of categorical choices, each of which may depend on those before it.

A network lays that sequence out once, calling a `Chooser` for each choice, in just the states whose
action needs it. Which chooser it gets decides whether it acts or scores recorded actions, and pixel
heads and pointer heads share one loss.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import tensorflow as tf

from sc2agent.encoding.encoding import MASKED


def masked(logits: tf.Tensor, allowed: tf.Tensor) -> tf.Tensor:
    """Logits that give no probability, and get no gradient, where `allowed` is false."""
    return logits + MASKED * tf.cast(tf.logical_not(allowed), tf.float32)


def epsilon_greedy(logits: tf.Tensor, epsilon: tf.Tensor) -> tf.Tensor:
    """Probabilities: `epsilon` spread over the allowed options, and the rest on the likeliest."""
    allowed = tf.cast(logits > MASKED / 2, tf.float32)
    likeliest = tf.one_hot(tf.argmax(logits, axis=-1), tf.shape(logits)[-1])
    uniform = allowed / tf.reduce_sum(allowed, axis=-1, keepdims=True)
    return epsilon * uniform + (1 - epsilon) * likeliest


@dataclass(frozen=True)
class Choice:
    """R choices of one kind among N options, made in some of a batch's B states."""

    name: str
    logits: tf.Tensor  # [R, N]
    index: tf.Tensor  # [R]
    rows: tf.Tensor  # [R]: the state of each. A state may make several.
    states: tf.Tensor  # B
    log_prior: tf.Tensor | None = None  # [R, N]: where to pull the policy, if not toward uniform.

    @cached_property
    def log_probs(self) -> tf.Tensor:
        """[R, N]"""
        return tf.nn.log_softmax(self.logits)

    @cached_property
    def probs(self) -> tf.Tensor:
        """[R, N]"""
        return tf.exp(self.log_probs)

    @cached_property
    def log_prob(self) -> tf.Tensor:
        """[R]: of the options that were chosen."""
        return tf.reduce_sum(self.log_probs * tf.one_hot(self.index, tf.shape(self.logits)[1]), 1)

    @property
    def allowed(self) -> tf.Tensor:
        """[R, N]: the action mask."""
        return self.logits > MASKED / 2

    def summed(self, by_choice: tf.Tensor) -> tf.Tensor:
        """[B]: the sum of `by_choice` [R] over each state's choices."""
        return tf.math.unsorted_segment_sum(by_choice, self.rows, self.states)


class Chooser(ABC):
    """Makes choices, and keeps them in order. Each has a column, whichever states make it."""

    def __init__(self, states: tf.Tensor) -> None:
        self.states = states
        self.choices: list[Choice] = []
        self._places: list[tf.Tensor] = []
        self._columns = 0

    def one(
        self, name: str, logits: tf.Tensor, rows: tf.Tensor, log_prior: tf.Tensor | None = None
    ) -> tf.Tensor:
        """An index [R] into `logits` [R, N], for each of the states `rows` [R]."""
        return self._choose(name, logits, rows, tf.zeros_like(rows), 1, log_prior)

    def several(self, name: str, logits: tf.Tensor, needed: tf.Tensor) -> tf.Tensor:
        """Indices [B, K] into `logits` [B, K, N] where `needed` [B, K] is true, and 0 elsewhere."""
        places = indices_where(needed)
        rows, columns = tf.unstack(places, axis=1)
        index = self._choose(name, tf.gather_nd(logits, places), rows, columns, needed.shape[1])
        return tf.scatter_nd(places, index, tf.shape(needed))

    def indices(self) -> tf.Tensor:
        """[B, choices]: what `Recorded` needs to make the same choices again."""
        index = tf.concat([choice.index for choice in self.choices], axis=0)
        return tf.scatter_nd(tf.concat(self._places, axis=0), index, (self.states, self._columns))

    def _choose(
        self,
        name: str,
        logits: tf.Tensor,
        rows: tf.Tensor,
        columns: tf.Tensor,
        width: int,
        log_prior: tf.Tensor | None = None,
    ) -> tf.Tensor:
        self._places.append(tf.stack([rows, self._columns + columns], axis=1))
        self._columns += width
        index = self._pick(logits, self._places[-1])
        self.choices.append(Choice(name, logits, index, rows, self.states, log_prior))
        return index

    @abstractmethod
    def _pick(self, logits: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
        """[R]. `places` [R, 2] has each choice's state and column."""


class Greedy(Chooser):
    def _pick(self, logits: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
        return tf.argmax(logits, axis=-1, output_type=tf.int32)


class Sampler(Chooser):
    """Draws from the softmax, spending one column of `uniforms` [B, MAX_CHOICES] on each choice."""

    def __init__(self, uniforms: tf.Tensor) -> None:
        super().__init__(tf.shape(uniforms)[0])
        self._uniforms = uniforms
        self._log_probs: list[tf.Tensor] = []

    def log_prob(self) -> tf.Tensor:
        """[B]: log mu, the log-probability with which each action was drawn."""
        return sum(map(Choice.summed, self.choices, self._log_probs))

    def _pick(self, logits: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
        mass, options = self._mass(logits), tf.range(tf.shape(logits)[-1])
        cumulative = tf.cumsum(mass, axis=-1)
        threshold = tf.gather_nd(self._uniforms, places)[:, None] * cumulative[:, -1:]
        # The last option that starts at or below the threshold. Asking for positive mass as well
        # means that no rounding in the sums can yield a masked one.
        reached = (cumulative - mass <= threshold) & (mass > 0)
        index = tf.reduce_max(tf.where(reached, options, 0), axis=-1)
        chosen = tf.gather(mass, index, batch_dims=1)
        self._log_probs.append(tf.math.log(chosen / cumulative[:, -1]))
        return index

    def _mass(self, logits: tf.Tensor) -> tf.Tensor:
        """Each option's probability."""
        return tf.nn.softmax(logits)


class EpsilonGreedy(Sampler):
    def __init__(self, uniforms: tf.Tensor, epsilon: tf.Tensor) -> None:
        super().__init__(uniforms)
        self._epsilon = epsilon

    def _mass(self, logits: tf.Tensor) -> tf.Tensor:
        return epsilon_greedy(logits, self._epsilon)


class Recorded(Chooser):
    """Repeats the choices that another chooser made."""

    def __init__(self, indices: tf.Tensor) -> None:
        super().__init__(tf.shape(indices)[0])
        self._indices = indices

    def _pick(self, logits: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
        return tf.gather_nd(self._indices, places)


def indices_where(condition: tf.Tensor) -> tf.Tensor:
    """[count, rank], as int32 like every other index."""
    return tf.cast(tf.where(condition), tf.int32)


def take_rows(table: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    """`tf.gather` of rows that all differ. Then its gradient is a gather too, which is faster."""

    def gradient(by_row: tf.Tensor) -> tf.Tensor:
        sources = tf.scatter_nd(rows[:, None], tf.range(1, tf.size(rows) + 1), tf.shape(table)[:1])
        return tf.gather(tf.pad(by_row, ((1, 0), (0, 0))), sources)

    return tf.custom_gradient(lambda table: (tf.gather(table, rows), gradient))(table)
