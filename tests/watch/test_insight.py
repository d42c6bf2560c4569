"""A network's heat map is the distribution that its clicks are drawn from."""

import numpy as np
import pytest
from tests.networks.observations import random_observation
from tests.networks.policies import policy_of

from sc2agent.agents.trained import TrainedAgent
from sc2agent.networks import build_network
from sc2agent.networks.weights import Weights
from sc2agent.settings import NetworkSpec
from sc2sim.actions import FUNCTION_IDS, columns_of

SEATS = 2000


@pytest.mark.parametrize("name", ["compact", "Baseline"])
def test_clicks_fall_as_the_odds_say(name):
    rng = np.random.default_rng(0)
    network = build_network(NetworkSpec(network=name, screen=(16, 8), minimap=8))
    weights = Weights(network)  # Fresh ones are too near uniform to tell x from y.
    weights.load_dict(
        {k: v * (20 if "screen_head" in k else 1) for k, v in weights.to_dict().items()}
    )
    seen = random_observation(network.interface, 1, rng, most_units=4).take(
        np.zeros(SEATS, np.intp)
    )
    seen.available[:] = np.arange(seen.available.shape[1]) == FUNCTION_IDS["Move_screen"]
    agent = TrainedAgent(policy_of(network), SEATS, seed=0)
    x, y = agent.act(seen)[:, columns_of("screen")].T
    insight = agent.insight()

    odds, clicks = insight.point_probs["screen"][0], np.zeros((8, 16))
    np.add.at(clicks, (y, x), 1 / SEATS)
    assert insight.values.shape == (SEATS,) and insight.point_probs["minimap"].shape == (
        SEATS,
        8,
        8,
    )
    assert odds.sum() == pytest.approx(1, abs=1e-4) and odds.max() > 0.05
    assert np.abs(clicks - odds).max() < 0.04
