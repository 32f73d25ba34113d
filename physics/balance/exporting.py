"""A level for another editor or engine. The suffix picks the format."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bclone.physics.balance.formats.engine_json import engine_table
from bclone.physics.balance.formats.png import png_of
from bclone.physics.balance.formats.tiled_writing import tiled_map, tiles_file, tiles_picture
from bclone.physics.balance.formats.tmx import to_xml
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import (
    format_level,
    load_level,
    locked_rows,
    own_physics_table,
    physics_table,
    settings_table,
)
from bclone.traces.errors import look_up
from bclone.traces.files import write_new, write_whole


def export_level(level: Level | str | Path, path: str | Path) -> Path:
    """Write a level as `.toml`, `.json` for an engine, `.png`, or `.tmx` or `.tmj` for Tiled with its tiles beside it.

    An existing file is never replaced, since recordings may name it.
    """
    path, level = Path(path), load_level(level)
    suffix = look_up("suffix for a level", path.suffix.lower(), {each: each for each in (*_WRITERS, ".png")})
    content = _picture(level) if suffix == ".png" else level_text(level, suffix).encode()
    if not (path.is_file() and path.read_bytes() == content):
        write_new([path], content)
    if path.suffix.lower() in TILED and not (tiles := path.with_name(tiles_file(level))).exists():
        write_whole(tiles, tiles_picture(level))
    return path


def level_text(level: Level, suffix: str) -> str:
    return look_up("suffix for a level", suffix.lower(), _WRITERS)(level)


def _tiled(level: Level) -> dict[str, Any]:
    return tiled_map(level, settings_table(level) | own_physics_table(level))


def _picture(level: Level) -> bytes:
    locks = {"locked": "\n".join(locked_rows(level))} if level.locked else {}
    return png_of(level, settings_table(level) | {"physics": own_physics_table(level)} | locks)


def _plain(level: Level) -> str:
    locks = {"locked": locked_rows(level)} if level.locked else {}
    table: dict[str, Any] = settings_table(level) | {"physics": physics_table(level)} | locks | engine_table(level)
    table["metres"]["assumed"] = [key for key in table["physics"] if key not in level.own_physics]
    return json.dumps(table, indent=1) + "\n"


TILED = (".tmx", ".tmj")
_WRITERS: dict[str, Callable[[Level], str]] = {
    ".toml": format_level,
    ".json": _plain,
    ".tmx": lambda level: to_xml(_tiled(level)),
    ".tmj": lambda level: json.dumps(_tiled(level)) + "\n",
}
