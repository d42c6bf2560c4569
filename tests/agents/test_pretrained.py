"""The agents that ship in the package."""

import numpy as np
import pytest
from tests.cli.commands import in_process, sc2academy

from sc2academy.curriculum import load_curriculum
from sc2agent.agents import evaluate_agent
from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.pretrained import FOLDER
from sc2sim.catalog import MAPS

TRAINED_MAPS = [name for name in MAPS if name != "Flat64"]

# Episodes, and a floor that is several of their standard errors below the published mean.
FLOORS = {
    "MoveToBeacon": (8, 23),
    "CollectMineralShards": (8, 148),
    "DefeatRoaches": (32, 255),
    "FindAndDefeatZerglings": (8, 46),
    "DefeatZerglingsAndBanelings": (32, 640),
    "CollectMineralsAndGas": (2, 6000),
    "BuildMarines": (2, 150),
}


@pytest.mark.parametrize("map", FLOORS)
def test_each_plays_its_minigame_well(map):
    episodes, floor = FLOORS[map]
    assert evaluate_agent(f"pretrained:{map}", map, episodes=episodes).evaluation.mean >= floor


def against_medium(agent):
    return evaluate_agent(agent, "Simple64", episodes=8, opponent="medium").evaluation


def test_the_simple64_agent_beats_the_medium_bot_and_loses_to_the_league():
    assert against_medium("Pretrained: simple64").win_rate > 0.7
    duel = evaluate_agent(
        "pretrained:league", "Simple64", episodes=8, opponent="pretrained:Simple64"
    )
    assert duel.evaluation.win_rate > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("race", ["zerg", "protoss"])
def test_another_races_agent_plays_that_race_unasked_and_beats_the_easy_bots(race):
    keys = {"episodes": 16, "opponent": "easy", "opponent_race": "random"}
    report = evaluate_agent(f"pretrained:Simple64-{race}", "Simple64", **keys)
    assert report.game.race == race and report.evaluation.win_rate > 0.5


def test_as_an_opponent_an_agent_keeps_its_race_and_a_score_names_both():
    duel = "eval", "random", "--map", "Flat64", "--opponent", "pretrained:Simple64-zerg"
    result = in_process(*duel, "--race", "Protoss", "--episodes", "1", "--step-mul", "64")
    assert "against pretrained:Simple64-zerg (protoss vs zerg)" in result.stdout
    refused = in_process(*duel, "--opponent-race", "terran")
    assert refused.returncode == 2 and "plays its own race, which is zerg" in refused.stderr


@pytest.mark.slow
def test_the_leagues_elites_beat_the_medium_bot_and_differ_in_army_and_economy():
    played = [against_medium(f"pretrained:league/{name}") for name in ("m1-t10", "m2-t11", "m3-t7")]
    assert all(each.win_rate > 0.5 for each in played)
    rush, marauders, marines = (each.behaviour for each in played)
    assert rush["SCV"] + 2 < marines["SCV"] < marauders["SCV"] - 2
    assert marauders["Marauder"] > 3 and marines["Marauder"] < 1


def test_a_stage_would_start_from_the_leagues_heaviest_player_which_is_a_trained_one():
    heaviest = open_checkpoint("pretrained:league")
    assert (heaviest.manifest.game.map, heaviest.manifest.stage) == ("Simple64", "league")
    assert heaviest.manifest.counters.steps > 0
    assert heaviest.sha256 == open_checkpoint("pretrained:league/m3-t7").sha256


def test_there_is_one_for_each_map_and_all_fit_in_15_megabytes():
    assert [
        open_checkpoint(f"pretrained:{map}").manifest.game.map for map in TRAINED_MAPS
    ] == TRAINED_MAPS
    assert sum(path.stat().st_size for path in FOLDER.glob("*/*.safetensors")) < 15e6


def test_a_stage_starts_from_one_and_writes_nothing_into_the_package(bench):
    parent, before = open_checkpoint("pretrained:BuildMarines"), set(FOLDER.rglob("*"))
    bench.start(init_from="pretrained:BuildMarines")
    actor = bench.join(shapes={"context/kernel": parent.weights["context/kernel"].shape})
    assert (actor.task.weights == parent.weights["context/kernel"].ravel()).all()
    assert set(FOLDER.rglob("*")) == before


def test_reinit_share_mixes_fresh_weights_into_the_parents(bench):
    parent = open_checkpoint("pretrained:BuildMarines").weights["context/kernel"]
    bench.start(init_from="pretrained:BuildMarines", reinit_share=0.75)
    actor = bench.join(shapes={"context/kernel": parent.shape})
    assert np.allclose(actor.task.weights, 0.25 * parent.ravel() + 0.75 * actor.fresh, atol=1e-6)


def test_a_wrong_name_gets_the_nearest():
    result = sc2academy("eval", "pretrained:MoveToBacon", "--map", "MoveToBeacon")
    assert result.returncode == 2
    assert "did you mean 'MoveToBeacon'?" in result.stderr


def test_standard_hands_weights_on_names_each_maps_agent_and_never_meets_the_hard_bot():
    stages = load_curriculum("standard").stages
    assert [stage.init_from == "scratch" for stage in stages] == [True] + [False] * len(stages[1:])
    last = {stage.map: stage.name for stage in stages}
    names = ["beacon", "shards", "roaches", "zerglings", "banelings", "mining", "marines"]
    assert list(last) == TRAINED_MAPS and list(last.values()) == [*names, "simple64"]
    for stage in stages:
        assert stage.target is None  # It could end a stage while the teacher is still there.
        assert "hard" not in (stage.opponent, *stage.ladder)


def test_unaided_has_no_teacher_and_ends_each_map_under_the_rules_of_a_published_score():
    stages = load_curriculum("unaided").stages
    assert {stage.init_from for stage in stages} <= {"scratch", *(stage.name for stage in stages)}
    assert not any(stage.is_taught for stage in stages)
    last = {stage.map: stage for stage in stages}
    for map in TRAINED_MAPS:
        assert last[map].functions is None and (map == "Simple64" or last[map].step_mul == 8)
