import random

import numpy as np
import pytest
import tensorflow as tf
from tests.networks.observations import OFFERED, random_observation

from sc2agent.encoding.aims import no_aims
from sc2agent.encoding.encoding import MAX_CHOICES
from sc2agent.encoding.repertoire import Repertoire
from sc2agent.errors import BadInputError
from sc2agent.games.protocol import NO_FUNCTION
from sc2agent.networks import build_network
from sc2agent.networks.choices import Greedy, Recorded, Sampler
from sc2agent.networks.weights import Weights
from sc2agent.settings import NetworkSpec
from sc2agent.unit_kinds import UNKNOWN, kinds_of
from sc2sim.actions import CHOICE_ARGUMENTS, FUNCTION_IDS, FUNCTIONS, Action, arguments_of, call
from sc2sim.interface import Alliance, Observation, Unit

SCREEN, MINIMAP = (24, 16), (12, 8)


def small(name="compact", **more):
    return build_network(NetworkSpec(network=name, screen=SCREEN, minimap=MINIMAP, **more))


def run(network, observation, chooser, repertoire=None):
    rows = len(observation.game_loop)
    inputs = network.encoding.encode(
        observation, repertoire or Repertoire(), np.full(rows, NO_FUNCTION, "i4"), no_aims(rows)
    )
    tensors = {name: tf.constant(array) for name, array in inputs.items()}
    return network.run(tensors, tf.zeros((rows, network.state_size)), chooser)


def sample(network, observation, rng, **more):
    uniforms = rng.random((len(observation.game_loop), MAX_CHOICES), "f4")
    return run(network, observation, Sampler(uniforms), **more).action.numpy()


@pytest.mark.parametrize("name", ["compact", pytest.param("Baseline", marks=pytest.mark.slow)])
def test_sampled_actions_are_legal_and_reach_every_corner_and_value(name):
    rng, network = np.random.default_rng(0), small(name, queued=True)
    observation = random_observation(network.interface, 1000, rng)
    actions = np.stack([sample(network, observation, rng) for _ in range(20)])

    assert observation.available[np.arange(1000), actions[..., Action.function]].all()
    actions = actions.reshape(-1, len(Action))
    assert set(actions[:, Action.function]) == set(OFFERED)
    sizes = [*SCREEN, *MINIMAP, *SCREEN, *CHOICE_ARGUMENTS.values()]
    assert not actions[:, 1:].min(axis=0).any()
    assert (actions[:, 1:].max(axis=0) + 1).tolist() == sizes
    for x, (width, height) in [(Action.screen_x, SCREEN), (Action.minimap_x, MINIMAP)]:
        corners = {(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)}
        assert corners <= set(map(tuple, actions[:, x : x + 2]))


@pytest.mark.parametrize("lstm", [False, True])
@pytest.mark.parametrize("name", ["compact", "Baseline", "PlusFC", "PlusConv"])
def test_every_weight_gets_a_finite_gradient(name, lstm):
    rng, network = np.random.default_rng(0), small(name, lstm=lstm)
    chooser = Sampler(rng.random((64, MAX_CHOICES), "f4"))
    with tf.GradientTape() as tape:
        value = run(network, random_observation(network.interface, 64, rng), chooser).value
        firsts = [tf.nn.softmax(choice.logits)[..., 0] for choice in chooser.choices]
        total = tf.reduce_sum(value) + tf.reduce_sum(tf.concat(firsts, axis=0))
    weights = Weights(network)
    assert len(weights.variables) == len(network.weights)
    for gradient in tape.gradient(total, weights.variables):
        assert np.isfinite(tf.convert_to_tensor(gradient)).all()


@pytest.mark.parametrize(
    ("name", "convolutions", "extra"),
    [
        ("Baseline", [(5, 16), (3, 32)], []),
        ("PlusFC", [(5, 16), (3, 32)], [(256, 128)]),
        ("PlusConv", [(5, 32), (3, 48), (3, 16)], []),
    ],
)
def test_the_papers_networks_are_as_in_its_table_1(name, convolutions, extra):
    network = small(name)
    shapes = {key: array.shape for key, array in Weights(network).to_dict().items()}

    def kernels(prefix):
        return [s for key, s in shapes.items() if key.startswith(prefix) and key.endswith("kernel")]

    interface = network.interface
    assert (len(interface.screen_layers), len(interface.minimap_layers)) == (13, 7)
    for stream in ("screen", "minimap"):
        assert [(shape[0], shape[3]) for shape in kernels(f"{stream}_conv")] == convolutions
    channels = convolutions[-1][1]
    assert kernels("flat")[0][1] == 256
    assert kernels("shared") == [(channels * (24 * 16 + 12 * 8) + 256, 256)]
    assert kernels("value_dense") == kernels("policy_dense") == extra
    assert kernels("screen_head") == [(1, 1, 2 * channels, 1)]


