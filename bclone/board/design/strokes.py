"""Single strokes that could make a level easier or harder, aimed by where its runs go and where they are lost."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bclone.board.design.bypasses import keeps_ramps
from bclone.board.design.variations import flaws_of
from bclone.games.balance.losses import losses_of, nearest_cell, troubles_of
from bclone.games.balance.trials import Trials
from bclone.physics.balance.board import TIMED_OUT
from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import FLOOR, HOLE, WALL, Level, rows_of
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

#: Rows and columns.
_LINES = tuple(size for length in (2, 3, 4, 6) for size in ((1, length), (length, 1)))
_BLOCKS, _CELL = ((2, 2), (2, 3), (3, 2)), ((1, 1),)
_PLACES, _SPOTS_A_SIZE, _MOST_TRIED_A_SIZE = 3, 2, 12
_WORDS = {
    (HOLE, WALL): "Wall up the hole",
    (HOLE, FLOOR): "Fill in the hole",
    (WALL, FLOOR): "Remove the wall",
    (WALL, HOLE): "Turn the wall into a hole",
    (FLOOR, HOLE): "Dig a hole",
    (FLOOR, WALL): "Build a wall",
}


class Stroke(NamedTuple):
    sentence: str
    #: Column, row and new symbol.
    cells: tuple[tuple[int, int, str], ...]
    level: Level


def easing_strokes(level: Level, trials: Trials) -> list[Stroke]:
    losses, found = losses_of(level, trials.outcomes, trials.ends), list(_more_time(level, trials))
    for trouble in troubles_of(level, losses, _PLACES):
        lost, (rows, columns) = np.zeros(level.grid.shape), level.grid.shape
        for loss in losses:
            lost[nearest_cell(level, loss.column, loss.row)[::-1]] += loss.share * (loss[:2] in trouble.cells)
        nearby = scipy.ndimage.gaussian_filter(lost, 1.0, mode="constant", radius=2)
        aimed = lost + 0.1 * nearby
        if trouble.how == "timeout":
            found += _strokes(level, WALL, FLOOR, (*_CELL, *_LINES[:4]), nearby, 1)
        elif any(not (0 <= column < columns and 0 <= row < rows) for column, row in trouble.cells):
            found += _strokes(level, FLOOR, WALL, _LINES, lost, 1)
        found += _strokes(level, HOLE, WALL, (*_CELL, *_LINES, *_BLOCKS), aimed, 1)
        found += _strokes(level, HOLE, FLOOR, (*_CELL, *_LINES[:4], *_BLOCKS), aimed, 1)
    return list(dict.fromkeys(found))


def hardening_strokes(level: Level, trials: Trials) -> list[Stroke]:
    rows, columns = level.grid.shape
    visited = trials.heat.reshape(rows, -1, columns, trials.heat.shape[1] // columns).sum(axis=(1, 3))
    # Every run lingers at the start, which says nothing about danger.
    visited = visited.clip(max=np.percentile(visited[visited > 0], 90))
    brushed = scipy.ndimage.gaussian_filter(visited, 0.7, mode="constant")
    return [
        *_strokes(level, WALL, HOLE, _LINES, brushed, _SPOTS_A_SIZE + 2),
        *_strokes(level, FLOOR, HOLE, (*_LINES[:4], *_BLOCKS), brushed, _SPOTS_A_SIZE),
    ]


def _more_time(level: Level, trials: Trials) -> Iterator[Stroke]:
    if (trials.outcomes == TIMED_OUT).any():
        longer = {float(np.ceil(level.time_limit * factor)) for factor in (1.1, 1.25, 1.5, 2)} | {ample_time(level)}
        for limit in sorted(each for each in longer if level.time_limit < each <= 2 * ample_time(level)):
            yield Stroke(f"Raise the time limit to {limit:g} s.", (), replace(level, time_limit=limit))


def _strokes(
    level: Level, old: int, new: int, sizes: Iterable[tuple[int, int]], aim: Floats, each: int
) -> list[Stroke]:
    """For each size, the rectangles of `old` cells that cover most of `aim`."""
    usable = (level.grid == old) & ~level.locked_grid
    return [stroke for size in sizes for stroke in islice(_of_one_size(level, usable, new, size, aim), each)]


def _of_one_size(
    level: Level, usable: NDArray[np.bool_], new: int, size: tuple[int, int], aim: Floats
) -> Iterator[Stroke]:
    if size[0] > usable.shape[0] or size[1] > usable.shape[1]:
        return
    cover = sliding_window_view(np.where(usable, aim, -np.inf), size).sum(axis=(2, 3))
    flaws = flaws_of(level.grid)
    for _ in range(_MOST_TRIED_A_SIZE):
        row, column = (int(each) for each in np.unravel_index(cover.argmax(), cover.shape))
        if cover[row, column] <= 0:
            return
        cover[row, column], grid = 0, level.grid.copy()
        grid[row : row + size[0], column : column + size[1]] = new
        # A lone cell may be the smallest edit, but dead floor, a slit or a hole beside the start is never a good one.
        if (flaws_of(grid) > flaws)[2:].any() or not keeps_ramps(level, grid):
            continue
        with suppress(InputError):
            edited = replace(level, rows=rows_of(grid))
            cells = tuple((int(x), int(y), chr(new)) for y, x in np.argwhere(grid != level.grid))
            place = f"{_span('column', column, size[1])}, {_span('row', row, size[0])}"
            yield Stroke(f"{_WORDS[level.grid[row, column], new]} at {place}.", cells, edited)
            cover[max(row - size[0] + 1, 0) : row + size[0], max(column - size[1] + 1, 0) : column + size[1]] = 0


def _span(unit: str, first: int, count: int) -> str:
    return f"{unit} {first}" if count == 1 else f"{unit}s {first} to {first + count - 1}"
