import pytest
from pydantic import ValidationError

from sc2agent.settings import GameSpec, NetworkSpec, StageSettings, with_defaults
from sc2agent.settings.defaults import DEFAULTS
from sc2agent.settings.stage import LARGEST_SEED


def stage(**keys):
    return with_defaults({"name": "a", "map": "MoveToBeacon", "steps": 1000, **keys})


def test_names_match_in_any_letter_case():
    settings = stage(map="simple64", network="PLUS_FC", opponent="Very Easy", functions=["NO_OP"])
    assert (settings.map, settings.network) == ("Simple64", "PlusFC")
    assert (settings.opponent, settings.functions) == ("very_easy", ("no_op",))


@pytest.mark.parametrize("typed", [200_000, 2e5, "200_000", "2e5", "2E+5", "0.2e6", "200,000"])
def test_a_count_as_people_type_it(typed):
    assert stage(steps=typed).steps == 200_000


@pytest.mark.parametrize("typed", ["200.000", "1.5", "1e-1", "1e999", "nan", "2,00", "0", "many"])
def test_what_is_not_a_count(typed):
    with pytest.raises(ValidationError):
        stage(steps=typed)


@pytest.mark.parametrize(
    ("typed", "size"),
    [(32, (32, 32)), ("32", (32, 32)), ([24, "16"], (24, 16)), ("24x16", (24, 16))],
)
def test_a_size_is_a_number_or_width_and_height(typed, size):
    assert NetworkSpec(screen=typed).screen == size


@pytest.mark.parametrize("typed", [7, 257, 8.5, [32], [8, 8, 8], True, None, {"w": 8}])
def test_what_is_not_a_size(typed):
    with pytest.raises(ValidationError):
        NetworkSpec(screen=typed)


def test_defaults_follow_map_and_network_but_yield_to_the_user():
    assert stage(network="Baseline").minimap == (64, 64)
    assert stage(network="Baseline", minimap=16).minimap == (16, 16)
    assert stage(exploration="epsilon_greedy").epsilon > 0


@pytest.mark.parametrize(("when", "then"), DEFAULTS)
def test_every_row_of_defaults_can_apply(when, then):
    for key, values in when.items():
        for value in values:
            keys = {other: choices[0] for other, choices in when.items()} | {key: value}
            if keys.pop("is_taught", False):
                keys["teacher"] = "scripted"
            if keys.pop("starts_trained", False):
                keys["fine_tune"] = True
            if keys.pop("is_taught_by_code", False):
                keys["teacher"] = "mine:Agent"
            if keys.pop("network_kind", False):
                keys["network"] = "mine:Body"
            if "league" in keys:
                keys |= {"map": "Simple64", "members": 2}
            assert getattr(stage(**keys | then), key) == value


def test_settings_survive_being_stored():
    settings = stage(screen=[24, 16], functions=["no_op"], clip_norm=None)
    assert StageSettings.model_validate_json(settings.model_dump_json()) == settings
    assert settings.part(GameSpec).map == "MoveToBeacon"


def test_training_evaluation_and_users_never_share_a_seed():
    stages = [stage(seed=seed, name=name) for seed in range(20) for name in "ab"]
    training = [s.seed_for("training", actor, 0) for s in stages for actor in range(4)]
    evaluation = [s.seed_for("evaluation") for s in stages]
    assert len({*training, *evaluation}) == len(training) + len(evaluation)
    assert LARGEST_SEED < min(training) < max(training) < min(evaluation) < max(evaluation) < 2**31
