"""The JSON Schema of a curriculum file, in the draft that editors know best."""

import json
from pathlib import Path

from sc2academy.curriculum.loading import MOST_STAGES
from sc2agent.settings import StageSettings

SCHEMA = Path(__file__).parents[2] / "docs" / "curriculum.schema.json"
# Editors read YAML 1.2, in which 200_000 and 1.5M are text.
COUNT = {"type": "string", "pattern": r"^(\d{1,3}(_\d{3})+|\d*\.?\d+ ?[kKmMgGbB])$"}
BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}


def current_schema():
    keys = StageSettings.model_json_schema()["properties"]
    stage = {"type": "object", "additionalProperties": False, "properties": _as_typed(keys)}
    keys_of_a_stage = {"$ref": "#/definitions/stage"}
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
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
        "definitions": {"stage": stage},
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
