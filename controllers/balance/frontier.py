"""The cells that Dijkstra's search has reached and not yet left, in a binary heap.

numba's `heapq` needs a list of tuples, and takes several times as long, both to compile and to run.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.physics.compiler.compiled import inlined
from bclone.traces.trace import Floats


class Frontier(NamedTuple):
    """Each has room for every cell."""

    #: Infinite for a cell that has not been reached.
    distances: Floats
    heap: NDArray[np.int64]
    #: Where each cell is in the heap.
    places: NDArray[np.int64]


@inlined
def lower(frontier: Frontier, size: int, cell: int, distance: float) -> int:
    """Give a cell a shorter distance. Returns the heap's new size."""
    is_new = frontier.distances[cell] == np.inf
    frontier.distances[cell], place = distance, size if is_new else frontier.places[cell]
    while place and _comes_first(frontier, cell, frontier.heap[(place - 1) >> 1]):
        _put(frontier, frontier.heap[(place - 1) >> 1], place)
        place = (place - 1) >> 1
    _put(frontier, cell, place)
    return size + int(is_new)


@inlined
def pop_nearest(frontier: Frontier, size: int) -> int:
    heap, place = frontier.heap, 0
    nearest, last = heap[0], heap[size - 1]
    while 2 * place + 2 < size:
        child = 2 * place + 1
        child += _comes_first(frontier, heap[child + 1], heap[child])
        if not _comes_first(frontier, heap[child], last):
            break
        _put(frontier, heap[child], place)
        place = child
    _put(frontier, last, place)
    return int(nearest)


@inlined
def _comes_first(frontier: Frontier, cell: int, other: int) -> bool:
    own, theirs = frontier.distances[cell], frontier.distances[other]
    return bool((own < theirs) | ((own == theirs) & (cell < other)))


@inlined
def _put(frontier: Frontier, cell: int, place: int) -> None:
    frontier.heap[place], frontier.places[cell] = cell, place
