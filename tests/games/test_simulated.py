import numpy as np

from sc2agent.games import open_games
from sc2agent.settings import GameSpec
from sc2sim.actions import call
from sc2sim.interface import Interface


def test_an_ending_is_reported_once_for_each_episode():
    games = open_games(GameSpec(map="MoveToBeacon", step_mul=960), Interface(), count=2, seed=0)
    idle = np.stack([call("no_op")] * 2)
    steps = [games.step(idle) for _ in range(3)]
    games.reset(np.array([True, False]))
    steps += [games.step(idle) for _ in range(3)]
    expected = [[0, 0], [1, 1], [0, 0], [0, 0], [1, 0], [0, 0]]
    assert [step.over.tolist() for step in steps] == expected
    assert [step.outcome.tolist() for step in steps] == expected
