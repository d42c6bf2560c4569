"""The keys' tables and the JSON Schema. `python -m tests.curriculum.reference` rewrites them."""

import json
import re
from pathlib import Path

from pydantic import BaseModel
from tests.curriculum.schema import SCENARIO_SCHEMA, SCHEMA, current_scenario_schema, current_schema

from sc2agent.settings import StageSettings
from sc2agent.settings.defaults import DEFAULTS
from sc2sim.scenarios import schema

PAGE = Path(__file__).parents[2] / "docs" / "curriculum.md"
SCENARIO_PAGE = PAGE.with_name("scenarios.md")
TABLE = re.compile(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*")
BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def with_current_tables(page):
    groups = vars(schema) | {group.__name__: group for group in StageSettings.__mro__}

    def table(found):
        rows = _defaults() if found[2] == "DEFAULTS" else _keys(groups[found[2]])
        return found[1] + "".join(f"| {' | '.join(row)} |\n" for row in rows)

    return TABLE.sub(table, page)


def _keys(group):
    yield from [("key", "default", "range", "meaning"), ("---",) * 4]
    for key, field in group.model_fields.items():
        bases = () if group.__module__ == schema.__name__ else group.__bases__
        if any(key in getattr(base, "model_fields", ()) for base in bases):
            continue
        default = (
            "required"
            if field.is_required()
            else f"`{_yaml(field.default)}`".replace("`see below`", "see below")
        )
        if key == "init_from":
            default = "the stage before"
        if key == "race":
            default = "that of the first weights, or `terran`"
        if key == "fine_tune":
            default = "whether they were trained on it"
        limits = [
            f"{sign} {getattr(rule, name):,}"
            for rule in field.metadata
            for name, sign in BOUNDS.items()
            if hasattr(rule, name)
        ]
        yield f"`{key}`", default, ", ".join(limits), " ".join(field.description.split())


def _defaults():
    yield from [("when", "the defaults are"), ("---",) * 2]
    for when, then in DEFAULTS:
        conditions = (
            f"`{key}` is {' or '.join(map(_yaml, any_of))}" for key, any_of in when.items()
        )
        yield ", and ".join(conditions), ", ".join(f"`{k}: {_yaml(v)}`" for k, v in then.items())


def _yaml(value):
    if isinstance(value, BaseModel):
        return "see below"
    return value if isinstance(value, str) else json.dumps(value)


if __name__ == "__main__":
    for page in (PAGE, SCENARIO_PAGE):
        page.write_text(with_current_tables(page.read_text("utf-8")), "utf-8")
    SCENARIO_SCHEMA.write_text(current_scenario_schema(), "utf-8")
    SCHEMA.write_text(current_schema(), "utf-8")
