"""The kinds of value with which settings name users' code. Reading them imports nothing."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, StringConstraints

from sc2agent.plugins import DOTTED, is_plugin
from sc2sim.reading.names import match

_Typed = Annotated[str, StringConstraints(pattern=r"^[\w.]+:[\w.]+$")]


def _plugin(typed: Any) -> str:
    if not (isinstance(typed, str) and is_plugin(typed)):
        raise ValueError(f"{str(typed)[:80]!r} should be module:Name, with no path and no .py")
    if typed.partition(":")[0].endswith(".py"):
        raise ValueError(f"a module is named without .py, as in {typed.replace('.py:', ':')}")
    return typed


def _module(typed: Any) -> str:
    if not (isinstance(typed, str) and re.fullmatch(DOTTED, typed)) or typed.endswith(".py"):
        raise ValueError(f"{str(typed)[:80]!r} should be a module's name, with no path and no .py")
    return typed


def built_in_or_plugin(names: Collection[str], kind: str) -> BeforeValidator:
    def read(typed: Any) -> str:
        if not isinstance(typed, str):
            raise ValueError(f"should be the name of one {kind}, or module:Name")
        return _plugin(typed) if ":" in typed else match(typed, names, kind)

    return BeforeValidator(read, json_schema_input_type=Literal[tuple(names)] | _Typed)


def _guessed(value: Any) -> Any:
    """A file's values are all text, and only the user's code knows what it takes."""
    if isinstance(value, dict):
        return {key: _guessed(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_guessed(each) for each in value]
    if isinstance(value, str):
        for kind in (int, float):
            with suppress(ValueError):
                if math.isfinite(number := kind(value)):
                    return number
        return {"true": True, "false": False}.get(value.casefold(), value)
    return value


def _weighted(value: Any) -> Any:
    names = [value] if isinstance(value, str) else value
    return dict.fromkeys(map(str, names), 1.0) if isinstance(names, list | tuple) else value


ModuleName = Annotated[str, BeforeValidator(_module)]
Options = Annotated[dict[str, Any], BeforeValidator(_guessed)]
WeightedPlugins = Annotated[
    dict[Annotated[str, BeforeValidator(_plugin)], float],
    BeforeValidator(_weighted, dict[str, float] | list[_Typed] | _Typed),
]
