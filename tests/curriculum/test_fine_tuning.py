"""The defaults that depend on what a stage's first weights have learned."""

import pytest

from sc2academy.curriculum import load_curriculum
from sc2agent.checkpoints.pretrained import FOLDER
from sc2agent.errors import BadInputError
from sc2agent.settings.defaults import rehearsal_settings


@pytest.fixture
def load(tmp_path):
    def load(*stages, **how):
        lines = [f"  - {{name: s{i}, steps: 1M, {keys}}}" for i, keys in enumerate(stages)]
        (tmp_path / "c.yaml").write_text("\n".join(["stages:", *lines]))
        return load_curriculum(str(tmp_path / "c.yaml"), **how)

    return load


@pytest.mark.parametrize("parent", ["s0", "pretrained:Simple64", FOLDER / "Simple64"])
def test_weights_that_play_the_map_are_fine_tuned_and_anchored(load, parent):
    plan = load("map: Simple64", f"map: Simple64, init_from: '{parent}'")
    stage = plan.stages[1]
    assert (stage.fine_tune, stage.algorithm, stage.critic) == (True, "ppo", "separate")
    assert stage.anchor_weight > 0 and stage.value_warmup > 0
    assert "fine_tune" not in plan.given["s1"]


def test_weights_keep_their_race_unless_the_stage_names_another(load):
    zerg = "map: Flat64, init_from: 'pretrained:Simple64-zerg'"
    plan = load(zerg, "map: Simple64", "map: Simple64, race: protoss", "map: BuildMarines")
    assert [stage.race for stage in plan.stages] == ["zerg", "zerg", "protoss", "terran"]


def test_a_rehearsal_is_played_between_the_stages_races(load):
    [stage] = load("map: Flat64, race: zerg, opponent_race: random, rehearse: [Simple64]").stages
    rehearsed = rehearsal_settings(stage, "Simple64")
    assert (rehearsed.race, rehearsed.opponent_race) == ("zerg", "random")


def test_weights_from_another_map_get_the_settings_of_fresh_ones(load):
    fresh, _, transfer = load("map: Simple64", "map: BuildMarines", "map: Simple64").stages
    assert dict(transfer) == dict(fresh) | {"name": "s2", "init_from": "s1"}
    with pytest.raises(
        BadInputError, match="anchor_weight: has no effect on weights that have not"
    ):
        load("map: BuildMarines", "map: Simple64, anchor_weight: 1")


def test_a_league_keeps_its_parents_critic(load):
    taught, league = "map: Simple64, teacher: scripted", "map: Simple64, league: true, members: 2"
    assert [stage.critic for stage in load(taught, league).stages] == ["separate"] * 2


def test_a_stored_stage_keeps_a_key_that_its_own_algorithm_uses(load):
    keys = "map: DefeatRoaches, teacher: scripted, value_coupling: 0.5"
    with pytest.raises(BadInputError, match="value_coupling"):
        load(keys)
    assert load(keys, stored=load(f"{keys}, algorithm: a3c")).stages[0].value_coupling == 0.5


def test_a_pipeline_leaves_the_game_open(load):
    assert load("map: MoveToBeacon, step_seconds: 120", early=True).stages[0].step_seconds == 120
