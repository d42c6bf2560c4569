"""Collecting all that is wrong with a file, to report it at once."""

from collections.abc import Collection
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from sc2sim.reading import ReadingError
from sc2sim.reading.document import Item
from sc2sim.reading.names import fold, match

MOST_SHOWN = 20


class ValueAtError(ValueError):
    """From a validator: what is wrong lies under these keys and indices of its value."""

    def __init__(self, problem: str, *path: str | int) -> None:
        super().__init__(problem)
        self.path = path


class Mistakes:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._found: dict[tuple[int, str], None] = {}  # A mistake in `defaults` is told once.

    def add(self, line: int, problem: str) -> None:
        self._found[line, problem] = None

    def keys_of(self, item: Item, valid: Collection[str], what: str) -> dict[str, Item]:
        """A mapping's items under their proper keys. Whatever doesn't fit is a mistake."""
        if not isinstance(item.value, dict):
            self.add(item.line, f"{what} should be keys with values, as in 'name: demo'")
            return {}
        items: dict[str, Item] = {}
        for typed, child in item.value.items():
            try:
                key = match(typed, valid, "key")
            except ValueError as error:
                comma = "a comma inside { } ends the value; write numbers like 200_000 or 0.99"
                self.add(child.line, comma if typed[:1].isdigit() else f"{what}: {error}")
                continue
            if key in items:
                self.add(child.line, f"{key!r} is also set on line {items[key].line}")
            items[key] = child
        return items

    def add_findings(self, root: Item, error: ValidationError) -> None:
        """Each of pydantic's findings about `root.plain()`, at its value's line."""
        for each in error.errors():
            inner = getattr(each.get("ctx", {}).get("error"), "path", ())
            item, keys = root, []
            for part in (*each["loc"], *inner):
                if child := _child(item, part):
                    item = child
                    keys += [part] if isinstance(part, str) else []
            if each["type"] == "missing" and isinstance(each["loc"][-1], str):
                self.add(item.line, ": ".join([*keys, f"{each['loc'][-1]} is missing"]))
            else:
                self.add(item.line, ": ".join([*keys, explain(each)]))

    def raise_any(self) -> None:
        found = sorted(self._found, key=lambda mistake: mistake[0])
        lines = [
            f"{self._path}:{line}: {problem}" if line else problem
            for line, problem in found[:MOST_SHOWN]
        ]
        if len(found) > MOST_SHOWN:
            lines.append(f"and {len(found) - MOST_SHOWN} more")
        if lines:
            raise ReadingError("\n".join(lines))


def _child(item: Item, part: str | int) -> Item | None:
    if isinstance(item.value, dict):
        return next(
            (each for key, each in item.value.items() if fold(key) == fold(str(part))), None
        )
    if isinstance(item.value, list) and isinstance(part, int) and part < len(item.value):
        return item.value[part]
    return None


def explain(error: ErrorDetails) -> str:
    """One of pydantic's findings, in words for whoever wrote the value."""
    kind, value = error["type"], error["input"]
    if kind == "missing":
        return "is missing"
    if value is None:
        return "needs a value"
    if kind == "value_error":
        return str(error["ctx"]["error"])
    wanted = {
        "int_parsing": "should be a whole number, such as 64, 500k, 1.5M or 1e6",
        "int_from_float": "should be a whole number",
        "float_parsing": "should be a number, such as 0.99 or 5e-4",
        "bool_parsing": "should be true or false",
        "tuple_type": "should be a list, as in [a, b]",
    }.get(kind, error["msg"].removeprefix("Input "))
    return f"{wanted}, not {str(value)[:80]!r}"
