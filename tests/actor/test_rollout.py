"""What a rollout records around the ends of episodes, and that the gradient sees the same."""

import numpy as np
import pytest
from tests.networks.policies import policy_of

from sc2agent.actor.rollout import EpisodeDelay, RolloutCollector
from sc2agent.algorithms import Models
from sc2agent.algorithms.a3c import A3C
from sc2agent.algorithms.ppo import PPO
from sc2agent.games import Step
from sc2agent.networks import build_network
from sc2agent.networks.weights import Weights
from sc2agent.results import Episode
from sc2agent.rl.returns import returns_of
from sc2agent.settings import AlgorithmSpec, GameSpec, Hyperparameters, NetworkSpec, PpoSpec
from sc2agent.tasks import Phase
from sc2sim.interface import Observation, Player, Score

GOES_ON, ENDS, IS_CUT, BREAKS = range(4)
LENGTH, UNROLL = 3, 5
HALVED = Hyperparameters(discount=0.9, reward_scale=0.5)


class Counting:
    """Four seats that count steps and pay that count. After LENGTH, each meets its own fate."""

    def __init__(self, interface):
        self.observation = Observation.zeros(interface, 4)
        self.observation.available[:, [0, 2, 7, 331]] = True
        self.reset(np.ones(4, bool))

    def step(self, actions):
        loop = self.observation.game_loop
        loop += 1
        self.observation.player[:, Player.minerals] = self.observation.score[:, Score.score] = loop
        self.observation.player[:, Player.food_workers] = 10 + loop
        self.observation.score[:, Score.killed_value_units] = 50 * loop
        self.observation.score[:, Score.total_value_units] = 600 + 100 * loop
        fates = [(np.arange(4) == fate) & (loop == LENGTH) for fate in (ENDS, IS_CUT, BREAKS)]
        return Step(loop.astype("f4"), *fates, np.zeros(4, "i1"))

    def reset(self, seats):
        self.observation.game_loop[seats] = self.observation.player[seats] = 0
        self.observation.player[seats, Player.food_workers] = 10
        self.observation.score[seats] = 0
        self.observation.score[seats, Score.total_value_units] = 600

    def set_opponent(self, level):
        self.opponent = level


@pytest.fixture(scope="module")
def network():
    network = build_network(NetworkSpec(lstm=True))
    weights = Weights(network)
    arrays = weights.to_dict()
    weights.load_dict(arrays | {"value/kernel": 100 * arrays["value/kernel"]})
    return network


