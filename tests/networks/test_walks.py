"""What a walk toward a thing passes, and what it leaves."""

import numpy as np
import pytest

from sc2agent.encoding.walks import Walk, survey

FAR_OFF = (0.0, 50.0)


def surveyed(things, other=FAR_OFF, their_goal=None):
    out = np.full((len(things), len(Walk)), np.nan, "f4")
    survey(np.float32(things), (0.0, 0.0), other, their_goal or other, out)
    return {figure.name: out[:, figure].tolist() for figure in Walk}


def test_a_walk_passes_what_lies_along_its_first_stride():
    walks = surveyed([(2, 0), (4, 1), (7, 0), (8, 0), (-4, 0)])
    assert walks["passed"] == [1, 2, 2, 2, 1]
    assert walks["passed_next"] == [3, 2, 2, 2, 1]


def test_what_the_other_walker_will_pass_does_not_count():
    walks = surveyed([(2, 0), (4, 0)], other=(4.0, 3.0), their_goal=(4.0, -9.0))
    assert (walks["claimed"], walks["passed"]) == ([0, 1], [1, 1])
    assert walks["apart"][1] == pytest.approx(0.75)


def test_fetching_a_straggler_first_leaves_the_least_scatter():
    walks = surveyed([(-4, 0), (6, 0), (7, 1), (7, -1), (8, 0)])
    assert walks["scatter"][0] == 0 < min(walks["scatter"][1:])
