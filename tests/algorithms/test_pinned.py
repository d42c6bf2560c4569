"""What the first release computed for fixed weights on a fixed trajectory, as in pinned.json."""

import json
from pathlib import Path

import numpy as np
import pytest
from tests.algorithms.made_up import RandomStates, fingerprint
from tests.networks.policies import policy_of

from sc2agent.actor.rollout import RolloutCollector
from sc2agent.algorithms import Models
from sc2agent.algorithms.a3c import A3C
from sc2agent.checkpoints import inherit, open_checkpoint
from sc2agent.checkpoints.migration import upgraded
from sc2agent.networks import build_network
from sc2agent.networks.weights import Weights
from sc2agent.settings import AlgorithmSpec, GameSpec, Hyperparameters, NetworkSpec
from sc2agent.tasks import Phase
from sc2agent.unit_kinds import KINDS

PINNED = json.loads(Path(__file__).with_name("pinned.json").read_text())
HYPER = Hyperparameters(imitation=0, reward_scale=0.1, shaping_workers=0.01, value_coupling=0.5)
NEW_INPUTS = {
    "unit_0/kernel": slice(51, None),
    "context/kernel": slice(373, None),
    "value_hidden/kernel": slice(373, -128),
}


def played(critic, arrays_for):
    checkpoint = open_checkpoint(str(Path(__file__).parents[1] / "roach_fighter"))
    assert checkpoint.sha256 == PINNED["weights"]
    network = build_network(NetworkSpec(critic=critic))
    weights = Weights(network)
    weights.load_dict(arrays_for(weights.to_dict(), checkpoint))
    games, spec = RandomStates(network.interface, 8), GameSpec(map="DefeatRoaches")
    collector = RolloutCollector(policy_of(network), games, spec, np.random.default_rng(0))
    return Models(network), collector.collect(6, HYPER).trajectory


def test_stored_weights_give_the_same_probabilities_values_and_gradient():
    models, trajectory = played("shared", lambda _, checkpoint: upgraded(checkpoint.weights))
    assert trajectory.log_mu.ravel() == pytest.approx(PINNED["log_probabilities"], abs=1e-4)
    assert trajectory.values[:-1].ravel() == pytest.approx(PINNED["values"], abs=1e-3)

    [gradient] = A3C(models, AlgorithmSpec()).gradients(trajectory, HYPER, Phase.RL)
    assert gradient.losses == pytest.approx(PINNED["losses"], rel=1e-4)
    arrays = models.weights.layout.split(gradient.vector)
    assert arrays.pop("unit_types/vectors")[:, : len(KINDS)].any()
    for name, new_inputs in NEW_INPUTS.items():
        arrays[name] = np.delete(arrays[name], new_inputs, axis=0)
    assert arrays.keys() == PINNED["gradient"].keys()
    for name, (norm, product) in PINNED["gradient"].items():
        assert fingerprint(arrays[name]) == pytest.approx([norm, product], abs=1e-3 * norm), name


def test_a_separate_critic_starts_with_its_parents_values(monkeypatch):
    # The made-up game offers functions that this agent never met, whose rows would be changed.
    monkeypatch.setattr("sc2agent.checkpoints.transfer._with_new_functions_rare", lambda a, *_: a)
    _, trajectory = played("separate", lambda fresh, checkpoint: inherit(fresh, checkpoint)[0])
    assert trajectory.log_mu.ravel() == pytest.approx(PINNED["log_probabilities"], abs=1e-4)
    assert trajectory.values[:-1].ravel() == pytest.approx(PINNED["values"], abs=1e-3)
