"""Which axes, unit and origin put all of a game's runs on their maps?

Runs begin at the start, keep out of the walls, and end where their outcomes say. That leaves one turn of the axes and
a rough unit. A ball that touches walls comes equally near to all of them, which gives the exact unit.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from bclone.games.balance.telemetry.ground import CLEAR_CROWDING, Ground, crowding
from bclone.physics.balance.level import WALL
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.trace import Floats

CENTRE, AT_THE_START = "each map's centre", "each map's own, found from its start"
#: The usual origins, from the far left corner of a map.
_ORIGINS: dict[str, Callable[[complex], complex]] = {
    CENTRE: lambda corner: 0j,
    "each map's top left corner": lambda corner: corner,
    "each map's bottom left corner": lambda corner: corner.conjugate(),
    "the centre of each map's top left cell": lambda corner: corner + (0.5 - 0.5j),
    "the centre of each map's bottom left cell": lambda corner: corner.conjugate() + (0.5 + 0.5j),
}
_MOST_BLOCKED, _MOST_ASTRAY = 0.02, 0.26
_LEAST_TRAVEL_CELLS = 2
_STEEPNESS_WEIGHT, _ASTRAY_WEIGHT = 0.02, 0.6
_ROUGH_POINTS, _MOST_ROUGH_UNITS = 150, 400
# In cells of clearance: what a plainer mapping is forgiven, and how near a second must come to be as good.
_PLAINER, _AS_GOOD = 0.02, 0.03
# How much plainer it is if a usual origin puts the ball exactly on the start, or the unit is one of these.
_EXACT_START, _USUAL = 15, 4
_USUAL_UNITS = np.array([0.1, 0.25, 0.5, 1, 2, 4, 5, 8, 10, 16, 20, 24, 32, 40, 48, 50, 64, 100, 128])


class Turn(NamedTuple):
    """Whether the file's second axis points right, and the signs of those that point right and forward."""

    swapped: bool = False
    right: int = 1
    forward: int = 1

    def __call__(self, points: Any) -> Any:
        right, forward = (points.imag, points.real) if self.swapped else (points.real, points.imag)
        return self.right * right + 1j * self.forward * forward

    def after(self, axes: Sequence[tuple[float, str]]) -> str:
        """As an option, for points that were read along these signed axes."""
        pairs = zip((self.right, self.forward), axes[::-1] if self.swapped else axes, strict=True)
        return ",".join("-" * (sign * before < 0) + name for sign, (before, name) in pairs)


TURNS = [Turn(*each) for each in product((False, True), (1, -1), (1, -1))]


@dataclass(frozen=True)
class Mapping:
    turn: Turn = TURNS[0]
    #: The file's units in a cell, or with `in_metres` in one of each map's own metres.
    unit: float = 1.0
    in_metres: bool = True
    origin: str = CENTRE
    #: How many cells from the centre of the start the runs begin.
    shift: complex = 0j

    def cells(self, ground: Ground, points: Vectors, units: Floats | None = None) -> Vectors:
        """With `units`, a row for each of these in place of its own."""
        unit = (self.unit if units is None else units[:, None]) * (ground.level.cell if self.in_metres else 1)
        if self.origin == AT_THE_START:
            return np.asarray(self.turn(points - ground.first) / unit + ground.start + self.shift)
        return np.asarray(self.turn(points) / unit + _ORIGINS[self.origin](ground.corner))

    def off_the_start(self, ground: Ground) -> float:
        return float(abs(self.cells(ground, np.array(ground.first)) - ground.start))

    def fits(self, ground: Ground) -> bool:
        places = self.cells(ground, ground.points)
        return bool(
            ground.blocked(places) < _MOST_BLOCKED
            and ground.astray(self.cells(ground, ground.ends)) < _MOST_ASTRAY
            and np.abs(places - places[0]).max() > _LEAST_TRAVEL_CELLS
        )

    def gaps(self, ground: Ground) -> Floats:
        """The ball's distances from the walls, in cells."""
        return ground.distance(WALL, self.cells(ground, ground.points))


class Given(NamedTuple):
    """What the user's options have settled."""

    axes: bool
    origin: bool
    unit: bool
    #: Whether the maps have their sizes in metres.
    sizes: bool


def find_mappings(grounds: Sequence[Ground], given: Given) -> list[Mapping]:
    """The best one, and any others with another turn that are as good. They fit at least half of the maps."""
    if all(Mapping().fits(each) and Mapping().off_the_start(each) < 0.05 for each in grounds):
        return [Mapping()]
    several = len({each.level.cell for each in grounds}) > 1
    measures = (True,) if given.unit else (False, True) if several else (given.sizes,)
    origins = [CENTRE] if given.origin else [*_ORIGINS, AT_THE_START]
    families = product(TURNS[:1] if given.axes else TURNS, measures, origins)
    rough = [
        found
        for turn, in_metres, origin in families
        if (found := _rough(Mapping(turn, 1.0, in_metres, origin), grounds, given))
    ]
    least = min((misfit for misfit, _ in rough), default=0)
    best: dict[Turn, tuple[float, Mapping]] = {}
    for mapping in (mapping for misfit, mapping in rough if misfit < least + 0.1):
        for oddness, exact in [(0, mapping)] if given.unit else _refined(mapping, grounds):
            merit = _merit(exact, grounds) - _PLAINER * oddness
            fitting = np.mean([exact.fits(each) for each in grounds]) >= 0.5
            if fitting and merit > best.get(exact.turn, (-np.inf,))[0]:
                best[exact.turn] = merit, exact
    if not best and all(map(_lies_as_read, grounds)):
        return [Mapping()]
    ranked = sorted(best.values(), key=lambda each: -each[0])
    return [mapping for merit, mapping in ranked if merit > ranked[0][0] - _AS_GOOD]


