import json
import re

import jsonschema
import pytest
from ruamel.yaml import YAML
from tests.curriculum.reference import PAGE, with_current_tables
from tests.curriculum.schema import SCHEMA, current_schema

from sc2academy.curriculum import load_curriculum, shipped_names
from sc2agent.settings import StageSettings

TEXT = PAGE.read_text("utf-8")


def test_the_tables_are_current():
    assert with_current_tables(TEXT) == TEXT, "Run: python -m tests.curriculum.reference"


def test_every_key_and_shipped_curriculum_has_a_row():
    rows = set(re.findall(r"^\| `([\w-]+)` \|", TEXT, re.MULTILINE))
    assert rows >= {*StageSettings.model_fields, *shipped_names()}


def test_the_schema_is_current():
    assert SCHEMA.read_text() == current_schema(), "Run: python -m tests.curriculum.reference"


def schema_errors(text):
    validator = jsonschema.Draft7Validator(json.loads(current_schema()))
    return [error.message for error in validator.iter_errors(YAML(typ="safe").load(text))]


def test_an_editor_accepts_every_shipped_curriculum_and_example():
    shipped = [path.read_text() for path in PAGE.parents[1].glob("pipeline/**/shipped/*.yaml")]
    pages = "".join(path.read_text("utf-8") for path in PAGE.parent.glob("*.md"))
    examples = [each for each in re.findall(r"```yaml\n(.*?)```", pages, re.S) if "stages:" in each]
    assert len(shipped) == len(shipped_names()) and examples
    for text in shipped + examples:
        assert schema_errors(text) == []


@pytest.mark.parametrize(
    "keys", ["lerning_rate: 1", "discount: 2", "opponent: tough", "screen: 4", "actors: many"]
)
def test_an_editor_marks_a_mistake(keys):
    assert schema_errors(f"stages: [{{name: a, map: Simple64, steps: 1e6, {keys}}}]")


def test_the_example_loads(tmp_path):
    (tmp_path / "demo.yaml").write_text(re.search(r"```yaml\n(.*?)```", TEXT, re.DOTALL)[1])
    assert load_curriculum(str(tmp_path / "demo.yaml")).stages[1].init_from == "beacon"


@pytest.mark.parametrize("count", ["500k", "1M", "1.5M", "200_000"])
def test_an_editor_accepts_a_count_as_it_is_typed(count):
    assert schema_errors(f"stages: [{{name: a, map: Simple64, steps: {count}}}]") == []
