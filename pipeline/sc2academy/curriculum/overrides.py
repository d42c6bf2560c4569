"""Settings from the command line that beat a curriculum's: `[STAGE.]KEY=VALUE`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sc2agent.errors import BadInputError, reading_input
from sc2agent.settings import StageSettings
from sc2sim.reading.document import NULLS, Item, as_document, parse_document
from sc2sim.reading.names import match


class Override(NamedTuple):
    stage: str | None  # As typed. None is every stage.
    key: str
    value: Item
    option: str = "--set"  # What to call it in an error.

    @property
    def target(self) -> str:
        return f"{self.stage}.{self.key}" if self.stage else self.key


def override(target: str, value: Any) -> Override:
    stage, _, key = target.strip().rpartition(".")
    try:
        key = match(key, StageSettings.model_fields, "key")
    except ValueError as error:
        raise BadInputError(f"{target[:80]}: {error}") from None
    with reading_input():
        return Override(stage or None, key, as_document(value))


def parse_setting(typed: str) -> Override:
    """A value is as in a file, but needs no quotes unless it begins with a bracket or a quote."""
    target, text = _split(typed, "--set", "KEY=VALUE")
    if text[:1] in tuple("[{'\""):
        return override(target, _parsed(text, f"--set {target}"))
    return override(target, None if text.casefold() in NULLS else text)


def parse_variation(typed: str) -> list[Override]:
    """One for each of the values in `KEY=A,B`."""
    target, text = _split(typed, "--vary", "KEY=A,B")
    return variation(target, _parsed(f"[{text}]", f"--vary {target}"))


def variation(target: str, values: Iterable[Any]) -> list[Override]:
    return [override(target, value)._replace(option="--vary") for value in values]


def _split(typed: str, option: str, form: str) -> tuple[str, str]:
    target, equals, text = typed.partition("=")
    if not equals:
        raise BadInputError(f"{option}: {typed[:80]!r} should be {form}, or STAGE.{form}.")
    return target, text.strip()


def _parsed(text: str, where: str) -> Any:
    with reading_input():
        return parse_document(text.encode(errors="replace"), where).plain()
