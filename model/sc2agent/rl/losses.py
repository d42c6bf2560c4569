"""The terms of a loss, for actions that are sequences of choices. Each is one number a step, [B].

Advantages and targets are constants to the gradient.
"""

from collections.abc import Sequence

import tensorflow as tf

from sc2agent.networks.choices import Choice

# Caps the weight of a rare exploratory action, trading a little bias for bounded variance.
MAX_IMPORTANCE = 10.0
# Keeps the exponential of a log-ratio finite.
_MAX_LOG_RATIO = 20.0


def log_prob(choices: Sequence[Choice]) -> tf.Tensor:
    """log pi(action): the sum over its choices."""
    return tf.add_n([choice.summed(choice.log_prob) for choice in choices])


def importance_ratio(log_pi: tf.Tensor, log_mu: tf.Tensor) -> tf.Tensor:
    """pi / mu of the whole action, on all of whose choices the advantage depends."""
    return tf.exp(tf.minimum(log_pi - log_mu, _MAX_LOG_RATIO))


def policy_gradient(log_pi: tf.Tensor, log_mu: tf.Tensor, advantage: tf.Tensor) -> tf.Tensor:
    """-rho * advantage * log pi (Mnih et al. 2016, arXiv:1602.01783).

    rho is the importance ratio: 1 for sampled actions, but not for epsilon-greedy ones.
    """
    rho = tf.stop_gradient(tf.minimum(importance_ratio(log_pi, log_mu), MAX_IMPORTANCE))
    return -rho * advantage * log_pi


def clipped_surrogate(ratio: tf.Tensor, advantage: tf.Tensor, clip: tf.Tensor) -> tf.Tensor:
    """-min(ratio * A, clip(ratio) * A) (Schulman et al. 2017, arXiv:1707.06347).

    A bad action that has become far likelier would have an unbounded gradient, so its ratio is
    capped too (the dual clip of Ye et al. 2020, arXiv:1912.09729).
    """
    clipped = tf.clip_by_value(ratio, 1 - clip, 1 + clip)
    return -tf.minimum(tf.minimum(ratio, MAX_IMPORTANCE) * advantage, clipped * advantage)


def approximate_kl(log_pi: tf.Tensor, log_mu: tf.Tensor) -> tf.Tensor:
    """ratio - 1 - log(ratio), whose mean over the behaviour's actions is KL(mu || pi)."""
    ratio = tf.minimum(importance_ratio(log_pi, log_mu), MAX_IMPORTANCE)
    return ratio - 1 - tf.math.log(tf.maximum(ratio, 1e-9))


def value_error(value: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
    """(target - value)^2 / 2"""
    return 0.5 * (target - value) ** 2


def choice_entropy(choice: Choice) -> tf.Tensor:
    """-sum pi * log pi, in nats."""
    return -choice.summed(tf.reduce_sum(choice.probs * choice.log_probs, axis=-1))


def entropy(choices: Sequence[Choice]) -> tf.Tensor:
    """Of the choices that have no prior."""
    return tf.add_n([choice_entropy(choice) for choice in choices if choice.log_prior is None])


def prior_kl(choices: Sequence[Choice]) -> tf.Tensor:
    """KL(pi || prior) of the choices that have one. It takes the place of their entropy."""
    return sum(
        (_kl(c, c.log_prior) for c in choices if c.log_prior is not None),
        tf.zeros([choices[0].states]),
    )


def anchor_kl(choices: Sequence[Choice], anchor: Sequence[Choice]) -> tf.Tensor:
    """KL(anchor || pi), given the same earlier choices, as AlphaStar kept to its imitator.

    In this direction it pulls back whatever the anchor does and the policy has given up. The
    anchor's choices must be constants to the gradient.
    """
    return tf.add_n([_kl(fixed, own.log_probs) for own, fixed in zip(choices, anchor, strict=True)])


def imitation(taught: Sequence[Choice], smoothing: tf.Tensor) -> tf.Tensor:
    """The cross-entropy from a teacher's choices, with label smoothing.

    Each label gives the share `smoothing` to the choice's prior, or else evenly to the allowed
    options. Without that the logits grow without bound, and nothing is left to explore with.
    """
    terms = []
    for choice in taught:
        if choice.log_prior is None:
            allowed = tf.cast(choice.allowed, tf.float32)
            spread = allowed / tf.reduce_sum(allowed, axis=-1, keepdims=True)
        else:
            spread = tf.exp(choice.log_prior)
        smoothed = smoothing * tf.reduce_sum(spread * choice.log_probs, axis=-1)
        terms.append(-choice.summed((1 - smoothing) * choice.log_prob + smoothed))
    return tf.add_n(terms)


def _kl(p: Choice, log_q: tf.Tensor) -> tf.Tensor:
    return p.summed(tf.reduce_sum(p.probs * (p.log_probs - log_q), axis=-1))
