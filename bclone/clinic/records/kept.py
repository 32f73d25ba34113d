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
    """The file may be deleted, damaged or unwritable at any time. A result with `problems` is never kept."""
    state = hashlib.sha256(repr((_release(), sorted(_versions(str(file.parent))))).encode()).hexdigest()
    with suppress(OSError, ValueError, LookupError, TypeError):
        return dict(json.loads(file.read_bytes())[state])
    result = work_out()
    if not result["problems"]:
        # Not `write_whole`, which would bring back a folder that has just been deleted.
        with suppress(OSError):
            file.write_text(json.dumps({state: result}), encoding="utf-8")
    return result


@cache
def _release() -> str:
    return version("bclone")


def _versions(folder: str) -> Iterator[tuple[str, int, int, int]]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                yield from _versions(entry.path)
            elif not entry.name.startswith("."):
                status = entry.stat()
                yield entry.path, status.st_mtime_ns, status.st_ctime_ns, status.st_size
