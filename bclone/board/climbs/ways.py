"""The way of a climb, as rooms on a lattice. A room is x + iy, with y forward, and each step leads to a neighbour."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from bclone.physics.balance.ramps import heading_of

_STEPS = (1, 1j, -1, -1j)
#: The steps before the first ramp and after the last. A single ramp needs more, to leave room for hazards.
_END_STEPS, _END_STEPS_OF_ONE_RAMP = (1, 2), (3, 4)
#: A screen is about this much wider than high.
_ASPECT = 1.5
#: In rooms: how much larger than need be chance may make the level, and the price of each step.
_WHIM, _STEP_PRICE = 0.45, 0.3
_MOST_TRIES, _WAYS_COMPARED = 400, 3

_Path = tuple[complex, ...]


class Way(NamedTuple):
    rooms: _Path
    #: The places in `rooms` from which the next step is up a ramp.
    feet: tuple[int, ...]

    @property
    def flat(self) -> list[int]:
        """The places that may have hazards. Nobody should lose the ball at either end, or at the limit of a lean."""
        return [place for place in range(1, len(self.rooms) - 1) if not {place, place - 1}.intersection(self.feet)]


def ramp_step(direction: str) -> complex:
    heading = heading_of(direction)
    return complex(round(heading.real), round(heading.imag))


def random_way(direction: str, ramps: int, rng: np.random.Generator) -> Way:
    """It never meets itself, and it leads downhill between any two ramps, so that each lean must be released."""
    up, ends = ramp_step(direction), _END_STEPS_OF_ONE_RAMP if ramps == 1 else _END_STEPS
    between = [(*path, path[-1] + up) for path in _paths(up, (2, 3, 4) if "-" in direction else (3, 4, 5), True)]
    # The approach is laid backwards from the first foot, so the first ramp lies at a known place.
    approaches = [path[::-1] for length in ends for path in _walks(length) if up not in path]
    stages = [*[between] * (ramps - 1), _paths(up, ends, False)]
    found: list[Way] = []
    while len(found) < _WAYS_COMPARED:
        first = (*approaches[rng.integers(len(approaches))], 0j, up)
        if way := _extended(Way(first, (len(first) - 2,)), stages, up, rng, iter(range(_MOST_TRIES))):
            found.append(way)
    return min(found, key=lambda way: _size(way.rooms, up))


def _extended(
    way: Way, stages: list[list[_Path]], up: complex, rng: np.random.Generator, tries: Iterator[int]
) -> Way | None:
    """A depth-first search that tries compact ways first."""
    if not stages:
        return way
    taken, last = set(way.rooms), way.rooms[-1]
    options = [rooms for path in stages[0] if taken.isdisjoint(rooms := tuple(last + each for each in path))]
    options = [rooms for rooms in options if len(set(rooms)) == len(rooms)]
    corners = _corners(way.rooms)
    prices = [_size((*corners, *rooms), up) + _STEP_PRICE * len(rooms) for rooms in options]
    for index in np.argsort(prices - rng.gumbel(0, _WHIM, len(options))):
        if next(tries, None) is None:
            return None
        rooms = way.rooms + options[index]
        feet = (*way.feet, len(rooms) - 2) if len(stages) > 1 else way.feet
        if found := _extended(Way(rooms, feet), stages[1:], up, rng, tries):
            return found
    return None


def _corners(rooms: _Path) -> _Path:
    xs, ys = [room.real for room in rooms], [room.imag for room in rooms]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def _size(rooms: _Path, up: complex) -> float:
    """How much of a screen they need. Rooms lie half as far again apart where ramps run between them."""
    first, last = _corners(rooms)
    width = ((last - first).real + 1) * (1.5 if up.real else 1)
    height = ((last - first).imag + 1) * (1.5 if up.imag else 1)
    return max(width / _ASPECT, height) + 0.2 * (width + height)


def _paths(up: complex, lengths: tuple[int, ...], downhill: bool) -> list[_Path]:
    """From the top of a ramp. The first step turns, so that a wall catches a ball that is still driven uphill."""

    def rise(step: complex) -> float:
        return (step / up).real

    return [
        path
        for length in lengths
        for path in _walks(length)
        if rise(path[0]) <= 0 and (not downhill or min(map(rise, np.diff((0, *path)))) < 0)
    ]


@cache
def _walks(length: int) -> list[_Path]:
    """All that start from 0, which they leave out, and never meet themselves."""
    walks = (tuple(map(complex, accumulate(steps))) for steps in product(_STEPS, repeat=length))
    return [walk for walk in walks if len({0, *walk}) > length]
