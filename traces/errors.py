"""The one error that means "the input is wrong", as opposed to "bclone is wrong"."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Bad input. The message names the file and line where known, the cause and the fix."""

    def __init__(self, problem: str, file: Path | str | None = None, line: int | None = None) -> None:
        self.problem, self.file, self.line = problem, file, line
        place = [str(file)] if file else []
        if line is not None:
            place.append(f"line {line}")
        super().__init__(f"{', '.join(place)}: {problem}" if place else problem)


class NotFiniteError(InputError):
    """A run has a value that is NaN, infinite or absurdly large."""


class InputWarning(UserWarning):
    """Input that could be used, though something in it was left out, assumed or looks wrong."""


def unknown(kind: str, name: str, known: Iterable[str], file: Path | str | None = None) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = list(known)
    nearest = get_close_matches(name.lower(), names, n=1)
    hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
    choices = f"Choose from: {', '.join(names)}." if names else "There are none."
    return InputError(f"unknown {kind} '{name[:80]}'. {hint}{choices}", file)


def look_up(kind: str, name: str, table: Mapping[str, T]) -> T:
    if name not in table:
        raise unknown(kind, name, table)
    return table[name]


def optional_module(name: str, extra: str) -> Any:
    """A library that only some users need."""
    try:
        return import_module(name)
    except ImportError:
        raise missing_library(name.partition(".")[0], extra) from None


def missing_library(name: str, extra: str, file: Path | None = None) -> InputError:
    # After start.py, a plain `pip` belongs to another Python.
    own = Path(shutil.which("pip") or "/").is_relative_to(sys.prefix)
    pip = "pip" if own else f"{sys.executable} -m pip"
    return InputError(f'this needs {name}. In bclone\'s folder, run: {pip} install ".[{extra}]"', file)


def check_version(kind: str, found: object, supported: int, file: Path | str | None) -> None:
    """Refuse a version that this release cannot know."""
    text = str(found).strip().removesuffix(".0")
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) >= 1):
        raise InputError(f"the {kind} must be a whole number from 1, not '{text[:40]}'.", file)
    if int(text) > supported:
        raise InputError(f"{kind} {text} is newer than this bclone reads (up to {supported}). Upgrade bclone.", file)
