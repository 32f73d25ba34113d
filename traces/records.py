"""Small JSON and TOML files that a pydantic model describes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from bclone.traces.errors import InputError, check_version
from bclone.traces.files import read_text, write_whole
from bclone.traces.syntax import parse_toml

M = TypeVar("M", bound=BaseModel)

_MAX_BYTES = 1_000_000


class Strict(BaseModel):
    """Immutable, and refuses unknown keys and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def read_toml(model: type[M], path: Path, kind: str, version: int = 1, **defaults: Any) -> M:
    """A file that a person wrote. `kind` is what they would call it."""
    table = parse_toml(read_text(path, _MAX_BYTES), path)
    check_version(f"{kind} format", table.pop("format", 1), version, path)
    return checked(model, defaults | table, kind, path)


def checked(model: type[M], content: Any, kind: str, path: Path | None = None) -> M:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise InputError(f"this is not a valid {kind}: {first_problem(error.errors())}", path) from None


def read_record(model: type[M], path: Path) -> M:
    try:
        return model.model_validate_json(read_text(path, _MAX_BYTES))
    except ValidationError as error:
        raise InputError(f"the file is damaged: {first_problem(error.errors())}", path) from None


def write_record(record: BaseModel, path: Path) -> None:
    write_whole(path, record.model_dump_json(indent=1) + "\n")


def first_problem(errors: Sequence[Any]) -> str:
    """From pydantic's list of errors."""
    # A misspelt key also shows as a missing one, and is the better news.
    first = min(errors, key=lambda each: each["type"] != "extra_forbidden")
    if first["type"] == "extra_forbidden":
        first = first | {"msg": "there is no such key"}
    place = ".".join(str(part) for part in first["loc"] if part != "body")
    return (f"{place}: " if place else "") + first["msg"].removeprefix("Value error, ").rstrip(".") + "."