def start(network):
    games, spec = Counting(network.interface), GameSpec(map="MoveToBeacon", step_mul=1920 // LENGTH)
    collector = RolloutCollector(policy_of(network), games, spec, np.random.default_rng(0))
    collector._steps_to_restart[:] = np.inf
    return collector, games


@pytest.fixture(scope="module")
def rollouts(network):
    collector, _ = start(network)
    return [collector.collect(UNROLL, HALVED) for _ in range(2)]


@pytest.fixture(scope="module")
def unrolls(rollouts):
    return [rollout.trajectory for rollout in rollouts]


def test_a_reward_belongs_to_the_action_that_earned_it_and_unrolls_cut_no_episode(unrolls):
    assert (2 * unrolls[0].rewards[:, ENDS]).tolist() == [1, 2, 3, 1, 2]
    assert (2 * unrolls[1].rewards[:, GOES_ON]).tolist() == [6, 7, 8, 9, 10]


def test_a_result_and_a_tie_at_the_time_limit_stop_the_bootstrap(unrolls):
    first, following = unrolls
    returns = returns_of(first, 0.9, 1).targets
    assert returns[2, [ENDS, IS_CUT]] == pytest.approx([1.5, 1.5])
    assert returns[1, BREAKS] == pytest.approx(1 + 0.9 * first.values[2, BREAKS])
    assert returns[-1, GOES_ON] == pytest.approx(2.5 + 0.9 * following.values[0, GOES_ON])


def test_shaping_moves_a_return_only_by_the_potentials_at_its_two_ends(network, rollouts):
    shaped = start(network)[0].collect(UNROLL, HALVED.model_copy(update={"shaping_workers": 2}))
    with_it, without = (returns_of(r.trajectory, 0.9, 1).targets for r in (shaped, rollouts[0]))
    gained = 2 * (with_it - without)
    for env in (ENDS, IS_CUT):
        assert gained[:4, env] == pytest.approx([-20, -22, -24, 0.9**2 * 24 - 20], abs=1e-4)
    assert gained[0, GOES_ON] == pytest.approx(0.9**5 * 30 - 20, abs=1e-4)
    assert shaped.scored == rollouts[0].scored


def test_a_bonus_is_paid_for_each_step_and_not_taken_back_at_the_end(network, rollouts):
    bonuses = {"kill_bonus": 0.02, "production_bonus": 0.1}
    paid = start(network)[0].collect(UNROLL, HALVED.model_copy(update=bonuses))
    gained = 2 * (paid.trajectory.rewards - rollouts[0].trajectory.rewards)
    np.testing.assert_allclose(gained, 1 + 10, atol=1e-4)
    assert paid.scored == rollouts[0].scored


def test_an_episode_keeps_the_opponent_that_it_began_with(network):
    collector, games = start(network)
    collector.set_opponent("easy")
    collector.collect(1, HALVED)
    collector.set_opponent("medium")
    episodes = collector.collect(UNROLL, HALVED).scored
    assert [episode.opponent for episode in episodes] == ["easy", "easy", "medium", "medium"]
    assert games.opponent == "medium"


def test_a_crashed_episode_is_not_scored(rollouts):
    assert ([episode.score for episode in rollouts[0].scored], rollouts[0].finished) == ([3, 3], 2)


def test_the_training_score_of_a_fixed_policy_is_flat_though_lost_episodes_end_first():
    """Half of the episodes are lost after 20 steps, and half are won after 240."""
    rng, envs, delay, scores = np.random.default_rng(0), 2000, EpisodeDelay(2000, 240), []
    lengths, restarts = rng.choice([20, 240], envs), np.arange(envs) % 240
    left = lengths.copy()
    for step in range(960):
        left -= 1
        delay.step({i: Episode(float(lengths[i] == 240), 1, 0) for i in np.flatnonzero(left == 0)})
        delay.abandon(restarts == step)
        over = (left == 0) | (restarts == step)
        left[over] = lengths[over] = rng.choice([20, 240], over.sum())
        scores += [episode.score for episode in delay.take()]
    windows = [
        np.mean(scores[first : first + 2000]) for first in range(0, len(scores) - 1999, 2000)
    ]
    assert len(windows) >= 5 and windows == pytest.approx([0.5] * len(windows), abs=0.05)


def test_the_lstm_state_resets_with_the_episode(unrolls):
    firsts = np.concatenate([unroll.values[:-1, ENDS] for unroll in unrolls])[::LENGTH]
    assert firsts == pytest.approx([firsts[0]] * 4, abs=1e-6)
    assert np.abs(unrolls[1].initial_state[ENDS] - unrolls[1].initial_state[GOES_ON]).max() > 0.01


def gradients(algorithm, trajectory, phase=Phase.RL, **hyper):
    return list(algorithm.gradients(trajectory, Hyperparameters(**hyper), phase))


def test_scoring_a_whole_unroll_repeats_what_acting_computed(network, unrolls):
    spec = PpoSpec(ppo_epochs=3, ppo_minibatch=2 * UNROLL)
    ppo = PPO(Models(network), spec, np.random.default_rng(0))
    found = gradients(ppo, unrolls[1], discount=0.9, gae_lambda=1, ppo_clip=1e-4)
    assert len(found) == 6 and unrolls[1].log_mu.max() < -1
    assert {each.diagnostics["clip_fraction"] for each in found} == {0}  # No ratio is off 1.
    assert len(gradients(ppo, unrolls[1], Phase.IMITATION)) == 2


@pytest.mark.parametrize(
    ("critic", "hyper", "moved"),
    [
        ("shared", {"policy_weight": 0, "value_coupling": 0}, {"value", "value_hidden"}),
        ("separate", {"policy_weight": 0}, {"critic", "value", "value_hidden"}),
    ],
)
def test_a_warm_up_reaches_no_layer_of_the_policy(critic, hyper, moved):
    network = build_network(NetworkSpec(lstm=True, critic=critic))
    weights, trajectory = Weights(network), start(network)[0].collect(UNROLL, HALVED).trajectory
    [gradient] = gradients(A3C(Models(network), AlgorithmSpec()), trajectory, **hyper)
    parts = weights.layout.split(gradient.vector)
    assert {name.split("/")[0] for name in parts if parts[name].any()} == moved


def test_the_gradient_is_the_same_however_the_steps_are_chunked(network, unrolls, monkeypatch):
    a3c = A3C(Models(network), AlgorithmSpec())
    [at_once] = gradients(a3c, unrolls[0])
    monkeypatch.setattr(type(network), "steps_at_once", 2 * UNROLL)
    [in_halves] = gradients(a3c, unrolls[0])
    assert np.abs(at_once.vector).max() > 0.1
    np.testing.assert_allclose(in_halves.vector, at_once.vector, atol=1e-4)
    assert in_halves.losses == pytest.approx(at_once.losses, abs=1e-4)
    assert in_halves.diagnostics == pytest.approx(at_once.diagnostics, abs=1e-4)
