"""The batched API, against stock pysc2 on the protocol server by way of the `starcraft` adapter."""

from contextlib import closing

import numpy as np
import pytest

from sc2agent.agents.scripted import ScriptedAgent
from sc2agent.games import open_games
from sc2agent.games.interfaces import narrowed
from sc2agent.settings import GameSpec
from sc2sim.actions import CHOICE_ARGUMENTS, FUNCTIONS, Action
from sc2sim.catalog import MAPS
from sc2sim.interface import Interface, Player, Unit
from sc2sim.view.layers import MINIMAP_LAYERS, SCREEN_LAYERS

pytestmark = pytest.mark.usefixtures("stand_in")

#: Players who mostly build get to show production, which uniform ones seldom do.
WEIGHTS = np.array(
    [{"Build": 30, "Train": 30}.get(function.name.partition("_")[0], 1) for function in FUNCTIONS]
)


def random_actions(observation, interface, rng):
    sizes = (
        1,
        *interface.screen,
        *interface.minimap,
        *interface.screen,
        *CHOICE_ARGUMENTS.values(),
    )
    actions = rng.integers(sizes, size=(len(observation.game_loop), len(Action)), dtype=np.int32)
    actions[:, [Action.select_unit_id, Action.build_queue_id]] %= 3
    for row, action in enumerate(actions):
        odds = observation.available[row] * WEIGHTS
        action[Action.function] = rng.choice(len(odds), p=odds / odds.sum())
        if observation.unit_count[row] and rng.random() < 0.5:
            unit = observation.units[row, rng.integers(observation.unit_count[row])]
            at = unit[[Unit.x, Unit.y]].clip(0, np.subtract(interface.screen, 1))
            action[[Action.screen_x, Action.screen_y]] = at
    return actions


def assert_equal(ours, theirs):
    for name, array in vars(ours).items():
        if name != "responders" and not np.array_equal(array, getattr(theirs, name)):
            np.testing.assert_array_equal(getattr(theirs, name), array, err_msg=name)


def compare(spec, interface, count, episodes):
    """Plays whole episodes through both interfaces, and returns the last step of each."""
    rng, endings = np.random.default_rng(0), []
    real = spec.model_copy(update={"game": "starcraft"})
    with closing(open_games(real, interface, count, seed=5)) as api:
        batch = open_games(spec, interface, count, seed=5)
        while len(endings) < episodes:
            assert_equal(batch.observation, api.observation)
            actions = random_actions(batch.observation, interface, rng)
            step = batch.step(actions)
            assert_equal(step, api.step(actions))
            if step.over.any():
                assert_equal(batch.observation, api.observation)
                endings.append(step)
                batch.reset(step.over)
                api.reset(step.over)
        assert_equal(batch.observation, api.observation)
    return endings


def everything(screen, minimap):
    return Interface(screen, minimap, tuple(SCREEN_LAYERS), tuple(MINIMAP_LAYERS), max_units=256)


@pytest.mark.slow
@pytest.mark.parametrize(
    "map", [name for name in MAPS if name != "Flat64"]
)  # The last test has it.
def test_the_same_seed_and_actions_give_the_same_game(map):
    step_mul = max(8, MAPS[map].loops // 600)
    spec = GameSpec(map=map, step_mul=step_mul, reward="score")
    assert len(compare(spec, everything((64, 64), (32, 32)), count=1, episodes=2)) == 2


@pytest.mark.slow
def test_they_stay_equal_in_a_batch_on_an_odd_screen_and_across_relaunches():
    spec = GameSpec(map="Simple64", step_mul=200, reward="win_loss", relaunch_episodes=2)
    endings = compare(spec, everything((24, 16), (12, 40)), count=2, episodes=4)
    assert min(step.reward.min() for step in endings) == -1


@pytest.mark.slow
@pytest.mark.parametrize(("race", "other"), [("zerg", "protoss"), ("protoss", "random")])
def test_the_other_races_teachers_see_the_same_game_through_both(race, other):
    spec = GameSpec(map="Flat64", step_mul=24, race=race, opponent="easy", opponent_race=other)
    interface, real = everything((48, 48), (32, 32)), spec.model_copy(update={"game": "starcraft"})
    teacher = ScriptedAgent("Flat64", 1, interface)
    with closing(open_games(real, interface, 1, seed=5)) as api:
        batch = open_games(spec, interface, 1, seed=5)
        for _ in range(250):
            assert_equal(batch.observation, api.observation)
            actions = teacher.act(narrowed(batch.observation, interface, teacher.interface))
            assert_equal(batch.step(actions), api.step(actions))
        assert api.observation.player[0, Player.army_count] >= 3
