"""The grid maps of the Moving AI Lab's path-finding benchmarks."""

import re
from typing import Any

import numpy as np
import scipy

from bclone.physics.balance.level import FLOOR, GOAL, START, WALL, check_size, rows_of
from bclone.traces.errors import InputError

_HEADER = re.compile(r"\s*type\s+\w+\s+height\s+(\d{1,9})\s+width\s+(\d{1,9})\s+map\s")
# In this format G is ground and S is swamp.
_PASSABLE, _BLOCKED = ".GS", "@OTW"


def is_moving_ai(text: str) -> bool:
    return bool(re.match(r"\s*type\s+\w+\s*\n", text))


def parse_moving_ai(text: str) -> dict[str, Any]:
    """A map has no start or goal, so the first and last cells of its largest open region serve."""
    header = _HEADER.match(text)
    if not header:
        raise InputError("a Moving AI map begins with the lines 'type', 'height', 'width' and 'map'.")
    height, width = int(header[1]), int(header[2])
    check_size(width, height)
    rows = text[header.end() :].split()
    if len(rows) != height or {len(row) for row in rows} != {width}:
        raise InputError(f"the header promises {height} rows of {width} cells, and the map differs.")
    if strays := set("".join(rows)) - set(_PASSABLE + _BLOCKED):
        raise InputError(f"the map holds {min(strays)!r}, which is none of {_PASSABLE + _BLOCKED}.")
    symbols = np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width)
    passable = np.isin(symbols, list(_PASSABLE.encode()))
    regions, _ = scipy.ndimage.label(passable)
    sizes = np.bincount(regions[passable], minlength=1)
    if sizes.max() < 2:
        raise InputError("the map has no two open cells side by side, so there is no way to a goal.")
    largest = np.flatnonzero(regions == sizes.argmax())
    grid = np.where(passable, FLOOR, WALL).astype(np.uint8)
    grid.flat[largest[0]], grid.flat[largest[-1]] = START, GOAL
    return {"grid": "\n".join(rows_of(grid)), "rim": True}
