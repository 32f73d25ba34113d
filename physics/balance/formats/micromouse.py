"""Micromouse mazes as text: posts `o` or `+`, walls `---` and `|`, and `S` and `G` inside cells."""

import re
from typing import Any

import numpy as np

from bclone.physics.balance.distances import steps_from
from bclone.physics.balance.level import FLOOR, GOAL, START, WALL, check_size, rows_of
from bclone.traces.errors import InputError

# A cell of the maze becomes two by two of ours, which have the size of those in the built-in levels.
_STRIDE, _CELL_METRES = 3, 0.125
_POSTS, _CELLS = re.compile(r"(?:[o+.](?:---|   ))+[o+.]"), re.compile(r"(?:[| ][ SG]{3})+[| ]")


def is_micromouse(text: str) -> bool:
    return bool(re.match(r"\s*[o+.]---[o+.]", text))


def parse_micromouse(text: str) -> dict[str, Any]:
    """Without marks, the start is at the bottom left as in a contest, and the goal is the furthest cell."""
    numbered = [(number, line.rstrip()) for number, line in enumerate(text.splitlines(), 1)]
    while not numbered[0][1]:
        numbered.pop(0)
    while not numbered[-1][1]:
        numbered.pop()
    length = len(numbered[0][1])
    across, down = length // 4, len(numbered) // 2
    check_size(_STRIDE * across + 1, _STRIDE * down + 1)
    lines = [line.ljust(length) for _, line in numbered]
    for index, line in enumerate(lines):
        if len(line) != length or not (_CELLS if index % 2 else _POSTS).fullmatch(line):
            example = "'|   | S |'" if index % 2 else "'o---o   o'"
            raise InputError(
                f"this line of the maze should be like {example}, and {length} long.", line=numbered[index][0]
            )
    if len(lines) % 2 == 0 or down == 0:
        raise InputError("the maze is cut off: it must end with a line of posts.", line=numbered[-1][0])
    symbols = np.array([list(line) for line in lines])
    walls = (symbols != " ")[:, ::2] & ~np.isin(symbols[:, ::2], ("S", "G"))
    # A post that no wall touches would be a stray cell.
    beside = np.pad(walls, 1)
    walls[::2, ::2] = (beside[:-2, 1:-1] | beside[2:, 1:-1] | beside[1:-1, :-2] | beside[1:-1, 2:])[::2, ::2]
    rows, columns = (np.tile((1, _STRIDE - 1), count + 1)[:-1] for count in (down, across))
    grid = np.where(walls, WALL, FLOOR).astype(np.uint8).repeat(rows, axis=0).repeat(columns, axis=1)
    starts, goals = (np.argwhere(symbols == mark) // (2, 4) * _STRIDE + 1 for mark in "SG")
    for row, column in starts if len(starts) else [(_STRIDE * down - 2, 1)]:
        grid[row + 1, column] = START
    if not len(goals):
        steps = steps_from(START, grid)[1::_STRIDE, 1::_STRIDE]
        goals = (
            np.array([np.unravel_index(np.where(np.isfinite(steps), steps, -1).argmax(), steps.shape)]) * _STRIDE + 1
        )
    for row, column in goals:
        grid[row : row + 2, column : column + 2] = GOAL
    return {"grid": "\n".join(rows_of(grid)), "physics": {"cell": _CELL_METRES}}
