"""A setting that can have no effect is refused, with the reason."""

import pytest

from sc2academy.curriculum import load_curriculum, shipped_names
from sc2academy.curriculum.effects import RULES
from sc2agent.errors import BadInputError
from sc2agent.settings import StageSettings


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(*stages, defaults="", **options):
        lines = [f"defaults: {{map: MoveToBeacon, steps: 100, {defaults}}}", "stages:"]
        lines += [f"  - {{name: s{i}, {keys}}}" for i, keys in enumerate(stages)]
        (tmp_path / "c.yaml").write_text("\n".join(lines))
        return load_curriculum("c.yaml", options)

    return load


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("map: Simple64, require: 5000", "require: 5000 can't be reached .* from -1 to 1"),
        ("map: Simple64, require: -2", "require: has no effect below -1"),
        ("map: Simple64, target: 2", "target: has no effect above 1"),
        ("map: Simple64, target: -2", "target: -2 would end stage 's0' at once"),
        ("members: 2, mutate: {epsilon: [0.1, 0.2]}", "mutate: epsilon .* epsilon_greedy"),
        ("members: 2, mutate: {imitation: [0.1, 1]}", "mutate: imitation .* without a teacher"),
        ("members: 2, mutate: {entropy: [0.1, 1]}, entropy: 0", "entropy: .* value of its own"),
        ("reward: win_loss", "reward: .* MoveToBeacon, which has no opponent; delete it"),
        ("opponent: easy", "opponent: .* no opponent"),
        ("members: 2, rollback: true", "rollback: .* in a population"),
        ("members: 2, eval_every: 10", "eval_every: .* turn_steps"),
        ("rollback: false, rollback_patience: 3", "rollback_patience: .*'rollback: false'"),
        ("imitation_share: 0.3", "imitation_share: .* without a teacher"),
        ("turn_steps: 10", "turn_steps: .* 2 members"),
        ("members: 2, selection: false, mutation_step: 1", "mutation_step: .*'selection: false'"),
        ("map: Simple64, members: 2, finalists: 2", "finalists: .*'league: true'"),
        ("map: Simple64, members: 2, league: true, unit_bonus: 1", "unit_bonus: .* build or mix"),
        ("map: Simple64, members: 2, league: true, opening_bonus: 1", "opening_bonus: .* openings"),
        ("map: Simple64, ladder_games: 8", "ladder_games: .* ladder"),
        ("exploration: sample, epsilon: 0.1", "epsilon.* no effect without"),
        ("anchor_decay: 1", "anchor_decay: has no effect"),
        ("entropy: 0, entropy_decay: 1", "entropy_decay: .* while entropy is 0"),
        ("network: PlusFC, target_balance: 1", "target_balance: .* PlusFC"),
        ("optimizer: rmsprop, beta1: 0.5", "beta1: .* rmsprop"),
        ("rehearsal_share: 0.5", "rehearsal_share: .* rehearse"),
        ("shaping_workers: 1", "shaping_workers: .* no workers"),
        ("replays: here", "replays: .* on the simulator"),
    ],
)
def test_it_is_refused_with_its_line_and_the_reason(load, keys, message):
    with pytest.raises(BadInputError, match=f"^c.yaml:3: stage 's0': {message}[^\n]*$"):
        load(keys)


@pytest.mark.parametrize(
    "keys",
    [
        "map: Simple64, reward: score, require: 5000",
        "map: Simple64, require: 0.5, target: 1",
        "members: 2, rollback: false, reward: score, epsilon: 0",
        "members: 2, exploration: epsilon_greedy, mutate: {epsilon: [0.1, 0.2]}",
        "teacher: scripted, use_teachers: false, imitation_share: 0.3",
    ],
)
def test_what_has_an_effect_or_asks_for_nothing_is_accepted(load, keys):
    assert len(load(keys).stages) == 1


def test_a_default_needs_an_effect_on_one_stage(load):
    assert load("", "teacher: scripted", defaults="imitation_share: 0.3").stages[1].imitation_steps
    with pytest.raises(BadInputError, match=r"^c.yaml:1: defaults: imitation_share: [^\n]*$"):
        load("", "", defaults="imitation_share: 0.3")


def test_a_default_must_not_doom_any_stage(load):
    with pytest.raises(BadInputError, match="defaults: require: 20 can't be reached in stage 's1'"):
        load("", "map: Simple64", defaults="require: 20")


def test_an_option_that_every_stage_overrides_is_refused(load):
    assert load("seed: 1", seed=1).stages[0].seed == 1
    with pytest.raises(BadInputError, match="--seed has no effect"):
        load("seed: 1", seed=2)


def test_an_option_makes_no_curriculum_invalid(load):
    taught = "teacher: scripted, imitation_fade: 1, members: 2, mutate: {imitation: [0.1, 1]}"
    assert not load(taught, use_teachers=False).stages[0].is_taught
    assert load("replays: here", defaults="game: starcraft", game="sim").stages[0].game == "sim"
    for name in shipped_names():
        assert not any(s.is_taught for s in load_curriculum(name, {"use_teachers": False}).stages)


def test_the_rules_name_keys_that_exist():
    assert {key for rule in RULES for key in rule.keys} <= set(StageSettings.model_fields)
