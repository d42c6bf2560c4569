"""The Gymnasium adapter, held to Gymnasium's own checker and vector environment."""

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from pettingzoo.test import parallel_api_test, parallel_seed_test

from sc2sim.actions import FUNCTION_IDS, Action, call
from sc2sim.batch import Batch
from sc2sim.catalog import MAPS
from sc2sim.gym import SimEnv, SimVectorEnv
from sc2sim.gym.flat import FUNCTION_NAMES
from sc2sim.gym.parallel import parallel_env
from sc2sim.interface import Alliance, Interface, Score, Unit


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        ours, theirs = [ours[key] for key in theirs], list(theirs.values())
    if isinstance(theirs, list | tuple) or getattr(theirs, "dtype", None) == np.object_:
        for mine, other in zip(ours, theirs, strict=True):
            assert_same(mine, other)
    else:
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("map", [*MAPS, "corridor"])
def test_every_map_passes_the_checker(map, flat):
    check_env(gymnasium.make(f"sc2sim.gym:sc2sim/{map}-v0", flat=flat).unwrapped)


def test_flat_spaces_refuse_a_race_that_could_make_nothing_with_them():
    with pytest.raises(ValueError, match="Terran's functions alone"):
        gymnasium.make("sc2sim/Simple64-v0", flat=True, race="zerg")


def test_flat_actions_reach_the_beacon_and_masks_follow_the_game():
    envs = gymnasium.make_vec("sc2sim/MoveToBeacon-v0", num_envs=2, flat=True)
    envs.reset(seed=0)
    select, move = FUNCTION_NAMES.index("select_army"), FUNCTION_NAMES.index("Move_screen")
    assert envs.action_masks()[:, [select, move]].tolist() == [[True, False]] * 2
    envs.step([[select, 0]] * 2)
    functions, targets = np.split(envs.action_masks()[0], [len(FUNCTION_NAMES)])
    assert functions[move] and np.flatnonzero(targets[:20]).tolist() == [0, 16]
    reached, missed = sum(envs.step([[move, 16], [move, 20]])[1] for _ in range(238))
    assert reached > 20 and missed < 2


def test_full_masks_have_an_entry_for_every_value_of_every_part():
    env = SimEnv("MoveToBeacon")
    seen, _ = env.reset()
    masks = env.action_masks()
    assert len(masks) == env.action_space.nvec.sum() and masks[573:].all()
    assert_same(masks[:573], seen["available"])


def test_a_frame_shows_each_side_where_it_stands():
    env = SimEnv("3m", render_mode="rgb_array")
    env.reset(seed=0)
    frame = env.render().astype(int)
    assert frame.shape == (352, 484, 3)
    blue, red = (
        np.argwhere(frame[..., a] > frame[..., b] + 100)[:, 1] for a, b in ((2, 0), (0, 2))
    )
    assert blue.max() < 6 * 22 and red.min() > 16 * 22


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("flat", [False, True])
def test_two_players_pass_pettingzoos_tests(flat):
    parallel_api_test(parallel_env(step_mul=512, flat=flat), num_cycles=100)
    parallel_seed_test(lambda: parallel_env(step_mul=512, flat=flat))
    with pytest.raises(ValueError, match="for one player"):
        parallel_env("MoveToBeacon")


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_env_equals_gymnasiums_own_over_single_envs(mode):
    name, options = "sc2sim/DefeatRoaches-v0", {"num_envs": 3, "step_mul": 64}
    ours = gymnasium.make_vec(name, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(
        name, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert isinstance(ours, SimVectorEnv)
    assert ours.metadata["autoreset_mode"] is mode
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert_same(ours.reset(seed=7), theirs.reset(seed=7))
    ours.action_space.seed(0)
    partial_endings = 0
    for turn in range(100):
        actions = ours.action_space.sample()
        actions[1:, Action.function] = FUNCTION_IDS["Attack_screen" if turn % 2 else "select_army"]
        seen, _, over, _, _ = result = ours.step(actions)
        assert_same(result, theirs.step(actions))
        assert seen in ours.observation_space
        partial_endings += 0 < over.sum() < 3
        if mode is AutoresetMode.DISABLED and over.any():
            seeds = [None, turn, None]
            assert_same(
                *(e.reset(seed=seeds, options={"reset_mask": over}) for e in (ours, theirs))
            )
    assert partial_endings


def test_a_seed_gives_the_batched_apis_game_and_the_timer_terminates_it():
    env = gymnasium.make("sc2sim/MoveToBeacon-v0")
    seen, _ = env.reset(seed=3)
    assert_same(seen["units"], Batch("MoveToBeacon", 1, seed=3).observation.units[0])
    rewards, terminated = [], False
    while not terminated:
        (beacon,) = seen["units"][seen["units"][:, Unit.alliance] == Alliance.neutral]
        move = call("Move_screen", screen=beacon[[Unit.x, Unit.y]])
        action = move if seen["available"][move[Action.function]] else call("select_army")
        seen, reward, terminated, truncated, info = env.step(action)
        rewards.append(reward)
    assert (len(rewards), truncated, info) == (240, False, {"outcome": 1})
    assert sum(rewards) == seen["score"][Score.score] > 20
    with pytest.raises(ResetNeeded):
        env.step(action)


def test_a_tie_is_truncated(monkeypatch):
    monkeypatch.setitem(MAPS, "Simple64", type(MAPS["Simple64"])("Simple64", loops=8, players=2))
    env = SimEnv("Simple64", reward="win_loss")
    env.reset()
    assert env.step(call("no_op"))[1:] == (0, False, True, {"outcome": 0})


def test_unseeded_games_differ():
    first, second = (SimEnv("CollectMineralShards").reset()[0]["units"] for _ in range(2))
    assert (first != second).any()


@pytest.mark.parametrize("copy", [True, False])
def test_an_observation_outlives_the_next_step_if_copied(copy):
    envs = SimVectorEnv("MoveToBeacon", 2, copy=copy)
    seen, _ = envs.reset()
    envs.step([call("no_op")] * 2)
    assert seen["game_loop"].tolist() == ([0, 0] if copy else [8, 8])


def test_the_spaces_follow_the_interface():
    interface = Interface((48, 32), (16, 24), ("unit_type",), (), max_units=0)
    env = SimEnv("MoveToBeacon", interface=interface)
    seen, _ = env.reset()
    assert seen in env.observation_space
    assert seen["screen"].shape == (1, 32, 48)
    assert not {"units", "minimap"} & seen.keys()
    assert env.action_space.nvec[: Action.queued + 1].tolist() == [573, 48, 32, 16, 24, 48, 32, 2]


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="one agent"):
        SimVectorEnv("Simple64", opponent=None)
    with pytest.raises(ValueError, match="render mode"):
        SimEnv("MoveToBeacon", render_mode="human")
    envs = SimVectorEnv("MoveToBeacon", 2)
    with pytest.raises(ValueError, match="seed"):
        envs.reset(seed=[1])
    with pytest.raises(ValueError, match="reset_mask"):
        envs.reset(options={"reset_mask": [0, 1]})
