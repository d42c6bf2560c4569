"""A function that training never offered, as the real game does by the dozen."""

import keras
import numpy as np
import pytest
from scipy.special import softmax

from sc2agent.agents.export import as_keras_file
from sc2agent.agents.named import find_agent
from sc2agent.checkpoints import inherit, open_checkpoint
from sc2agent.networks import build_network
from sc2agent.networks.weights import Weights
from sc2agent.settings import NetworkSpec
from sc2sim.actions import FUNCTION_IDS, Action
from sc2sim.batch import Batch

AGENT, NEW = "pretrained:Simple64", FUNCTION_IDS["Build_Armory_screen"]


def states(interface):
    """The first of some games: as they are, and with the new function on offer."""
    plain = Batch("Simple64", 16, interface).observation
    offered = plain.take(np.arange(16))
    offered.available[:, NEW] = True
    return plain, offered


def test_an_agent_plays_just_as_if_it_were_not_offered():
    first, second = (find_agent(AGENT).build(16, seed=0) for _ in range(2))
    plain, offered = states(first.interface)
    np.testing.assert_array_equal(first.act(plain), second.act(offered))


def test_an_export_does_too_whoever_encodes_its_inputs(tmp_path):
    (tmp_path / "agent.keras").write_bytes(as_keras_file(open_checkpoint(AGENT)))
    model = keras.saving.load_model(tmp_path / "agent.keras")
    plain, offered = states(model.interface)
    expected = model(model.first_inputs(plain))["action"]
    for inputs in (model.first_inputs(offered), build_network(model.spec).first_inputs(offered)):
        np.testing.assert_array_equal(model(inputs)["action"], expected)
    assert NEW not in expected[:, Action.function]


@pytest.mark.parametrize(("given", "handicap"), [((), 5), ((9,), 9)])
def test_in_further_training_it_enters_at_a_small_probability(given, handicap):
    network = build_network(NetworkSpec(critic="separate"))
    weights = Weights(network)
    weights.load_dict(inherit(weights.to_dict(), open_checkpoint(AGENT), *given)[0])

    def probabilities(observation):
        inputs = network.first_inputs(observation)
        by_slot = softmax(np.float64(network(inputs)["function_logits"]), axis=1)
        return by_slot @ np.eye(len(FUNCTION_IDS))[inputs["functions"]]

    before, after = map(probabilities, states(network.interface))
    assert after[:, NEW] / after[:, 0] == pytest.approx(np.exp(-handicap), rel=1e-3)
    np.testing.assert_allclose(after, before, atol=0.01)
