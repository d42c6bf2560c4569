import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf
from scipy.special import softmax

from sc2agent.networks.choices import Choice, EpsilonGreedy, epsilon_greedy, masked
from sc2agent.rl import losses

PRIOR = np.float32([0.5, 0.3, 0.1, 0.1])


def random_choices(seed, like=None, states=7):
    """One in some of the states, several in some, and one with a prior."""
    rng = np.random.default_rng(seed)
    return [
        Choice(
            "any",
            rng.normal(size=(len(rows), 4)).astype("f4"),
            like[i].index if like else rng.integers(4, size=len(rows), dtype="i4"),
            np.int32(rows),
            states,
            log_prior,
        )
        for i, (rows, log_prior) in enumerate(
            [([0, 2, 3, 6], None), ([1, 1, 1, 3, 4, 4], None), ([0, 1, 6], np.log(PRIOR))]
        )
    ]


@pytest.mark.parametrize("run", [lambda f: f, tf.function], ids=["eager", "graph"])
def test_each_term_matches_a_plain_loop(run):
    choices = random_choices(0)
    anchor = random_choices(1, like=choices)
    found = run(
        lambda: [
            losses.log_prob(choices),
            losses.entropy(choices),
            losses.prior_kl(choices),
            losses.anchor_kl(choices, anchor),
            losses.imitation(choices, tf.constant(0.1)),
        ]
    )()

    log_prob, entropy, prior_kl, anchor_kl, imitation = expected = np.zeros((5, 7))
    for choice, fixed in zip(choices, anchor, strict=True):
        for k, row in enumerate(choice.rows):
            pi, old = softmax(choice.logits[k]), softmax(fixed.logits[k])
            log_prob[row] += math.log(pi[choice.index[k]])
            anchor_kl[row] += old @ np.log(old / pi)
            spread = np.full(4, 0.25) if choice.log_prior is None else PRIOR
            imitation[row] -= (0.9 * np.eye(4)[choice.index[k]] + 0.1 * spread) @ np.log(pi)
            if choice.log_prior is None:
                entropy[row] -= pi @ np.log(pi)
            else:
                prior_kl[row] += pi @ np.log(pi / PRIOR)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def gradient_of(logits, index, *, allowed=True):
    logits = tf.Variable([logits], dtype=tf.float32)
    with tf.GradientTape() as tape:
        choices = [Choice("any", masked(logits, allowed), [index], [0], 1)]
        total = (
            losses.log_prob(choices)
            + losses.entropy(choices)
            + losses.imitation(choices, 0.1) / 2
            + losses.anchor_kl(choices, [replace(choices[0], logits=choices[0].logits.numpy())])
        )
    assert np.isfinite(total)
    return tape.gradient(total, logits).numpy().ravel()


def test_one_legal_option_among_extreme_logits_is_finite_and_teaches_nothing():
    assert gradient_of([1, 2, 3], 1).all()
    assert gradient_of([1e4, -1e4, 1e4], 1, allowed=[False, True, False]).tolist() == [0, 0, 0]


def test_epsilon_greedy_has_the_expected_gradient_of_sampling_over_two_choices():
    logits, advantages = tf.Variable([[0, -0.1], [0.1, 0]]), np.float32([[-1, 3], [0, 0]])
    assert epsilon_greedy(logits, 0.2).numpy() == pytest.approx(np.array([[0.9, 0.1]] * 2))
    ascent = np.zeros((2, 2))
    for uniforms in itertools.product([0.45, 0.95], repeat=2):  # One for each option.
        with tf.GradientTape() as tape:
            chooser = EpsilonGreedy(np.float32([uniforms]), 0.2)
            action = tuple(int(chooser.one("any", logits[None, i], tf.range(1))[0]) for i in (0, 1))
            log_mu = tf.stop_gradient(chooser.log_prob())
            loss = losses.policy_gradient(
                losses.log_prob(chooser.choices), log_mu, advantages[action]
            )
        ascent -= np.exp(log_mu) * tape.gradient(loss, logits).numpy()
    with tf.GradientTape() as tape:
        first, second = tf.unstack(tf.nn.softmax(logits))
        expected_advantage = tf.reduce_sum(first[:, None] * second * advantages)
    assert ascent == pytest.approx(tape.gradient(expected_advantage, logits).numpy(), abs=1e-5)
    assert ascent[0, 0] == pytest.approx(0.224, abs=1e-3)


@pytest.mark.parametrize(
    ("ratio", "advantage", "loss", "slope"),
    [
        (1.1, 2, -2.2, -2),
        (1.3, 2, -2.4, 0),  # It has been made likelier enough.
        (0.5, 2, -1, -2),
        (0.7, -2, 1.6, 0),
        (1.5, -2, 3, 2),  # A move the wrong way is always undone,
        (50, -2, 20, 0),  # unless the action is from a policy too far away to say anything.
    ],
)
def test_the_clipped_surrogate(ratio, advantage, loss, slope):
    ratio = tf.Variable(float(ratio))
    with tf.GradientTape() as tape:
        found = losses.clipped_surrogate(ratio, advantage, 0.2)
    assert [float(found), float(tape.gradient(found, ratio))] == pytest.approx([loss, slope])


def test_the_approximate_kl_has_the_exact_one_as_its_mean():
    mu, pi = np.float32([0.7, 0.2, 0.1]), np.float32([0.5, 0.25, 0.25])
    found = mu @ losses.approximate_kl(np.log(pi), np.log(mu)).numpy()
    assert found == pytest.approx(mu @ np.log(mu / pi), rel=1e-5)
