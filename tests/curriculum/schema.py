"""The JSON Schema of a curriculum file, in the draft that editors know best."""

import json
from pathlib import Path

from sc2academy.curriculum.loading import MOST_STAGES
from sc2agent.settings import StageSettings
from sc2sim.scenarios import Scenario, map_names

SCHEMA = Path(__file__).parents[2] / "docs" / "curriculum.schema.json"
SCENARIO_SCHEMA = SCHEMA.with_name("scenario.schema.json")
DRAFT, REFERENCE = "http://json-schema.org/draft-07/schema#", "#/definitions/{model}"
# Editors read YAML 1.2, in which 200_000 and 1.5M are text.
COUNT = {"type": "string", "pattern": r"^(\d{1,3}(_\d{3})+|\d*\.?\d+ ?[kKmMgGbB])$"}
BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}


def current_scenario_schema():
    whole = Scenario.model_json_schema(ref_template=REFERENCE)
    definitions = _as_typed(whole.pop("$defs"))
    top = {"$schema": DRAFT, "title": "A scenario for SC2 Academy's simulator"}
    return json.dumps(top | _as_typed(whole) | {"definitions": definitions}, indent=1) + "\n"


def current_schema():
    whole = StageSettings.model_json_schema(ref_template=REFERENCE)
    keys, scenario = _as_typed(whole["properties"]), {"$ref": "#/definitions/Scenario"}
    own_file = {"type": "string", "pattern": r"\.(yaml|yml|json|SC2Map)$"}
    names = {"enum": list(map_names())}
    keys["map"] = {"description": keys["map"]["description"], "anyOf": [names, own_file, scenario]}
    stage = {"type": "object", "additionalProperties": False, "properties": keys}
    keys_of_a_stage = {"$ref": "#/definitions/stage"}
    schema = {
        "$schema": DRAFT,
        "title": "An SC2 Academy curriculum",
        "type": "object",
        "required": ["stages"],
        "additionalProperties": False,
        "properties": {
            "name": {"type": "string"},
            "defaults": keys_of_a_stage,
            "stages": {
                "type": "array",
                "minItems": 1,
                "maxItems": MOST_STAGES,
                "items": {"allOf": [keys_of_a_stage], "required": ["name"]},
            },
        },
        "definitions": {"stage": stage, **_as_typed(whole["$defs"])},
    }
    return json.dumps(schema, indent=1) + "\n"


def _as_typed(part):
    """pydantic's schema, with the other forms that a file may use. Defaults depend on the map."""
    if isinstance(part, list):
        return [_as_typed(each) for each in part]
    if not isinstance(part, dict):
        return part
    renamed = BOUNDS | {"prefixItems": "items"}
    part = {
        renamed.get(key, key): _as_typed(value)
        for key, value in part.items()
        if key not in ("title", "default")
    }
    told = {"description": part.pop("description")} if "description" in part else {}
    if part.get("type") == "integer":
        return told | {"anyOf": [part, COUNT]}
    if part.get("type") == "array" and "maxItems" not in part:
        return told | {"anyOf": [part, part["items"]]}
    return told | part
