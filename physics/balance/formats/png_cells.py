"""Where the cells of a picture lie."""

import math

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.formats.png_colours import PLAIN
from bclone.physics.balance.level import FLOOR, Grid

#: The rows and the columns of the pixels at the cells' centres.
Centres = tuple[NDArray[np.int64], NDArray[np.int64]]

_LARGEST_MARK, _LEAST_PIXELS, _MOST_DRAWN_CELLS = 9, 4, 128
# In cells from a centre. A round mark covers these, and a grid's lines do not.
_MIDDLE = np.linspace(-0.2, 0.2, 5)


def exact_centres(labels: Grid) -> Centres | None:
    """Of the largest squares that each have one colour, if the smallest mark is about one of them."""
    changes = (np.flatnonzero(np.diff(each, axis=0).any(axis=1)) + 1 for each in (labels, labels.T))
    side = math.gcd(*labels.shape, *np.concatenate(list(changes)).tolist())
    cells = labels[::side, ::side]
    marks = [np.count_nonzero(cells == label) for label in np.unique(cells).tolist() if label not in PLAIN]
    if min(marks, default=0) > _LARGEST_MARK:
        return None
    return np.arange(side // 2, labels.shape[0], side), np.arange(side // 2, labels.shape[1], side)


def drawn_centres(labels: Grid) -> Centres | None:
    """Of the coarsest grid whose cells each have one colour in the middle: for round marks, lines and resizing."""
    height, width = labels.shape
    for count in range(2, min(max(height, width) // _LEAST_PIXELS, _MOST_DRAWN_CELLS) + 1):
        side = max(height, width) / count
        if any(
            abs(length - round(length / side) * side) > max(2, side / 10) or length < side / 2
            for length in labels.shape
        ):
            continue
        rows, columns = ((np.arange(n := round(length / side)) + 0.5) * length / n for length in labels.shape)
        down, across = ((each[:, None] + _MIDDLE * side).astype(np.int64) for each in (rows, columns))
        samples = labels[down[:, None, :, None], across[None, :, None, :]]
        cells, centres = samples[:, :, 2, 2], (down[:, 2], across[:, 2])
        if (samples == cells[..., None, None]).all() and len(set(np.unique(cells).tolist()) - set(PLAIN)) >= 2:
            return None if _has_thin_walls(labels, cells, centres) else centres
    return None


def _has_thin_walls(labels: Grid, cells: Grid, centres: Centres) -> bool:
    """A grid's lines part all open cells from each other, and walls only some."""
    floor = next((label for label in (FLOOR, *PLAIN) if label in cells), FLOOR)
    solid, parted = np.isin(np.arange(256), PLAIN) & (np.arange(256) != floor), []
    for pixels, own, (rows, columns) in ((labels, cells, centres), (labels.T, cells.T, centres[::-1])):
        between = np.diff(np.cumsum(solid[pixels[rows]], axis=1)[:, columns], axis=1)
        parted += (between[~solid[own[:, 1:]] & ~solid[own[:, :-1]]] > 0).tolist()
    return any(parted) and not all(parted)
