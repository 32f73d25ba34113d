"""TOML and JSON, with the cause named when a word processor or a broken copy has spoilt them."""

import json
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

import tomli_w

from bclone.traces.errors import InputError

_PLACE = re.compile(r"line (\d+),? column (\d+)")


def parse_toml(text: str, path: Path | None = None) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _refusal("TOML", text, str(error), "at end of document" in str(error), path) from None


def parse_json(text: str, path: Path | None = None) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        # A cut may fall inside a number, a word such as true, or a string.
        rest = text[error.pos :].strip() if isinstance(error, json.JSONDecodeError) else "?"
        cut_off = text.lstrip().startswith("{") and bool(re.fullmatch(r'[\w.+-]*|"[^"\n]*', rest))
        raise _refusal("JSON", text, str(error), cut_off and "Extra data" not in str(error), path) from None


def parse_either(text: str, path: Path | None = None) -> dict[str, Any]:
    return parse_json(text, path) if text.lstrip().startswith("{") else parse_toml(text, path)


def format_either(table: dict[str, Any], *, as_json: bool) -> str:
    return json.dumps(table, indent=1) + "\n" if as_json else tomli_w.dumps(table)


def _refusal(syntax: str, text: str, complaint: str, cut_off: bool, path: Path | None) -> InputError:
    if place := _PLACE.search(complaint):
        number, column = map(int, place.groups())
        odd = text.split("\n")[number - 1][column - 1 : column]
        if not odd.isascii() and unicodedata.category(odd)[0] in "ZPC":
            problem = (
                f"column {column} holds a {unicodedata.name(odd, 'hidden character').lower()} (U+{ord(odd):04X}), as "
                f"text from a web page or a word processor may. {syntax} needs plain spaces, quotes and minus signs."
            )
            return InputError(f"{problem} Type it again.", path, number)
    if cut_off:
        problem = f"the {syntax} ends too early: the file is cut off, or a closing quote or bracket is missing."
        return InputError(
            f"{problem} If it was copied or downloaded, get it again.", path, text.rstrip().count("\n") + 1
        )
    return InputError(f"this is not valid {syntax}: {complaint}.", path)
