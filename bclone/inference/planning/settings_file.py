"""Settings of a search as a small file: JSON, or TOML if its name says so."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bclone.core.contract.plugins import parse_reference, resolve
from bclone.inference.planning.settings import Settings
from bclone.traces.errors import InputError, check_version
from bclone.traces.files import read_text, write_whole
from bclone.traces.syntax import format_either, parse_either

FORMAT = 1

Value = bool | int | float | str


class SearchTable(BaseModel):
    """The part of `Settings` that a settings file or a study can give."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    optimizer: str | None = None
    options: dict[str, Value] = {}
    distance: str | None = None
    signal: str | None = None
    windows: list[Annotated[float, Field(ge=0, le=3600)]] | None = None
    samples: Annotated[int, Field(ge=1, le=1000)] | None = None
    stop: list[str] = []


def load_settings(path: str | Path) -> Settings:
    """Read the settings that `tune` found. Code that they name as `file.py:name` is loaded, which runs that file."""
    search = read_settings(Path(path)).model_dump()
    try:
        code = {key: resolve(search[key] and parse_reference(search[key], Path())) for key in ("optimizer", "distance")}
        return Settings(**search | code)
    except InputError as error:
        raise InputError(error.problem, Path(path)) from None


def read_settings(path: Path) -> SearchTable:
    table = parse_either(read_text(path, 1_000_000), path)
    check_version("settings format", table.pop("format", 1), FORMAT, path)
    try:
        return SearchTable.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"these are not a search's settings: '{first['loc'][0]}': {first['msg'].lower()}.", path
        ) from None


def save_settings(table: Mapping[str, Any], path: Path) -> None:
    given = {key: value for key, value in table.items() if value is not None}
    write_whole(path, format_either({"format": FORMAT, **given}, as_json=path.suffix.lower() != ".toml"))
