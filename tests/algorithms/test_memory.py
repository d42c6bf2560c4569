"""A task that only a recurrent agent can solve, learned by the product's own algorithms."""

import numpy as np
import pytest
from tests.networks.policies import policy_of

from sc2agent.actor.rollout import RolloutCollector
from sc2agent.algorithms import Models, make_algorithm
from sc2agent.games import Step
from sc2agent.networks import build_network
from sc2agent.networks.weights import Weights
from sc2agent.results import Update
from sc2agent.server.store import ParameterStore, Snapshot
from sc2agent.settings import NetworkSpec, with_defaults
from sc2sim.actions import FUNCTION_IDS, Action
from sc2sim.interface import Observation, Player, Score

SEATS, UNROLL, EPISODE = 32, 8, 4
ANSWERS = np.array([FUNCTION_IDS["select_army"], FUNCTION_IDS["Stop_quick"]])


class Recall:
    """Only the first state shows the cue; only the last offers the answers. A right one pays 1."""

    def __init__(self, interface):
        self.observation = Observation.zeros(interface, SEATS)
        self._rng = np.random.default_rng(0)
        self._cue = np.zeros(SEATS, int)
        self.reset(np.ones(SEATS, bool))

    def step(self, actions):
        reward = (actions[:, Action.function] == ANSWERS[self._cue]).astype("f4")
        self.observation.score[:, Score.score] = reward
        self.observation.game_loop[:] += 1
        self._show()
        ended, never = self.observation.game_loop == EPISODE, np.zeros(SEATS, bool)
        return Step(reward, ended, never, never, np.zeros(SEATS, "i1"))

    def reset(self, seats):
        self._cue[seats] = self._rng.integers(2, size=seats.sum())
        self.observation.game_loop[seats] = 0
        self._show()

    def _show(self):
        loop = self.observation.game_loop
        self.observation.player[:, Player.minerals] = 500 * self._cue * (loop == 0)
        self.observation.available[:, 0] = loop != EPISODE - 1
        self.observation.available[:, ANSWERS] = (loop == EPISODE - 1)[:, None]


def share_right_after_training(unrolls, **keys):
    usual = {"name": "s", "map": "MoveToBeacon", "steps": 10**9, "step_mul": 1920 // EPISODE}
    stage = with_defaults(usual | {"learning_rate": 2e-3, "ppo_minibatch": 128} | keys)
    network = build_network(stage.part(NetworkSpec))
    weights, games = Weights(network), Recall(network.interface)
    store = ParameterStore(
        stage, Snapshot(weights.layout, weights.layout.flatten(weights.to_dict()))
    )
    policy = policy_of(network)
    collector = RolloutCollector(policy, games, stage, np.random.default_rng(0))
    algorithm, scores = make_algorithm(stage, Models(network), seed=0), []
    for _ in range(unrolls):
        task = store.current.task
        policy.inference.load(task.weights)
        rollout = collector.collect(UNROLL, task.hyperparameters)
        for gradient in algorithm.gradients(rollout.trajectory, task.hyperparameters, task.phase):
            store.apply(Update(gradient.vector), store.current.counters, actors=1)
            weights.load_flat(store.current.task.weights)
        scores += [episode.score for episode in rollout.scored]
    return np.mean(scores[-1000:])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("algorithm", "critic", "unrolls"), [("a3c", "shared", 150), ("ppo", "separate", 80)]
)
def test_an_lstm_learns_to_recall_a_cue(algorithm, critic, unrolls):
    assert share_right_after_training(unrolls, lstm=True, algorithm=algorithm, critic=critic) > 0.95


@pytest.mark.slow
def test_without_an_lstm_the_task_is_a_coin_toss():
    assert share_right_after_training(150, algorithm="a3c") == pytest.approx(0.5, abs=0.07)
