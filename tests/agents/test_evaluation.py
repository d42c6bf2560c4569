from pathlib import Path

import numpy as np
import pytest

from sc2agent.agents.evaluation import evaluate
from sc2agent.agents.named import find_agent
from sc2agent.agents.trained import TrainedAgent
from sc2agent.agents.uniform import RandomAgent
from sc2agent.settings import GameSpec
from sc2sim.actions import Action
from sc2sim.interface import Observation

FIGHT = GameSpec(map="DefeatZerglingsAndBanelings")


def scores(seats, episodes, seed):
    return evaluate(RandomAgent(seats, seed), FIGHT, episodes, seed).scores


def test_an_evaluation_has_the_episodes_asked_for_and_follows_from_its_seed():
    assert len(scores(4, 10, seed=1)) == 10
    assert scores(4, 10, seed=1) == scores(4, 10, seed=1) != scores(4, 10, seed=2)


def test_short_episodes_are_not_favoured():
    def mean_length(seats):
        episodes = evaluate(RandomAgent(seats, 0), FIGHT, 400, seed=0).episodes
        return np.mean([episode.steps for episode in episodes])

    # With a seat per episode, the first 400 to finish would be far shorter than the rest.
    assert mean_length(seats=400) == pytest.approx(mean_length(seats=20), rel=0.2)


def test_sparing_the_finished_games_changes_no_episode(monkeypatch):
    """With an agent that keeps few Marines: a crowd in one game reorders the slots of all."""

    def episodes():
        agent = find_agent(str(Path(__file__).parents[1] / "roach_fighter")).build(8, seed=0)
        return evaluate(agent, GameSpec(map="DefeatRoaches"), 12, seed=0).episodes, len(
            agent.state.core
        )

    thrifty, left = episodes()
    monkeypatch.setattr(TrainedAgent, "retire", lambda *_: None)
    assert episodes() == (thrifty, 8) and left == 0


def test_the_random_agent_is_uniform_over_what_is_available():
    agent = RandomAgent(num_envs=6000, seed=0)
    observation = Observation.zeros(agent.interface, agent.num_envs)
    observation.available[:, [0, 7, 572]] = True
    actions = agent.act(observation)
    functions, counts = np.unique(actions[:, Action.function], return_counts=True)
    assert functions.tolist() == [0, 7, 572]
    assert counts == pytest.approx([2000] * 3, rel=0.08)
    assert set(actions[:, Action.screen_y]) == set(range(agent.interface.screen[1]))
