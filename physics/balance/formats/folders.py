"""Which files of a folder are levels. Profiles, tilesets, notes and screenshots share their suffixes."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from bclone.physics.balance.formats.micromouse import is_micromouse
from bclone.physics.balance.formats.moving_ai import is_moving_ai
from bclone.physics.balance.formats.png import LEGEND_FILE, shows_a_level
from bclone.traces.errors import InputError
from bclone.traces.files import read_bytes, read_text
from bclone.traces.syntax import parse_toml

MAX_BYTES = 16_000_000


def levels_among(paths: list[Path]) -> list[Path]:
    pictures = [path for path in paths if path.suffix.lower() == ".png"]
    texts = {path: _text(path) for path in paths if path not in pictures}
    levels = [path for path, text in texts.items() if path.suffix.lower() in (".tmx", ".tmj") or _is_a_level(text)]
    if not pictures:
        return levels
    folder, stems = pictures[0].parent, {path.stem for path in levels}
    tiled = [text for text in (*texts.values(), *map(_text, folder.glob("*.ts[xj]"))) if "tilewidth" in text]
    pictures = [path for path in pictures if path.stem not in stems and not any(path.name in text for text in tiled)]
    legend = legend_in(folder)
    return levels + [path for path in pictures if not levels or shows_a_level(read_bytes(path), legend)]


def legend_in(folder: Path | None) -> Mapping[str, Any]:
    if not folder or not (folder / LEGEND_FILE).is_file():
        return {}
    try:
        return parse_toml(read_text(folder / LEGEND_FILE, MAX_BYTES))
    except InputError as error:
        raise InputError(f"in {LEGEND_FILE}, {error.problem}") from None


def in_natural_order(path: Path) -> list[str]:
    return [
        *(part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.stem.lower())),
        path.name,
    ]


def _text(path: Path) -> str:
    with suppress(InputError):
        return read_text(path, MAX_BYTES)
    return ""


def _is_a_level(text: str) -> bool:
    if text.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            return bool({"layers", "grid"} & json.loads(text).keys())
        return bool(re.search(r'"(layers|grid)"\s*:', text))
    if is_moving_ai(text) or is_micromouse(text) or re.search(r"<map\s|^[ \t]*grid\s*=", text, re.MULTILINE):
        return True
    symbols = "".join(text.upper().split())
    return bool({"S", "G"} & set(symbols)) and sum(map(symbols.count, "#.OSG12346789")) > 0.9 * len(symbols)
