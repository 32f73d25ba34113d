"""A result that is kept in the folder that it was worked out from, until any other file there changes."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any


def kept_in(file: Path, work_out: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Gives the result from the file if this very code wrote exactly that, and otherwise works it out again.

    The file may be deleted, damaged or unwritable at any time. A result with `problems` is never kept.
    """
    state = repr((_code_version(), sorted(_versions(str(file.parent)))))
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = json.loads(file.read_bytes())
        if kept["seal"] == _seal(state, kept["result"]):
            return dict(kept["result"])
    result = work_out()
    if not result["problems"]:
        # Not `write_whole`, which would bring back a folder that has just been deleted.
        with suppress(OSError):
            file.write_text(json.dumps({"seal": _seal(state, result), "result": result}), encoding="utf-8")
    return result


def _seal(state: str, result: object) -> str:
    return hashlib.sha256(json.dumps([state, result]).encode()).hexdigest()


@cache
def _code_version() -> tuple[str, str]:
    """The release, and a hash of the clinic's source, which may change between releases."""
    source = b"".join(file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py")))
    return version("bclone"), hashlib.sha256(source).hexdigest()


def _versions(folder: str) -> Iterator[tuple[str, int, int, int]]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                yield from _versions(entry.path)
            elif not entry.name.startswith("."):
                status = entry.stat()
                yield entry.path, status.st_mtime_ns, status.st_ctime_ns, status.st_size
