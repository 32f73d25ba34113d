"""Levels to and from files: built-in names, TOML files, bare grids, and whatever `formats` reads."""

import re
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomli_w

from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.formats.folders import MAX_BYTES, in_natural_order, legend_in, levels_among
from bclone.physics.balance.formats.micromouse import is_micromouse, parse_micromouse
from bclone.physics.balance.formats.moving_ai import is_moving_ai, parse_moving_ai
from bclone.physics.balance.formats.png import SIGNATURE, parse_png
from bclone.physics.balance.formats.tiled_reading import parse_tiled
from bclone.physics.balance.level import Cell, Level, Physics
from bclone.traces.errors import InputError, check_version, unknown
from bclone.traces.files import decode, read_bytes
from bclone.traces.syntax import parse_json, parse_toml

#: Only a level with ramps is written in format 2, so that releases without ramps read all others.
FORMAT = 2
MAZES = tuple(f"maze-{number}" for number in range(1, 11))
MEASURING_LEVELS = ("reach-1", "reach-2")
BUILT_IN = (*MAZES, *MEASURING_LEVELS)

LEVEL_SUFFIXES = (".toml", ".tmx", ".tmj", ".json", ".txt", ".map", ".maze", ".xml", ".png")

_KEYS = ("format", "name", "time_limit", "rim", "grid", "locked", "physics")


def load_level(level: Level | str | Path, folder: Path = Path()) -> Level:
    """A built-in level by name, or a file in any known format by its path from `folder`."""
    if isinstance(level, Level):
        return level
    if isinstance(level, str) and level in BUILT_IN:
        return _built_in(level)
    path = folder / level
    if str(level).strip() and path.is_dir():
        raise InputError("this is a folder. Give a level's file; 'bclone audience' ranks a whole folder.", path)
    if re.fullmatch(r"[\w -]*", str(level)) and not path.is_file():
        problem = unknown("level", str(level), BUILT_IN).problem
        raise InputError(f"{problem} No file or folder has that name either.")
    data = read_bytes(path, MAX_BYTES)
    try:
        return level_from_bytes(data, path.stem, path.parent)
    except InputError as error:
        raise InputError(error.problem, path, error.line) from None


def level_files_in(folder: Path) -> list[Path]:
    """A folder's levels, with map-2 before map-10. A damaged level is among them, so that loading it says why."""
    paths = [path for path in folder.iterdir() if path.suffix.lower() in LEVEL_SUFFIXES and path.is_file()]
    return sorted(levels_among([path for path in paths if not path.name.startswith(".")]), key=in_natural_order)


def level_from_bytes(data: bytes, name: str, folder: Path | None = None) -> Level:
    """A file's content, which may be a picture. Only with a `folder` may the files that it needs be read."""
    if data.startswith(SIGNATURE):
        return _imported(parse_png(data, name, legend_in(folder)), name)
    if data.startswith((b"\xff\xd8\xff", b"GIF8", b"RIFF")):
        raise InputError("of pictures, only PNG is read as a level. Save it as PNG.")
    return parse_level(decode(data, None), name, folder)


def parse_level(text: str, name: str, folder: Path | None = None) -> Level:
    """The content says the format. Only with a `folder` may a Tiled map's tilesets and templates be read."""
    if is_moving_ai(text):
        table = parse_moving_ai(text)
    elif is_micromouse(text):
        table = parse_micromouse(text)
    elif text.lstrip().startswith("<"):
        table = parse_tiled(text, name, folder)
    elif text.lstrip().startswith("{"):
        table = _json_table(text, name, folder)
    else:
        return level_from_table({"name": name, **(parse_toml(text) if "=" in text else {"grid": text})})
    return _imported(table, name)


def _imported(table: Mapping[str, Any], name: str) -> Level:
    level = level_from_table({"name": name, **table})
    if "time_limit" in table:
        return level
    seconds = ample_time(level)
    return replace(level, time_limit=seconds, guessed_time=seconds)


def _json_table(text: str, name: str, folder: Path | None) -> dict[str, Any]:
    table = parse_json(text)
    if "layers" in table:
        return parse_tiled(table, name, folder)
    if "grid" not in table:
        raise InputError("this JSON file is not a level: it has neither a grid nor Tiled's layers.")
    joined = {key: "\n".join(map(str, table[key])) for key in ("grid", "locked") if isinstance(table.get(key), list)}
    metres, physics = table.get("metres"), table.get("physics", {})
    if isinstance(metres, dict) and isinstance(assumed := metres.get("assumed"), list) and isinstance(physics, dict):
        # An assumed value that was since edited is the level's own.
        unstated = [pair for pair in asdict(Physics()).items() if pair[0] in assumed]
        table["physics"] = {key: value for key, value in physics.items() if (key, value) not in unstated}
    return {key: value for key, value in table.items() if key != "metres"} | joined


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
    if {"0", "1"} <= set(table["grid"]):
        raise InputError(
            "the grid holds 0s and 1s. Replace both: use # wall, . floor, O hole, S start and G goal. "
            "A 1 that stays is read as a ramp."
        )
    options = {key: table[key] for key in ("time_limit", "rim") if key in table}
    level = Level(_grid_rows(table["grid"]), str(table["name"]), physics=Physics(**physics), **options)
    level = replace(level, stated=frozenset(physics), guessed_time=None if "time_limit" in table else level.time_limit)
    return replace(level, locked=_locked_cells(table["locked"], level)) if "locked" in table else level


def _locked_cells(text: object, level: Level) -> frozenset[Cell]:
    rows = _grid_rows(text) if isinstance(text, str) else ()
    if list(map(len, rows)) != list(map(len, level.rows)) or set("".join(rows)) - set("X."):
        raise InputError("locked must have the grid's rows and columns, with x for a locked cell and . for a free one.")
    return frozenset((mark.start(), row) for row, marks in enumerate(rows) for mark in re.finditer("X", marks))


def locked_rows(level: Level) -> list[str]:
    return ["".join(".x"[mark] for mark in row) for row in level.locked_grid.tolist()]


def format_level(level: Level) -> str:
    """The level as TOML. Physics that it leaves to the game are there as comments."""
    grids = {"grid": level.rows, "locked": locked_rows(level)} if level.locked else {"grid": level.rows}
    drawn = {key: "\n".join(rows) + "\n" for key, rows in grids.items()}
    own = own_physics_table(level)
    text = tomli_w.dumps(settings_table(level) | drawn | {"physics": own}, multiline_strings=True)
    return text + "".join(f"# {key} = {value!r}\n" for key, value in physics_table(level).items() if key not in own)


def settings_table(level: Level) -> dict[str, Any]:
    version = FORMAT if level.has_ramps else 1
    return {"format": version, "name": level.name, "time_limit": level.time_limit, "rim": level.rim}


def physics_table(level: Level) -> dict[str, float]:
    given = {key: value for key, value in asdict(level.physics).items() if value is not None}
    return {key: value for key, value in given.items() if level.has_ramps or not key.startswith("ramp_")}


def own_physics_table(level: Level) -> dict[str, float]:
    return {key: value for key, value in physics_table(level).items() if key in level.own_physics}


def is_built_in(level: Level) -> bool:
    return level.name in BUILT_IN and level == _built_in(level.name)


@cache
def _built_in(name: str) -> Level:
    return parse_level((files(f"{__package__}.levels") / f"{name}.toml").read_text(encoding="utf-8"), name)


def _grid_rows(text: str) -> tuple[str, ...]:
    return tuple(line.strip().upper() for line in text.splitlines() if line.strip())
