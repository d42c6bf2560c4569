from itertools import pairwise

import numpy as np
import pytest

from sc2agent.checkpoints import Score
from sc2agent.server.stage import has_collapsed


def score(episodes):
    x = np.asarray(episodes, float)
    return Score(mean=x.mean(), std=x.std(), min=x.min(), max=x.max(), episodes=x.size)


@pytest.mark.parametrize(
    ("best", "now", "floor", "collapsed"),
    [
        ([24, 26] * 8, [0, 2] * 8, 0, True),
        ([24, 26] * 8, [18, 20] * 8, 0, False),  # Surely worse, but not by half.
        ([0, 0, 0, 300], [0, 0, 0, 20], 0, False),  # Far worse, but one episode made the best.
        ([1] * 14 + [-1] * 2, [-1] * 16, -1, True),
        ([-1] * 16, [-1] * 16, -1, False),
        ([-2, -3] * 8, [-9] * 16, 0, False),  # It never had anything to lose.
        ([25], [0], 0, False),  # One episode says nothing of the noise.
    ],
)
def test_cases(best, now, floor, collapsed):
    assert has_collapsed(score(now), score(best), drop=0.5, floor=floor) == collapsed


@pytest.mark.parametrize(
    ("draw", "floor"),
    [
        (lambda random: random.exponential(40, 16), 0),
        (lambda random: random.poisson(0.3, 16), 0),
        (lambda random: random.choice([-1, 1], 16, p=[0.7, 0.3]), -1),
    ],
)
def test_noise_alone_rarely_gives_two_in_a_row(draw, floor):
    random, stages_with_a_rollback = np.random.default_rng(0), 0
    for _ in range(300):
        scores = [score(draw(random)) for _ in range(10)]
        flags = [
            has_collapsed(scores[i], max(scores[:i], key=lambda s: s.mean), drop=0.5, floor=floor)
            for i in range(1, 10)
        ]
        stages_with_a_rollback += any(map(all, pairwise(flags)))
    assert stages_with_a_rollback <= 9