def test_compact_is_small_and_its_weights_depend_on_the_seed_but_not_on_resolution():
    first = Weights(small()).to_dict()
    again, other = (Weights(build_network(NetworkSpec(), seed)).to_dict() for seed in (0, 1))
    assert sum(array.size for array in first.values()) < 310_000
    assert all(np.array_equal(first[name], again[name]) for name in again)
    assert not np.array_equal(first["context/kernel"], other["context/kernel"])


def test_weights_that_do_not_fit_are_refused_by_name():
    weights = Weights(small())
    with pytest.raises(BadInputError, match="context/bias"):
        weights.load_dict(weights.to_dict() | {"context/bias": np.zeros(3, "f4")})


def test_a_state_gets_the_same_outputs_whatever_shares_its_batch():
    network = small()
    crowded = random_observation(network.interface, 16, np.random.default_rng(0), most_units=60)
    crowded.unit_count[0], crowded.units[0, 3:] = 3, 0
    crowded.available[1] = True
    alone, together = (run(network, o, Greedy(len(o.player))) for o in (crowded.take([0]), crowded))
    assert alone.value[0].numpy() == pytest.approx(together.value[0].numpy(), abs=1e-6)
    assert alone.action[0].numpy().tolist() == together.action[0].numpy().tolist()


@pytest.mark.parametrize(("name", "option"), [("compact", 64), ("Baseline", 11 * 24 + 3)])
def test_a_click_is_x_then_y(name, option):
    network = build_network(NetworkSpec(network=name, screen=24, minimap=MINIMAP))
    observation = Observation.zeros(network.interface, 1)
    observation.available[0, [0, FUNCTION_IDS["Move_screen"]]] = True
    observation.unit_count[0] = 1
    observation.units[0, :1, [Unit.alliance, Unit.x, Unit.y]] = [[Alliance.neutral], [3], [11]]
    choices = np.zeros((1, MAX_CHOICES), "i4")
    choices[0, :2] = 1, option
    action = run(network, observation, Recorded(tf.constant(choices))).action[0].numpy()
    assert (FUNCTIONS[action[0]].name, arguments_of(action)) == ("Move_screen", [[0], [3, 11]])


@pytest.mark.parametrize("name", ["compact", "Baseline"])
def test_any_action_of_a_network_leads_back_to_choices_that_make_it(name):
    rng, network = np.random.default_rng(0), small(name, queued=True)
    observation = random_observation(network.interface, 500, rng, most_units=50)
    actions = sample(network, observation, rng)
    choices, possible = network.encoding.choices_for(actions, network.first_inputs(observation))
    assert possible.all()
    np.testing.assert_array_equal(run(network, observation, Recorded(choices)).action, actions)


def test_advice_that_a_network_may_not_follow_is_marked_or_trimmed():
    network = small()
    observation = Observation.zeros(network.interface, 2)
    observation.available[:, [0, FUNCTION_IDS["Move_screen"]]] = True
    advice = np.stack(
        [call(name, queued=1, screen=(3, 4)) for name in ("Move_screen", "Attack_screen")]
    )
    choices, possible = network.encoding.choices_for(advice, network.first_inputs(observation))
    assert possible.tolist() == [True, False]
    followed = run(network, observation, Recorded(choices)).action[0].numpy()
    assert arguments_of(followed) == [[0], [3, 4]]


def test_a_list_of_functions_and_the_queued_setting_hold():
    rng, network = np.random.default_rng(0), small()
    observation = random_observation(network.interface, 300, rng)
    actions = sample(
        network, observation, rng, repertoire=Repertoire([FUNCTION_IDS["Move_screen"]])
    )
    assert set(actions[:, Action.function]) == {0, FUNCTION_IDS["Move_screen"]}
    assert not actions[:, Action.queued].any()


def test_unknown_unit_types_are_safe():
    beacon, shard, *strangers = kinds_of(np.array([317, 1680, 5000, -1, 1961]))
    assert len({beacon, shard, UNKNOWN}) == 3
    assert strangers == [UNKNOWN] * 3
    network = small()
    observation = random_observation(network.interface, 4, np.random.default_rng(0))
    observation.units[:, :, [Unit.unit_type, Unit.order_id_0]] = 5000
    assert np.isfinite(run(network, observation, Greedy(4)).value).all()


def test_building_a_network_leaves_the_callers_random_numbers_alone():
    def draws(between):
        random.seed(5)
        np.random.seed(5)
        between()
        return random.random(), np.random.rand()

    assert draws(small) == draws(lambda: None)
