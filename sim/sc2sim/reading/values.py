"""The kinds of value that settings take, read as people type them."""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sc2sim.reading.names import match

SMALLEST_SIDE, LARGEST_SIDE = 8, 256
_MULTIPLES = {"k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}


class Frozen(BaseModel):
    """Settings that can't change, and that refuse a key they don't know."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )


def one_of(names: Collection[str], kind: str) -> BeforeValidator:
    """Accepts any of `names` in any letter case. An editor offers them as they are spelled."""

    def read(value: Any) -> str:
        if not isinstance(value, str):
            raise ValueError(f"should be the name of one {kind}")
        return match(value, names, kind)

    return BeforeValidator(read, json_schema_input_type=Literal[tuple(names)])


def _whole_number(value: Any) -> Any:
    """Reads 200000, 200_000, 2e5, 200k, 0.2M and 200,000, but not the ambiguous 200.000."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if short := re.fullmatch(r"([\d.,_]{1,24})\s?([kmgb])", text.lower()):
        return _multiple(text, short[1], _MULTIPLES[short[2]])
    if re.fullmatch(r"[1-9]\d{0,2}([,\s]\d{3})+", text):
        return re.sub(r"\D", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", text):
        raise ValueError(f"{text} is ambiguous; write the whole number without a point")
    try:
        return float(text) if "e" in text.lower() else text
    except ValueError:
        return text


def _multiple(text: str, digits: str, factor: int) -> int | str:
    if "," in digits:
        raise ValueError(f"{text} is ambiguous; write a fraction with a point, and no comma")
    if not re.fullmatch(r"\d+(_\d+)*(\.\d+)?|\.\d+", digits):
        return text
    number = Decimal(digits) * factor
    if number != int(number):
        raise ValueError(f"{text} is not a whole number")
    return int(number)


def _size(value: Any) -> Any:
    if isinstance(value, str):
        value = re.split(r"\s*[xX]\s*", value) if "x" in value.lower() else [value, value]
    sides = value if isinstance(value, list | tuple) else [value, value]
    try:
        width, height = (int(str(side).removesuffix(".0")) for side in sides)
    except ValueError:
        raise ValueError("should be a whole number, or [width, height]") from None
    if min(width, height) < SMALLEST_SIDE or max(width, height) > LARGEST_SIDE:
        raise ValueError(f"each side should be from {SMALLEST_SIDE} to {LARGEST_SIDE}")
    return width, height


#: Takes a lone name for a list of one.
ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)

Count = Annotated[int, BeforeValidator(_whole_number)]
_Side = Annotated[int, Field(ge=SMALLEST_SIDE, le=LARGEST_SIDE)]
Size = Annotated[tuple[int, int], BeforeValidator(_size, _Side | tuple[_Side, _Side])]
