"""Counts, names and paths as people type them."""

import json
import unicodedata

import pytest
from tests.cli.commands import in_process

from sc2academy.curriculum import load_curriculum
from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.pretrained import FOLDER
from sc2agent.errors import BadInputError
from sc2agent.runs import Run
from sc2agent.storage import open_storage


@pytest.fixture(autouse=True)
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text):
        (tmp_path / "c.yaml").write_text(text, "utf-8")
        return load_curriculum("c.yaml")

    return load


def with_stages(*stages, **top):
    defaults = {"map": "MoveToBeacon", "steps": 1}
    return json.dumps({"defaults": defaults, "stages": stages, **top})


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ("500k", 500_000),
        ("500 K", 500_000),
        ("1M", 10**6),
        ("1.5M", 1_500_000),
        ("8.2m", 8_200_000),
        ("1.1G", 1_100_000_000),
    ],
)
def test_a_count_with_a_suffix(load, typed, count):
    assert load(with_stages({"name": "a", "steps": typed})).stages[0].steps == count


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("'1,5M'", "1,5M is ambiguous"),
        ("1.2345k", "not a whole number"),
        ("1.2.3k", "should be a whole number"),
        ("1Mi", "should be a whole number"),
        ("1,000,000", "steps: a comma inside { } ends the value at '1'"),
        ("1,5M", "steps: a comma inside { }"),
    ],
)
def test_what_is_no_count_is_told_with_its_cause(load, typed, cause):
    with pytest.raises(BadInputError) as caught:
        load(f"stages: [{{name: a, map: MoveToBeacon, steps: {typed}}}]")
    assert cause in str(caught.value) and "\n" not in str(caught.value)


def test_counts_on_the_command_line():
    command = "eval random --map=MoveToBeacon --json --step-mul=1k --seed=1.5M --episodes"
    result = json.loads(in_process(*command.split(), "0.002k").stdout)
    assert (result["step_mul"], result["seed"], result["episodes"]) == (1000, 1_500_000, 2)
    for typed, cause in (("1M", "range"), ("many", "whole number")):
        result = in_process(*command.split(), typed)
        assert result.returncode == 2 and cause in result.stderr


@pytest.mark.parametrize("name", ["पहला चरण", "ขั้นที่ 1", "café", "한글", "می\u200cرود", "தமிழ்"])
def test_a_stage_is_named_in_any_script_however_its_accents_are_typed(load, name):
    typed = unicodedata.normalize("NFD", name)
    stages = [{"name": typed}, {"name": "b"}, {"name": "c", "init_from": name, "teacher": typed}]
    first, second, third = load(with_stages(*stages)).stages
    assert {first.name, second.init_from, third.init_from, third.teacher} == {name}
    assert open_storage(f"gs://bucket/{name}").location.endswith(name)
    open_storage(".").path.joinpath(name).symlink_to(FOLDER / "MoveToBeacon")
    assert open_checkpoint(typed).manifest.game.map == "MoveToBeacon"


@pytest.mark.parametrize("name", ["\u0301a", "a.b", "a/b", "a-", "a\x1b", "$(HOME)", "a" * 64, ""])
def test_what_is_no_stages_name(load, name):
    with pytest.raises(BadInputError, match="name: should be up to 63"):
        load(with_stages({"name": name}))


def test_a_separator_between_digits_tells_names_apart(load):
    plan = load(with_stages({"name": "1-10"}, {"name": "11-0"}, {"name": "c", "init_from": "1_10"}))
    assert [stage.init_from for stage in plan.stages] == ["scratch", "1-10", "1-10"]


def test_an_emoji_as_json_writes_it(load):
    Run("run").write_plan(load(with_stages({"name": "a"}, name="go \N{ROCKET}")))
    assert Run("run").plan().name == "go \N{ROCKET}"
    with pytest.raises(BadInputError, match="half of a character"):
        load(with_stages({"name": "a"}, name="\ud83d"))


@pytest.mark.parametrize(
    "command",
    [
        "status ~runs/quick",
        "train ~runs/quick --out run",
        "train quick --out ~runs/quick",
        "train quick --out run --pods ~runs/quick",
        "eval ~runs/quick --map MoveToBeacon",
        "compile quick --to ~runs/quick.yaml",
    ],
)
def test_a_tilde_without_its_slash(command):
    result = in_process(*command.split())
    assert result.returncode == 2 and "Write ~/runs/quick" in result.stderr


def test_what_can_be_no_path(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    for location in ("loop", "a" * 300, "a\0b"):
        with pytest.raises(BadInputError):
            open_storage(location)


def test_a_location_may_be_a_path(tmp_path):
    assert open_checkpoint(FOLDER / "Simple64").manifest.game.map == "Simple64"
    assert Run(tmp_path).location == open_storage(tmp_path).location == str(tmp_path)


def test_an_unknown_pretrained_agent_gets_the_list():
    result = in_process("eval", "pretrained:foo", "--map=MoveToBeacon")
    assert all(path.name in result.stderr for path in FOLDER.glob("*/"))


def test_a_suggestion_is_near_or_there_is_none(load):
    for key, ending in {"hidden": "'hidden'", "colour": "'colour'", "stpes": "'steps'?"}.items():
        with pytest.raises(BadInputError) as caught:
            load(with_stages({"name": "a", key: 1}))
        assert str(caught.value).endswith(ending)
