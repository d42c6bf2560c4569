"""Small JSON documents in storage."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from sc2agent.errors import BadInputError
from sc2agent.storage.protocol import DamagedError, MissingError, Storage

FORMAT = 2


class _NewerFormatError(Exception):
    pass


class Record(BaseModel):
    """Stored data. Unknown fields are skipped, so that adding one needs no new format."""

    model_config = ConfigDict(frozen=True)


class Versioned(Record):
    """A record that says which format it, and whatever it describes, is in."""

    format: int = FORMAT

    @model_validator(mode="before")
    @classmethod
    def _is_readable(cls, data: Any) -> Any:
        found = data.get("format") if isinstance(data, dict) else None
        if isinstance(found, int) and found > FORMAT:
            raise _NewerFormatError(found)
        return data


Model = TypeVar("Model", bound=BaseModel)


def read_record(storage: Storage, key: str, kind: type[Model]) -> Model | None:
    """The record under a key, or None if there is none."""
    try:
        return kind.model_validate_json(storage.read(key))
    except MissingError:
        return None
    except _NewerFormatError as found:
        raise BadInputError(
            f"{storage.location}/{key} has format {found}, and this version of SC2 Academy reads "
            f"up to format {FORMAT}. Upgrade it."
        ) from None
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{part}: " for part in first["loc"])
        raise DamagedError(f"{storage.location}/{key} is damaged: {where}{first['msg']}") from None


def write_record(storage: Storage, key: str, record: BaseModel) -> None:
    storage.write(key, record.model_dump_json(indent=1).encode() + b"\n")
