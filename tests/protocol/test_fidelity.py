"""The table of benchmarks/fidelity.py, through the batched API: the same game, and far faster."""

from collections import deque
from types import SimpleNamespace

import numpy as np
import pytest
from benchmarks.fidelity import SIZE, STEP_MUL, TABLE, Row, estimate, make_agent

from sc2agent.agents.uniform import RandomAgent
from sc2sim.actions import FUNCTIONS, call
from sc2sim.batch import Batch
from sc2sim.interface import Interface, Score

GAMES = 25


class Scripted:
    """One of pysc2's scripted agents, which remember nothing, shown the batched API's rows."""

    interface = Interface((SIZE, SIZE), (SIZE, SIZE), ("player_relative",), (), max_units=0)

    def __init__(self, row):
        self._agent = make_agent(row)

    def act(self, observation):
        return [
            self._act(*seen) for seen in zip(observation.available, observation.screen, strict=True)
        ]

    def _act(self, available, layers):
        seen = SimpleNamespace(
            available_actions=np.flatnonzero(available).tolist(),
            feature_screen=SimpleNamespace(player_relative=layers[0]),
        )
        chosen = self._agent.step(SimpleNamespace(reward=0, observation=seen))
        function = FUNCTIONS[chosen.function]
        values = dict(zip(function.arguments, map(np.int32, chosen.arguments), strict=True))
        return call(function.name, **values)


def scores(row):
    """Each game's first episode, then each one's second, so that short ones aren't favoured."""
    agent = RandomAgent(GAMES, seed=0) if row.agent == "random" else Scripted(row)
    batch = Batch(row.map, GAMES, agent.interface, step_mul=STEP_MUL, seed=0)
    finished = [deque() for _ in range(GAMES)]
    while True:
        ended = batch.step(agent.act(batch.observation)).ended
        if ended.any():
            for game in np.flatnonzero(ended):
                finished[game].append(float(batch.observation.score[game, Score.score]))
            batch.reset(ended)
            while all(finished):
                yield from [each.popleft() for each in finished]


@pytest.mark.slow
@pytest.mark.parametrize("row", TABLE, ids=lambda row: f"{row.map}-{row.agent}")
def test_pysc2s_agents_score_as_on_the_real_game(row):
    found = estimate(row, scores(row))
    print(f"{row.map}, {row.agent}: {found.mean:.2f} ± {found.margin:.2f} in {found.episodes}")
    assert found.verdict == "holds", found


@pytest.mark.parametrize(("mean", "verdict"), [(5, "holds"), (12, "fails"), (10, "undecided")])
def test_a_verdict_needs_the_whole_interval_on_one_side(mean, verdict):
    noise = np.random.default_rng(0).normal(0, 4, 1600).repeat(2) * np.tile([1, -1], 1600)
    assert estimate(Row("", "", "", 0, 10), iter(mean + noise)).verdict == verdict
