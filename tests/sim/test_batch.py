import os
import subprocess
import sys

import numpy as np
import pytest
from benchmarks.simulator import random_actions

from sc2sim.actions import CHOICE_ARGUMENTS, FUNCTIONS, Action, call, columns_of
from sc2sim.batch import Batch
from sc2sim.catalog import MAPS, episode_seed, game_seeds
from sc2sim.interface import Interface, Player, Score
from sc2sim.rules.kinds import Race
from sc2sim.view.layers import MINIMAP_LAYERS, SCREEN_LAYERS

EVERYTHING = Interface((21, 34), (19, 16), tuple(SCREEN_LAYERS), tuple(MINIMAP_LAYERS), 16)


def idle(batch):
    return np.zeros((len(batch.observation.game_loop), len(Action)), np.int32)


def row_of(batch, row):
    return [part[row].tolist() for part in vars(batch.observation).values()]


@pytest.mark.parametrize("map", MAPS)
def test_a_game_depends_only_on_its_own_seed_and_actions(map):
    many, alone = Batch(map, 3, EVERYTHING, seed=[5, 6, 7]), Batch(map, 1, EVERYTHING, seed=[6])
    rng = np.random.default_rng(0)
    for _ in range(300):
        actions = random_actions(many, EVERYTHING, rng)
        step, own_step = many.step(actions), alone.step(actions[1:2])
        many.reset(step.ended)
        alone.reset(own_step.ended)
        assert step.reward[1] == own_step.reward[0]
        assert row_of(many, 1) == row_of(alone, 0)


@pytest.mark.parametrize("map", MAPS)
def test_an_episode_owes_nothing_to_the_one_before(map):
    used, rng = Batch(map, 1, EVERYTHING, seed=3), np.random.default_rng(0)
    for _ in range(400):
        used.step(random_actions(used, EVERYTHING, rng))
    used.reset()
    fresh = Batch(map, 1, EVERYTHING, seed=[episode_seed(game_seeds(3, 1)[0], 1)])
    for _ in range(200):
        assert row_of(used, 0) == row_of(fresh, 0)
        actions = random_actions(used, EVERYTHING, rng)
        used.step(actions)
        fresh.step(actions)


def test_steps_of_any_length_play_the_same_game():
    short, long = (Batch("Simple64", 1, EVERYTHING, step_mul=n, opponent="hard") for n in (3, 8100))
    for _ in range(2700):
        short.step(idle(short))
    long.step(idle(long))
    assert row_of(short, 0) == row_of(long, 0)


def test_a_finished_game_stands_still_until_it_is_reset():
    batch = Batch("MoveToBeacon", 2, step_mul=960)
    assert not batch.step(idle(batch)).ended.any()
    last = batch.step(idle(batch))
    assert last.ended.all() and not last.cut_short.any() and (last.outcome == 1).all()
    kept = row_of(batch, 1)
    batch.reset(np.array([True, False]))
    step = batch.step([call("select_army")] * 2)
    assert (step.ended.tolist(), step.outcome.tolist()) == ([False, True], [0, 1])
    assert not (step.reward.any() or step.cut_short.any())
    assert batch.observation.game_loop.tolist() == [960, 1920]
    assert row_of(batch, 1) == kept


