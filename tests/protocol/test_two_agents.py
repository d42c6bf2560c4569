"""Two agents in one game: two processes of the stand-in, and the simulator's own two seats."""

from contextlib import closing

import numpy as np
import pytest

from sc2agent.agents.named import find_agent
from sc2agent.agents.self_play import SelfPlayGames
from sc2agent.settings import GameSpec
from sc2sim.interface import Interface, Player, Score

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def play(game, opponents):
    """An episode against each opponent, of an agent that does nothing. Gives how each ended."""
    spec, endings = GameSpec(map="Simple64", game=game, step_mul=64), []
    with closing(SelfPlayGames(spec, Interface(), 1, 0, opponents[0])) as games:
        for following in (*opponents[1:], None):
            while not (step := games.step(np.zeros((1, 17), "i4"))).over[0]:
                pass
            seen = games.observation
            endings.append((step.outcome[0], seen.game_loop[0], seen.score[0, Score.score]))
            if following:
                games.set_opponent(following)
                games.reset(step.over)
    return endings


def test_an_agent_in_the_second_seat_wins_the_same_game_through_both_interfaces(stand_in):
    through_pysc2 = play("starcraft", ["scripted", "easy"])
    assert [outcome for outcome, _, _ in through_pysc2] == [-1, -1]
    assert through_pysc2 == play("sim", ["scripted", "easy"])


def test_each_game_keeps_the_opponent_that_it_began_with():
    spec, agent = GameSpec(map="Simple64", step_mul=16), find_agent("random").build(2, 0)
    with closing(SelfPlayGames(spec, Interface(), 2, 0, "random")) as games:
        games.set_opponent("scripted")
        games.reset(np.array([False, True]))
        for _ in range(150):
            games.step(np.zeros((agent.num_envs, 17), "i4"))
        by_random, by_script = games._games.opposite.player[:, Player.food_workers]
    assert by_random < 17 <= by_script
