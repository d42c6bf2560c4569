from contextlib import closing

import numpy as np
import pytest

from sc2agent.agents import evaluate_agent
from sc2agent.agents.named import find_agent
from sc2agent.encoding.aims import no_aims
from sc2agent.errors import BadInputError
from sc2agent.games import open_games
from sc2agent.settings import GameSpec
from sc2agent.teachers import advise
from sc2sim.actions import Action
from sc2sim.catalog import MAPS
from sc2sim.interface import Interface, Observation

pytestmark = pytest.mark.slow  # Each teacher is compiled first.

FLOORS = {
    "MoveToBeacon": 24,
    "CollectMineralShards": 148,
    "DefeatRoaches": 170,
    "FindAndDefeatZerglings": 46,
    "DefeatZerglingsAndBanelings": 200,
    "CollectMineralsAndGas": 6950,
    "BuildMarines": 168,
}


@pytest.mark.parametrize(("map", "floor"), FLOORS.items())
def test_a_teacher_plays_its_minigame_well(map, floor):
    assert evaluate_agent("Scripted", map, episodes=16).evaluation.mean >= floor


def test_the_hunt_never_dithers_at_its_start():
    episodes = evaluate_agent("scripted", "FindAndDefeatZerglings", episodes=48).evaluation.episodes
    assert min(episode.score for episode in episodes) > 20


@pytest.mark.parametrize("map", ["Simple64", "Flat64"])
@pytest.mark.parametrize("race", ["terran", "protoss", "zerg"])
def test_each_races_teacher_beats_the_easy_bots(race, map):
    keys = {"opponent": "easy", "race": race, "opponent_race": "random", "step_mul": 16}
    assert evaluate_agent("scripted", map, episodes=8, **keys).evaluation.win_rate > 0.7


@pytest.mark.parametrize("map", MAPS)
def test_advice_is_legal_in_the_states_that_another_player_reaches(map):
    interface, seats = Interface(screen=(48, 32), minimap=(16, 24)), np.arange(8)
    student, last = find_agent("random").build(len(seats), 0), np.full(len(seats), -1)
    with closing(
        open_games(GameSpec(map=map, race="random"), interface, len(seats), seed=0)
    ) as games:
        for _ in range(300):
            advice = advise(map, interface, games.observation, last, no_aims(len(seats)))
            assert games.observation.available[seats, advice[:, Action.function]].all()
            points = advice[:, Action.screen_x : Action.minimap_y + 1]
            assert ((points >= 0) & (points < (*interface.screen, *interface.minimap))).all()
            actions = student.act(games.observation)
            actions[:, Action.screen_x : Action.screen2_y + 1] %= 16
            over = games.step(actions).over
            games.reset(over)
            last = np.where(over, -1, actions[:, Action.function])


@pytest.mark.parametrize(
    ("map", "interface", "cause"),
    [
        ("AbyssalReef", Interface(), "no teacher for AbyssalReef"),
        ("MoveToBeacon", Interface(max_units=0), "feature units"),
        ("Simple64", Interface(minimap_layers=()), "minimap layers"),
    ],
)
def test_a_teacher_says_what_it_lacks(map, interface, cause):
    with pytest.raises(BadInputError, match=cause):
        advise(map, interface, Observation.zeros(interface, 1), [-1], no_aims(1))


def test_the_openings_differ_in_economy_and_army_and_each_beats_the_medium_bot():
    marines, rush, marauders = played = [
        evaluate_agent(script, "Simple64", episodes=2, opponent="medium", step_mul=16).evaluation
        for script in ("scripted", "Scripted:Rush", "scripted:marauders")
    ]
    assert [each.win_rate for each in played] == [1, 1, 1]
    assert rush.behaviour["SCV"] + 3 < marines.behaviour["SCV"]
    assert rush.behaviour["first_attack"] + 2 < marines.behaviour["first_attack"]
    assert marines.behaviour["Marauder"] == 0 and marauders.behaviour["Marauder"] >= 5


@pytest.mark.parametrize(
    ("agent", "map", "cause"),
    [
        ("scripted:rsuh", "Simple64", "did you mean 'rush'"),
        ("scripted:rush", "BuildMarines", "only the melee maps' teacher has openings"),
    ],
)
def test_a_wrong_opening_is_explained(agent, map, cause):
    with pytest.raises(BadInputError, match=cause):
        evaluate_agent(agent, map, episodes=1)


def test_an_opening_is_refused_for_another_race():
    with pytest.raises(BadInputError, match="for terran alone"):
        evaluate_agent("scripted:rush", "Simple64", episodes=1, race="zerg")
