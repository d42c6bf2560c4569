"""Reading a YAML file so that each value keeps its line, and stays text.

YAML would guess at types, and make a number of the name `007`. Here the settings do the reading,
since they know what each key holds.
"""

import itertools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode
from ruamel.yaml.reader import ReaderError

from sc2sim.reading import ReadingError

MOST_BYTES = 256 * 1024
MOST_VALUES = 100_000  # With aliases expanded.
DEEPEST = 16
NULLS = ("", "~", "null", "none")


@dataclass(frozen=True)
class Item:
    value: "str | list[Item] | dict[str, Item] | None"
    line: int  # 0 for a value that is from no file.

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        return self.value


def read_document(path: Path) -> Item:
    try:
        with path.open("rb") as file:
            return parse_document(file.read(MOST_BYTES + 1), str(path))
    except OSError as error:
        raise ReadingError(f"Can't read {path}: {error.strerror}.") from None


def as_document(value: Any, depth: int = 0) -> Item:
    """What a file with these Python values would give. A class or function is `module:Name`."""
    if depth > DEEPEST:
        raise ReadingError(f"The values are nested more than {DEEPEST} deep.")
    if isinstance(value, Mapping):
        return Item({_as_text(key): as_document(each, depth + 1) for key, each in value.items()}, 0)
    if isinstance(value, list | tuple):
        return Item([as_document(each, depth + 1) for each in value], 0)
    return Item(None if value is None else _as_text(value), 0)


def _as_text(value: Any) -> str:
    if hasattr(value, "__qualname__"):
        return f"{value.__module__}:{value.__qualname__}"
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def parse_document(data: bytes, path: str) -> Item:
    """`path` names the text in errors."""
    if len(data) > MOST_BYTES:
        raise ReadingError(f"{path}: a file may have at most {MOST_BYTES // 1024} KiB.")
    try:
        root = YAML(typ="safe", pure=True).compose(data)
    except MarkedYAMLError as error:
        where = f"{path}:{error.problem_mark.line + 1}" if error.problem_mark else path
        problem = ", ".join(part for part in (error.context, error.problem) if part)
        raise ReadingError(f"{where}: this is not valid YAML: {problem}{_unseen(data)}") from None
    except ReaderError as error:
        raise ReadingError(
            f"{path}: not text at byte {error.position} ({error.reason}). Save the file as UTF-8."
        ) from None
    except RecursionError:
        raise ReadingError(f"{path}: nested more than {DEEPEST} deep.") from None
    return Item(None, 1) if root is None else _Converter(path).convert(root, 0)


def _unseen(data: bytes) -> str:
    """Points at a character that looks like a space, but isn't one to YAML."""
    for number, line in enumerate(data.splitlines(), 1):
        for character, name in (("\N{NO-BREAK SPACE}", "no-break space"), ("\t", "tab")):
            if character.encode() in line.partition(b"#")[0]:
                return f" (line {number} has a {name}; use plain spaces)"
    return ""


class _Converter:
    def __init__(self, path: str) -> None:
        self._path = path
        self._values = 0

    def convert(self, node: Node, depth: int) -> Item:
        self._values += 1
        if self._values > MOST_VALUES:
            raise self._error(node, f"aliases expand to more than {MOST_VALUES:,} values")
        if depth > DEEPEST:
            raise self._error(node, f"nested more than {DEEPEST} deep")
        line = node.start_mark.line + 1
        if isinstance(node, ScalarNode):
            is_null = not node.style and node.value.casefold() in NULLS
            return Item(None if is_null else self._text(node).strip(), line)
        if isinstance(node, MappingNode):
            return Item(self._mapping(node, depth), line)
        return Item([self.convert(child, depth + 1) for child in node.value], line)

    def _mapping(self, node: MappingNode, depth: int) -> dict[str, Item]:
        own: dict[str, Item] = {}
        merged: dict[str, Item] = {}
        self._refuse_split_numbers(node)
        for key, child in node.value:
            if not isinstance(key, ScalarNode):
                raise self._error(key, "a key should be a plain name")
            if (name := self._text(key)) in own:
                raise self._error(key, f"{name!r} is also set on line {own[name].line}")
            item = self.convert(child, depth + 1)
            if name != "<<":
                own[name] = Item(item.value, key.start_mark.line + 1)
                continue
            for source in item.value if isinstance(item.value, list) else [item]:
                if not isinstance(source.value, dict):
                    raise self._error(key, "'<<' can only merge keys and their values")
                merged = source.value | merged
        return merged | own

    def _text(self, node: ScalarNode) -> str:
        """Joins the two escapes as which JSON writes an emoji. YAML leaves them apart."""
        try:
            return str(node.value.encode("utf-16", "surrogatepass").decode("utf-16"))
        except UnicodeDecodeError:
            raise self._error(node, f"{node.value[:80]!r} has half of a character") from None

    def _refuse_split_numbers(self, node: MappingNode) -> None:
        """To YAML, `{steps: 1,000}` is `steps: 1` and a key `000` without a value."""
        for (key, value), (next_key, next_value) in itertools.pairwise(node.value):
            parts = (key, value, next_key, next_value)
            if (
                all(isinstance(part, ScalarNode) for part in parts)
                and next_key.start_mark.index == value.end_mark.index + 1
                and (value.value[-1:] + next_key.value[:1]).isdigit()
                and not next_value.value
            ):
                raise self._error(
                    key,
                    f"{key.value[:80]}: a comma inside {{ }} ends the value at "
                    f"{value.value[:80]!r}; write numbers like 1_000_000, 1.5M or 0.99",
                )

    def _error(self, node: Node, problem: str) -> ReadingError:
        return ReadingError(f"{self._path}:{node.start_mark.line + 1}: {problem}.")
