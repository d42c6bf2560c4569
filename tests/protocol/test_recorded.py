"""The adapter and the stand-in, beside messages that the real game sent."""

import numpy as np
import pytest
from tests.recordings import recording_path

from sc2agent.games.starcraft.translation import encode, function_call, interface_format
from sc2agent.settings import NetworkSpec
from sc2agent.unit_kinds import UNKNOWN, kinds_of
from sc2sim.actions import Action, call
from sc2sim.interface import Interface, Player, Unit
from sc2sim.rules.abilities import ABILITY_IDS, RAW_FUNCTIONS

# isort: split
from pysc2.lib import features, point
from s2clientprotocol import sc2api_pb2 as api


def recorded(name):
    path = recording_path(f"{name}.pb")
    return getattr(api, name.rpartition(".")[2]).FromString(path.read_bytes())


def encoded(response, interface):
    reader = features.Features(interface_format(interface), map_size=point.Point(176, 184))
    return encode(reader.transform_obs(response), interface)


def shrunk(response, side):
    """Every so many pixels of each layer: the paper's networks would take gigabytes at 128."""
    planes = response.observation.feature_layer_data
    for _, image in (*planes.renders.ListFields(), *planes.minimap_renders.ListFields()):
        pixels = features.Feature.unpack_layer(image)[:: 128 // side, :: 128 // side]
        image.data, image.bits_per_pixel = pixels.astype("<i4").tobytes(), 32
        image.size.x = image.size.y = side
    return response


@pytest.mark.parametrize(("name", "side"), [("compact", 128), ("Baseline", 16)])
def test_networks_give_finite_outputs_on_a_real_observation(name, side):
    from tests.networks.policies import policy_of

    from sc2agent.networks import build_network

    response = shrunk(recorded("ladder_feature_layers.ResponseObservation"), side)
    network = build_network(NetworkSpec(network=name, screen=side, minimap=side))
    observation = encoded(response, network.interface)
    types = observation.units[..., Unit.unit_type]
    if network.interface.screen_layers:
        types = observation.screen[:, network.interface.screen_layers.index("unit_type")]
    assert (kinds_of(types) == UNKNOWN).any()
    policy = policy_of(network)
    decision = policy.act(observation, policy.initial_state(1), np.full((1, 24), 0.5, "f4"))
    assert np.isfinite(decision.values).all()
    assert observation.available[0, decision.actions[0, Action.function]]


def test_a_real_start_is_encoded_as_it_was_sent():
    response = recorded("acropolis_4.10.ResponseObservation")
    on_screen = [unit for unit in response.observation.raw_data.units if unit.is_on_screen]
    observation = encoded(response, Interface())
    assert observation.player[0, [Player.minerals, Player.food_cap]].tolist() == [50, 15]
    assert observation.unit_count[0] == len(on_screen) > 12
    kept = observation.units[0, : len(on_screen)][:, [Unit.unit_type, Unit.health]]
    assert kept.tolist() == [[unit.unit_type, unit.health] for unit in on_screen]
    assert encoded(response, Interface(max_units=5)).unit_count[0] == 5


def test_a_click_reaches_the_game_x_first():
    reader = features.Features(interface_format(Interface((24, 16), (12, 8), max_units=0)))
    sent = reader.transform_action(None, function_call(call("Move_screen", screen=(3, 11))), True)
    at = sent.action_feature_layer.unit_command.target_screen_coord
    assert (at.x, at.y) == (3, 11)


def test_the_stand_ins_rules_are_the_real_games():
    from sc2sim.api.descriptions import describe_rules

    real, ours = recorded("acropolis_4.10.ResponseData"), api.ResponseData()
    describe_rules(
        api.RequestData(ability_id=True, unit_type_id=True, upgrade_id=True, buff_id=True), ours
    )
    for ability in ours.abilities:
        theirs = real.abilities[ability.ability_id]
        assert ability.remaps_to_ability_id == theirs.remaps_to_ability_id
    made = [unit for unit in ours.units if unit.ability_id]
    assert len(made) == 35
    for unit in made:
        theirs = real.units[unit.unit_id]
        for field in (
            *("name", "race", "mineral_cost", "vespene_cost", "food_required", "food_provided"),
            *("build_time", "ability_id", "sight_range", "armor", "movement_speed", "attributes"),
            *("tech_requirement", "require_attached", "tech_alias"),
        ):
            assert getattr(unit, field) == getattr(theirs, field), (unit.name, field)
        if unit.name != "Baneling":  # The data doesn't count its blast as a weapon.
            assert list(map(figures_of, unit.weapons)) == list(map(figures_of, theirs.weapons))
    assert len(ours.upgrades) == 2
    assert all(each == real.upgrades[each.upgrade_id] for each in ours.upgrades)
    assert all(each == real.buffs[each.buff_id] for each in ours.buffs)


def figures_of(weapon):
    bonuses = [(each.attribute, each.bonus) for each in weapon.damage_bonus]
    figures = (round(figure, 2) for figure in (weapon.damage, weapon.range, weapon.speed))
    return weapon.type, weapon.attacks, bonuses, *figures


def test_each_abilitys_raw_function_is_pysc2s():
    from pysc2.lib.actions import RAW_FUNCTIONS as THEIRS

    named = {*zip(ABILITY_IDS.ravel().tolist(), RAW_FUNCTIONS.ravel().tolist(), strict=True)}
    assert [(id, raw) for id, raw in named if THEIRS[raw].ability_id != id] == []