def _lies_as_read(ground: Ground) -> bool:
    """Runs that never get far prove no mapping, but need none."""
    blocked = ground.blocked(Mapping().cells(ground, ground.points))
    return bool(blocked < _MOST_BLOCKED and Mapping().off_the_start(ground) < 0.5)


def _rough(mapping: Mapping, grounds: Sequence[Ground], given: Given) -> tuple[float, Mapping] | None:
    """The family's best unit, with its misfit."""
    reach = np.median([np.abs(mapping.cells(each, each.points) - _begun(mapping, each)).max() for each in grounds])
    side = max(max(each.level.grid.shape) for each in grounds)
    if not reach > 0:
        return None
    count = min(12 * side, _MOST_ROUGH_UNITS)
    units = np.ones(1) if given.unit else reach / np.geomspace(_LEAST_TRAVEL_CELLS, 1.5 * side, count)
    if mapping.origin != AT_THE_START and not given.origin:
        off = [abs(mapping.cells(each, np.array([each.first]), units)[:, 0] - each.start) for each in grounds]
        if not len(units := units[np.median(off, axis=0) < 0.75]):
            return None
    misfits = np.mean(
        [
            each.blocked(mapping.cells(each, each.points[:: 1 + len(each.points) // _ROUGH_POINTS], units))
            + each.astray(mapping.cells(each, each.ends, units))
            for each in grounds
        ],
        axis=0,
    )
    ties = units[misfits <= misfits.min() + 1e-9]
    return float(misfits.min()), replace(mapping, unit=float(ties[len(ties) // 2]))


def _begun(mapping: Mapping, ground: Ground) -> complex:
    return complex(mapping.cells(ground, np.array(ground.first)))


def _refined(mapping: Mapping, grounds: Sequence[Ground]) -> Iterator[tuple[float, Mapping]]:
    """Exact mappings near a rough one, each with how odd it is. Games favour round numbers and centred starts."""
    own_origins = mapping.origin == AT_THE_START
    if not own_origins:
        zero = [_ORIGINS[mapping.origin](each.corner) for each in grounds]
        logged = [abs(_begun(mapping, each) - at) for each, at in zip(grounds, zero, strict=True)]
        if (wanted := sum(abs(each.start - at) for each, at in zip(grounds, zero, strict=True))) and sum(logged):
            by_starts = replace(mapping, unit=mapping.unit * sum(logged) / wanted)
            for digits, each in enumerate(_rounded(by_starts)):
                if max(map(each.off_the_start, grounds)) < 0.02:
                    yield digits - _EXACT_START, each
    tight = _tightest(mapping, grounds)
    yield from ((own_origins + digits, each) for digits, each in enumerate(_rounded(tight)))
    usual = _USUAL_UNITS[np.abs(np.log(_USUAL_UNITS / tight.unit)) < 0.1]
    yield from ((own_origins - _USUAL, replace(tight, unit=float(unit))) for unit in usual)
    if own_origins:
        for step in (0.2, 0.1, 0.05, 0.02):
            shifts = [tight.shift + step * complex(*each) for each in product((0, -1, 1), repeat=2)]
            tight = max((replace(tight, shift=shift) for shift in shifts), key=lambda each: _merit(each, grounds))
            tight = _tightest(tight, grounds, [step / 20])
        # A path that touches few walls can be moved clear of them all, which proves nothing.
        if crowding([tight.gaps(each) for each in grounds])[1] > 2 * CLEAR_CROWDING:
            yield from ((5 + digits, each) for digits, each in enumerate(_rounded(tight)))


def _rounded(mapping: Mapping) -> list[Mapping]:
    return [replace(mapping, unit=float(f"{mapping.unit:.{digits}g}")) for digits in (2, 3, 6)]


def _tightest(mapping: Mapping, grounds: Sequence[Ground], steps: Sequence[float] = (0.015, 0.004, 0.001)) -> Mapping:
    for step in steps:
        trials = [replace(mapping, unit=mapping.unit * (1 + step * count)) for count in (0, -1, 1, -2, 2, -3, 3)]
        mapping = max(trials, key=lambda each: _merit(each, grounds))
    return mapping


def _merit(mapping: Mapping, grounds: Sequence[Ground]) -> float:
    """In cells. A path that is too small keeps off the walls too, but its nearest places are not equally near."""
    gaps = [mapping.gaps(each) for each in grounds]
    least, few = np.clip([np.quantile(each, (0.002, 0.015)) for each in gaps], -0.5, 0.5).T
    # Where the ball seldom touches a wall, it is the ends of its runs that keep the path from shrinking.
    astray = np.array([each.astray(mapping.cells(each, each.ends), near=0) for each in grounds])
    return float(np.mean(least - (few - least) / 2 - _ASTRAY_WEIGHT * astray)) + _STEEPNESS_WEIGHT * crowding(gaps)[1]
