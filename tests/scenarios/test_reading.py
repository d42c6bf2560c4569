"""Scenario files as people type them."""

import json
import re

import jsonschema
import pytest
from ruamel.yaml import YAML
from tests.curriculum.reference import SCENARIO_PAGE, with_current_tables
from tests.curriculum.schema import SCENARIO_SCHEMA, current_scenario_schema

from sc2sim.catalog import MAPS
from sc2sim.engine import script
from sc2sim.reading import ReadingError
from sc2sim.scenarios import Scenario, find_map, map_names, schema
from sc2sim.scenarios.finding import MINIGAMES, SHIPPED

AMBUSH = SCENARIO_PAGE.parents[1] / "examples" / "ambush.yaml"
START = "name: Mine\nagent: [{unit: Marine, at: [4, 8]}]\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "map.yaml").write_bytes(text.encode())
        return find_map(tmp_path / "map.yaml")

    return read


def test_case_a_bom_crlf_and_other_spellings_change_nothing(read):
    typed = (
        "\ufeffName: Ambush\r\nSECONDS: 6e1\r\nAgent: {Unit: marine, Count: '5', At: [4.0, 8]}\r\n"
        "enemy:\r\n- {unit: BANELING, count: 2, at: [18, 8]}\r\n- unit: roach\r\n  at:\r\n"
        "  - 18\r\n  - 10\r\nScore: {Kill: {baneling: +5, roach: 10}, LOSE: {MARINE: -1.0}}\r\n"
    )
    assert read(typed) == find_map(AMBUSH)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("enemy: [{unit: Roch, at: [1, 1]}]", "enemy: unit: unknown unit 'Roch'; did you mean"),
        ("enemy: [{unit: Roach}]", "enemy: at is missing"),
        ("enemy: [{unit: Roach, at: [23, 1]}]", "[23, 1] is off the 22 x 16 field"),
        ("enemy: [{unit: Roach, at: 4}]", "two numbers in brackets"),
        ("enemy: [{unit: Roach, at: [4,5, 8]}]", "two numbers in brackets"),
        ("enemy: [{unit: Roach, at: east}]", "unknown place 'east'"),
        ("enemy: [{unit: Roach, cuont: 2, at: [1, 1]}]", "did you mean 'count'?"),
        ("enemy: [{unit: Roach, count: 1e9, at: [1, 1]}]", "less than or equal to 200"),
        ("enemy: [{unit: Rocks, at: [1, 1]}]", "belongs under neutral"),
        ("enemy: [{unit: Roach, at: [1, 1], behaviour: patrol}]", "go together"),
        ("enemy: [{unit: Roach, at: [1, 1], apart: 2}]", "without 'formation: scatter'"),
        ("waves: [{agent: {unit: Marine, at: [1, 1]}}]", "must bring an enemy"),
        ("waves: [{times: 0, enemy: {unit: Roach, at: [1, 1]}}]", "times: should be greater"),
        ("waves: [{when: soon, enemy: {unit: Roach, at: [1, 1]}}]", "choose from cleared"),
        ("score: {kill: {Archon: 1}}", "unknown unit 'Archon'"),
        ("score: {kill: nan}", "finite"),
        ("field: [100, 100]", "less than or equal to 48"),
        ("seconds: 1:30", "should be a number"),
        ("obstacles: [{x: [5, 2], y: [1, 2]}]", "[lowest, highest]"),
        ("stages: []", "unknown key 'stages'"),
    ],
)
def test_a_mistake_is_told_with_its_line(read, line, words):
    with pytest.raises(ReadingError) as error:
        read(START + line)
    assert "map.yaml:3: " in str(error.value) and words in str(error.value)


def test_mistakes_in_several_squads_are_told_at_once(read):
    with pytest.raises(ReadingError) as error:
        read(f"{START}enemy:\n- unit: Roach\n  at: [1, 1]\n  count: x\n- unit: Ling\n  at: [1, 1]")
    assert re.findall(r"yaml:(\d)", str(error.value)) == ["6", "7"]


def test_only_an_unchanged_copy_may_take_a_minigames_name(read):
    text = (MINIGAMES / "DefeatRoaches.yaml").read_text()
    assert read(text) is MAPS["DefeatRoaches"]
    with pytest.raises(ReadingError, match="yaml:1: name: DefeatRoaches is one of the game's"):
        read(text.replace("count: 9", "count: 10"))


@pytest.mark.parametrize("name", [name for name in map_names() if name not in MAPS])
def test_a_shipped_scenario_has_its_name_and_survives_being_stored(name):
    scenario = find_map(name.upper())
    assert scenario.name == name
    assert Scenario.model_validate_json(scenario.model_dump_json()) == scenario
    assert find_map(scenario.model_dump()) == scenario


def test_the_limits_fit_the_engines_tables():
    assert schema.MOST_SQUADS == script.MAX_SQUADS
    assert schema.MOST_SQUADS + schema.MOST_PLACES == script.MAX_PLACES
    assert schema.MOST_WAVES + 1 == script.MAX_WAVES


def test_the_page_and_the_schema_are_current_and_an_editor_accepts_every_example(read):
    page, advice = SCENARIO_PAGE.read_text("utf-8"), "Run: python -m tests.curriculum.reference"
    assert with_current_tables(page) == page, advice
    assert SCENARIO_SCHEMA.read_text() == current_scenario_schema(), advice
    validator = jsonschema.Draft7Validator(json.loads(current_scenario_schema()))
    files = [AMBUSH, *SHIPPED.iterdir(), *MINIGAMES.iterdir()]
    examples = [each for each in re.findall(r"```yaml\n(.*?)```", page, re.S) if "agent:" in each]
    for text in [path.read_text() for path in files] + examples:
        assert read(text).loops
        assert not list(validator.iter_errors(YAML(typ="safe").load(text)))
    assert list(validator.iter_errors({"name": "x", "agent": [{"unit": "Archon", "at": [1, 1]}]}))
