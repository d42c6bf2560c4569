"""Policies that play with a Keras network's present weights."""

from sc2agent.inference import Policy, make_inference
from sc2agent.networks.weights import Weights


def policy_of(network):
    inference = make_inference(network.spec)
    inference.load(inference.layout.flatten(Weights(network).to_dict()))
    return Policy(inference)
