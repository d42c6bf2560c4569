"""`compact` acts in numpy and learns in TensorFlow. The two must be one network."""

import subprocess
import sys

import numpy as np
import pytest
from tests.networks.observations import random_observation

from sc2agent.inference import Policy, make_inference
from sc2agent.inference.graph import GraphInference
from sc2agent.inference.policy import draw_uniforms
from sc2agent.networks import build_network
from sc2agent.settings import NetworkSpec
from sc2sim.interface import Unit

ROWS = 300


def crowded_observation(interface, rng):
    observation = random_observation(interface, ROWS, rng, most_units=45)
    observation.minimap[:, 2] = rng.choice([0, 0, 0, 1, 3, 4], observation.minimap[:, 2].shape)
    observation.units[:, :2, Unit.unit_type] = 21  # Barracks, which take room.
    observation.panel[:, 0] = rng.choice([0, 48, 5000], ROWS)
    return observation


@pytest.mark.parametrize(
    "keys",
    [{}, {"lstm": True, "critic": "separate", "queued": True, "screen": (84, 60), "minimap": 19}],
)
def test_both_make_the_same_choices_with_the_same_probabilities_and_values(keys):
    spec, rng = NetworkSpec(**keys), np.random.default_rng(0)
    inferences = make_inference(spec), GraphInference(build_network(spec))
    assert inferences[0].layout == inferences[1].layout
    weights = 0.1 * rng.standard_normal(inferences[0].layout.size, np.float32)
    for inference in inferences:
        inference.load(weights)
    policies = [Policy(inference) for inference in inferences]
    state = policies[0].initial_state(ROWS)
    for epsilon in [None, None, 0.3, None]:
        observation = crowded_observation(policies[0].encoding.interface, rng)
        uniforms = draw_uniforms(rng, ROWS)
        ours, keras = (policy.act(observation, state, uniforms, epsilon) for policy in policies)
        same = (ours.choices == keras.choices).all(axis=1)
        assert same.sum() >= ROWS - 1  # Rounding may tip a draw.
        np.testing.assert_array_equal(ours.actions[same], keras.actions[same])
        np.testing.assert_allclose(ours.log_mu[same], keras.log_mu[same], atol=1e-4)
        np.testing.assert_allclose(ours.values, keras.values, atol=1e-4)
        np.testing.assert_allclose(ours.state.core, keras.state.core, atol=1e-5)
        heat, keras_heat = (policy.point_probs(ours, state) for policy in policies)
        for name in keras_heat:
            np.testing.assert_allclose(heat[name], keras_heat[name], atol=1e-5)
        assert ours.choices[:, :7].any(axis=0).all() and ours.choices[:, 1].max() >= 64
        state = ours.state.reset(rng.random(ROWS) < 0.3)


def test_a_compact_agent_plays_where_tensorflow_cannot_be_imported():
    program = """
import sys
sys.modules["tensorflow"] = sys.modules["keras"] = None
from sc2agent import load_agent
from sc2agent.agents import evaluate_agent
load_agent("pretrained:MoveToBeacon")
print(evaluate_agent("pretrained:MoveToBeacon", "MoveToBeacon", episodes=4).evaluation.mean)
"""
    assert float(subprocess.check_output([sys.executable, "-c", program])) > 22