def test_a_loop_until_all_have_ended_ends_though_games_end_at_different_steps():
    batch = Batch("DefeatRoaches", games=8, seed=0)
    step, rewards = batch.step([call("select_army")] * 8), np.zeros(8)
    for count in range(239):
        side = 32 + (-1) ** (count // 20) * 28
        step = batch.step([call("Attack_screen", screen=(side, 24))] * 8)
        rewards += step.reward
    assert step.ended.all() and len(set(batch.observation.game_loop)) > 1
    assert rewards.tolist() == batch.observation.score[:, Score.score].tolist()


def test_the_reward_is_the_change_in_score_except_on_the_first_step():
    batch = Batch("Simple64", 1, step_mul=200)
    assert batch.observation.score[0, Score.score] == 1050
    assert batch.step(idle(batch)).reward == 0
    before = batch.observation.score[0, Score.score]
    assert before > 1050
    assert batch.step(idle(batch)).reward == batch.observation.score[0, Score.score] - before > 0


def test_two_idle_agents_tie_when_time_runs_out():
    batch = Batch("Simple64", 1, step_mul=14_400, opponent=None, reward="win_loss")
    assert batch.observation.player[:, Player.player_id].tolist() == [1, 2]
    assert not batch.step(idle(batch)).cut_short.any()
    last = batch.step(idle(batch))
    assert last.cut_short.all()
    assert not (last.ended.any() or last.reward.any() or last.outcome.any())
    again = batch.step(idle(batch))
    assert again.cut_short.all() and again.over.all()


def test_a_bot_can_take_the_second_seat_from_the_next_reset():
    batch = Batch("Simple64", 2, step_mul=28_800, opponent=None, reward="win_loss")
    batch.set_opponent(1, "easy")
    assert not batch.step(idle(batch)).ended.any()
    batch.reset()
    step = batch.step(idle(batch))
    assert step.reward.tolist() == step.outcome.tolist() == [0, 0, -1, 1]
    assert step.ended.tolist() == [False, False, True, True]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"map": "Simple96"}, "unknown map 'Simple96'; did you mean 'Simple64'"),
        ({"opponent": "cheat_insane"}, "no level 'cheat_insane'; it has very_easy"),
        ({"opponent_race": "orc"}, "no race 'orc'; it has terran"),
        ({"reward": "shaped"}, "no reward 'shaped'"),
        ({"seed": [1, 2]}, "one int, or 1 of them"),
        ({"step_mul": 0}, "must be positive"),
        ({"interface": Interface(screen_layers=("camera",))}, "no screen layer 'camera'"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        Batch(**{"map": "Simple64", "games": 1, **options})


def test_a_random_race_is_drawn_for_each_episode_and_a_seat_can_change_its_race():
    batch, drawn = Batch("Flat64", 2, race="Random", opponent_race="zerg"), set()
    batch.set_opponent(1, "easy", "protoss")
    for _ in range(12):
        batch.reset()
        drawn.add(int(batch.games[0].players[0].race))
        assert batch.games["players"]["race"][:, 1].tolist() == [Race.zerg, Race.protoss]
    assert drawn == {Race.terran, Race.zerg, Race.protoss}


def test_misshapen_arguments_are_refused():
    batch = Batch("simple64", 2, opponent_race="Random")
    with pytest.raises(ValueError, match=r"shape \(2, 17\)"):
        batch.step(call("no_op"))
    with pytest.raises(ValueError, match="2 booleans"):
        batch.reset([0, 1])
    with pytest.raises(ValueError, match="opponent=None"):
        batch.set_opponent(0, None)


def nonsense(batch, rng):
    """Random play, with functions that aren't available and wild arguments mixed in."""
    actions = random_actions(batch, EVERYTHING, rng)
    any_function = rng.random(len(actions)) < 0.1
    actions[any_function, Action.function] = rng.integers(len(FUNCTIONS), size=any_function.sum())
    wild = rng.choice([-(2**31), -1, 34, 573, 2**31 - 1], actions.shape)
    return np.where(rng.random(actions.shape) < 0.02, wild, actions)


def is_valid(action, available):
    function = action[Action.function]
    if not (0 <= function < len(FUNCTIONS) and available[function]):
        return False
    sizes = {"screen": (21, 34), "screen2": (21, 34), "minimap": (19, 16), **CHOICE_ARGUMENTS}
    values = ((action[columns_of(name)], sizes[name]) for name in FUNCTIONS[function].arguments)
    return all((value >= 0).all() and (value < size).all() for value, size in values)


@pytest.mark.parametrize("map", ["DefeatRoaches", "BuildMarines", "Simple64"])
def test_an_invalid_call_is_a_no_op(map):
    careless, careful = Batch(map, 8, EVERYTHING), Batch(map, 8, EVERYTHING)
    rng = np.random.default_rng(0)
    for _ in range(400):
        actions = nonsense(careless, rng)
        valid = [
            is_valid(*pair) for pair in zip(actions, careful.observation.available, strict=True)
        ]
        careless.reset(careless.step(actions).ended)
        careful.reset(careful.step(actions * np.array(valid)[:, None]).ended)
        for name, part in vars(careless.observation).items():
            assert np.array_equal(part, getattr(careful.observation, name))


def play_nonsense_everywhere():
    rng = np.random.default_rng(0)
    for map in MAPS:
        batch = Batch(map, 16, EVERYTHING, opponent=None)
        for game in range(8):
            batch.set_opponent(game, "hard")
        batch.reset()
        batch.games["players"]["minerals"] = batch.games["players"]["gas"] = 20_000
        for _ in range(3000):
            step = batch.step(nonsense(batch, rng))
            batch.reset((step.ended | step.cut_short)[:: batch.seats])


@pytest.mark.slow
def test_no_call_makes_a_kernel_index_out_of_bounds():
    code = "from tests.sim.test_batch import *; play_nonsense_everywhere()"
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0


def test_the_interface_modules_load_no_compiler():
    code = "import sys, sc2sim.catalog, sc2sim.interface; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_units_are_listed_in_an_order_that_drifts():
    batch, orders = Batch("CollectMineralsAndGas", 1), []
    for _ in range(100):  # Nothing moves, so a place names a unit.
        seen = batch.observation
        orders.append([tuple(unit) for unit in seen.units[0, : seen.unit_count[0], :4].tolist()])
        batch.step([call("no_op")])
    assert all(sorted(order) == sorted(orders[0]) for order in orders)
    stayed = (np.array(orders[1:]) == np.array(orders[:-1])).all(axis=2).mean()
    assert 0.65 < stayed < 0.8
    assert (np.array(orders[0]) == np.array(orders[-1])).all(axis=1).mean() < 0.2
