"""Seeded mazes with one way between any two rooms."""

from bclone.board.design.rooms import Part, Rooms, all_rooms, doors_along, neighbours, random_pits, sides_of
from bclone.core.seeds import stream
from bclone.physics.balance.level import Level, check_size
from bclone.traces.errors import InputError

# A larger maze grows beyond the usual board, so that its passages do not shrink to nothing.
_SMALLEST_CELL = 0.1


def generate_maze(columns: int = 4, rows: int = 4, *, width: int = 2, holes: float = 0.0, seed: int = 0) -> Level:
    """A maze from a random depth-first walk. The goal is the room that is furthest from the start.

    Args:
        columns, rows: The number of rooms.
        width: Of the passages, in cells.
        holes: The share of the walls that are pits instead.
    """
    if min(columns, rows, width) < 1 or columns * rows < 2:
        raise InputError("a maze needs at least two rooms, and passages of at least one cell.")
    if not 0 <= holes <= 1:
        raise InputError(f"holes is a share from 0 to 1, not {holes:g}.")
    check_size(columns * (width + 1) + 1, rows * (width + 1) + 1)
    rng, rooms = stream(seed, "maze"), all_rooms(columns, rows)
    start = (1, 2 * rows - 1)
    way, depth = [start], {start: 0}
    doors: set[Part] = set()
    while way:
        if fresh := [room for room in neighbours(way[-1], columns, rows) if room not in depth]:
            way.append(fresh[rng.integers(len(fresh))])
            depth[way[-1]] = len(way)
            doors |= doors_along(way[-2:])
        else:
            way.pop()
    pits = random_pits(rooms, holes, rng) - set(sides_of(start))
    layout = Rooms(
        (width,) * columns, (width,) * rows, frozenset(doors), pits, start, max(depth, key=depth.__getitem__)
    )
    large = max(columns, rows) * (width + 1) + 1 > 2 / _SMALLEST_CELL
    return layout.level(f"generated-{seed}", _SMALLEST_CELL if large else None)
