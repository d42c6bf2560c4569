"""From a map's name, file or keys to the map."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sc2sim.catalog import MAPS, MapInfo
from sc2sim.reading.document import Item, as_document, read_document
from sc2sim.reading.mistakes import Mistakes
from sc2sim.reading.names import fold, match
from sc2sim.scenarios.schema import Scenario

SHIPPED = Path(__file__).with_name("shipped")
#: The game's own minigames that are written as scenarios.
MINIGAMES = Path(__file__).with_name("minigames")

#: Each has a `name`, a number of `players`, and the `loops` of its longest episode.
Map = MapInfo | Scenario
MapSource = str | os.PathLike[str] | Mapping[str, Any] | Map


@cache
def map_names() -> tuple[str, ...]:
    """The game's maps, and then the shipped scenarios."""
    return (*MAPS, *sorted(path.stem for path in SHIPPED.glob("*.yaml")))


def is_scenario_file(typed: str) -> bool:
    return typed.casefold().endswith((".yaml", ".yml", ".json"))


def find_map(source: MapSource) -> Map:
    """Raises ValueError: a ReadingError with each mistake's line, if a scenario is wrong."""
    if isinstance(source, MapInfo | Scenario):
        return source
    if isinstance(source, Mapping):
        return read_scenario(as_document(source), None)
    if is_scenario_file(typed := os.fspath(source)):
        path = Path(os.path.expanduser(typed))  # noqa: PTH111 (it leaves an unknown ~user as it is)
        return read_scenario(read_document(path), path)
    name = match(typed, map_names(), "map")
    return MAPS.get(name) or _packaged(SHIPPED / f"{name}.yaml")


def read_scenario(root: Item, path: Path | None) -> Map:
    """An unchanged copy of a minigame is that minigame. Any other may not take its name."""
    mistakes = Mistakes(path)
    scenario = _validated(root, mistakes)
    for name, info in MAPS.items():
        if fold(name) == fold(scenario.name):
            if scenario == script_of(info):
                return info
            assert isinstance(root.value, dict)
            line = next(item.line for key, item in root.value.items() if fold(key) == "name")
            mistakes.add(line, f"name: {name} is one of the game's maps; choose another name")
    mistakes.raise_any()
    return scenario


def script_of(map: Map) -> Scenario | None:
    """None for a map whose rules are code."""
    if isinstance(map, Scenario):
        return map
    path = MINIGAMES / f"{map.name}.yaml"
    return _packaged(path) if path.exists() else None


@cache
def _packaged(path: Path) -> Scenario:
    return _validated(read_document(path), Mistakes(path))


def _validated(root: Item, mistakes: Mistakes) -> Scenario:
    try:
        return Scenario.model_validate(root.plain() or {})
    except ValidationError as error:
        mistakes.add_findings(root, error)
        mistakes.raise_any()
        raise
