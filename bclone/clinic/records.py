"""Small JSON files that a pydantic model describes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from bclone.traces.errors import InputError
from bclone.traces.files import read_text, write_whole

M = TypeVar("M", bound=BaseModel)

_MAX_BYTES = 1_000_000


def read_record(model: type[M], path: Path) -> M:
    try:
        return model.model_validate_json(read_text(path, _MAX_BYTES))
    except ValidationError as error:
        raise InputError(f"the file is damaged: {first_problem(error.errors())}", path) from None


def write_record(record: BaseModel, path: Path) -> None:
    write_whole(path, record.model_dump_json(indent=1) + "\n")


def first_problem(errors: Sequence[Any]) -> str:
    """From pydantic's list of errors."""
    first = errors[0]
    place = ".".join(str(part) for part in first["loc"] if part != "body")
    return f"{place}: " * bool(place) + first["msg"].removeprefix("Value error, ").rstrip(".") + "."
