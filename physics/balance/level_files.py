"""Levels to and from text: built-in names, TOML files, bare grids and Moving AI maps."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, fields
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from bclone.physics.balance.level import Level, Physics
from bclone.physics.balance.moving_ai import parse_moving_ai
from bclone.traces.errors import InputError, check_version, unknown
from bclone.traces.files import read_text

FORMAT = 1
BUILT_IN = tuple(f"maze-{number}" for number in range(1, 11))

_MAX_BYTES = 8_000_000
_KEYS = ("format", "name", "time_limit", "rim", "grid", "physics")


def load_level(level: Level | str | Path, folder: Path = Path()) -> Level:
    """A built-in level by name, or a file by its path from `folder`."""
    if isinstance(level, Level):
        return level
    if isinstance(level, str) and level in BUILT_IN:
        return _built_in(level)
    path = folder / level
    if re.fullmatch(r"[\w -]*", str(level)) and not path.is_file():
        raise unknown("level", str(level), BUILT_IN)
    text = read_text(path, _MAX_BYTES)
    try:
        return parse_level(text, path.stem)
    except InputError as error:
        raise InputError(error.problem, path, error.line) from None


def parse_level(text: str, name: str) -> Level:
    if re.match(r"\s*type\s+\w+\s*\n", text):
        return parse_moving_ai(text, name)
    if "=" not in text:
        return Level(_grid_rows(text), name)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}.") from None
    return level_from_table({"name": name, **table})


def level_from_table(table: Mapping[str, Any]) -> Level:
    check_version("level format", table.get("format", 1), FORMAT, None)
    physics = table.get("physics", {})
    if not isinstance(physics, Mapping):
        raise InputError("physics must be a table that begins with [physics].")
    for given, known in ((table, _KEYS), (physics, [entry.name for entry in fields(Physics)])):
        for key in given:
            if key not in known:
                raise unknown("key", key, known)
    if not isinstance(table.get("grid"), str):
        raise InputError('the level needs a grid, written as grid = """ and then its rows.')
    options = {key: table[key] for key in ("time_limit", "rim") if key in table}
    return Level(_grid_rows(table["grid"]), str(table["name"]), physics=Physics(**physics), **options)


def format_level(level: Level) -> str:
    """The level as TOML, with every value of its physics spelt out."""
    return "\n".join(
        [
            f"format = {FORMAT}",
            f"name = {json.dumps(level.name, ensure_ascii=False)}",
            f"time_limit = {level.time_limit!r}",
            f"rim = {json.dumps(level.rim)}",
            'grid = """',
            *level.rows,
            '"""\n\n[physics]',
            *(f"{key} = {value!r}" for key, value in physics_table(level).items()),
            "",
        ]
    )


def physics_table(level: Level) -> dict[str, float]:
    return {key: value for key, value in asdict(level.physics).items() if value is not None}


def is_built_in(level: Level) -> bool:
    return level.name in BUILT_IN and level == _built_in(level.name)


@cache
def _built_in(name: str) -> Level:
    return parse_level((files(f"{__package__}.levels") / f"{name}.toml").read_text(encoding="utf-8"), name)


def _grid_rows(text: str) -> tuple[str, ...]:
    return tuple(line.strip().upper() for line in text.splitlines() if line.strip())
