"""Was the tilt logged late or early? Away from walls and ramps, the ball's acceleration shows when it really acted."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.board import DT, Board, board_of
from bclone.physics.balance.filters import leaky_sums
from bclone.physics.balance.level import WALL, Level
from bclone.physics.balance.placement import at_ramps
from bclone.physics.balance.recordings import BALL, TILT, level_of
from bclone.traces.trace import Floats, Trace

#: The offsets that are tried, in seconds. Positive is late.
_OFFSETS = np.arange(-80, 81) / 100
_NONE = len(_OFFSETS) // 2
# Engines differ by a step or so in when a tilt takes hold.
_LEAST_OFFSET = 0.04
# Over this long, a lean moves the ball much further than a sensor's noise does.
_HALF_WINDOW_SECONDS = 0.2
_LEAST_WINDOWS, _MOST_WINDOWS = 6, 1500
# Windows overlap, so only blocks of them count as separate evidence.
_BLOCK_SECONDS, _LEAST_BLOCKS, _STANDARD_ERRORS = 0.5, 4, 3.5
# A tilt that explains the ball at no offset has another fault, which a shift would only hide.
_LEAST_GAIN, _MOST_UNEXPLAINED = 0.4, 0.75
_CLEARANCE_RADII = 1.15
# A lean that never changes fits every offset alike, but for rounding.
_LEAST_CONTRAST = 1e-4
# A level's physics is plainly wrong if it misses this share of the acceleration, and so many times what another does.
_PLAIN_MISS, _PLAIN_RATIO = 0.1, 3.0


class _Evidence(NamedTuple):
    #: How far the ball is from the law, shape (offsets, blocks), in units of the run's least mean miss.
    misses: Floats
    #: At each offset, whether the tilt explains the ball.
    explains: NDArray[np.bool_]
    #: Whether the level's acceleration and drag are the ball's, if that is plain.
    obeys: bool | None


def tilt_offsets(runs: Mapping[int, Trace]) -> dict[int, float]:
    """How many seconds late the tilt is, for those of these prepared runs where that is clear."""
    evidence = {number: found for number, run in runs.items() if (found := _known_evidence(run))}
    groups, offsets = _agreeing(evidence) if evidence else [], dict[int, float]()
    for group in groups:
        misses = np.hstack([evidence[number].misses for number in group])
        best = _best(misses)
        explained = np.mean([evidence[number].explains[best] for number in group]) > 0.5
        if explained and 0 < best < len(_OFFSETS) - 1 and _clearly_better(misses, best, _NONE):
            # Where all agree, one logger made them, and also the runs that are too short to tell.
            offsets |= dict.fromkeys(runs if len(groups) == 1 else group, float(_OFFSETS[best]))
    return {
        number: offset
        for number, offset in offsets.items()
        if abs(offset) >= max(_LEAST_OFFSET, float(np.median(np.diff(runs[number].t))))
    }


def obeys_its_level(run: Trace) -> bool | None:
    """Whether a prepared run's ball has its level's acceleration and drag. None if the run cannot tell."""
    return found.obeys if (found := _known_evidence(run)) else None


def shifted(run: Trace, offset: float) -> Trace:
    """With the tilt moved `offset` seconds earlier. Past either end, the nearest tilt is held."""
    tilts = {name: np.interp(run.t + offset, run.t, run[name]) for name in TILT}
    return Trace(run.t, {**run.columns, **tilts}, meta=run.meta, source=run.source)


def _agreeing(evidence: Mapping[int, _Evidence]) -> list[list[int]]:
    """One group, unless some runs plainly have another offset, as from a second logger."""
    pooled = _best(np.hstack([each.misses for each in evidence.values()]))
    for side in (1, -1):
        apart = {
            number: each
            for number, each in evidence.items()
            if side * (_OFFSETS[own := _best(each.misses)] - _OFFSETS[pooled]) >= _LEAST_OFFSET
            and _clearly_better(each.misses, own, pooled)
        }
        if 0 < len(apart) < len(evidence):
            rest = {number: each for number, each in evidence.items() if number not in apart}
            return _agreeing(apart) + _agreeing(rest)
    return [list(evidence)]


def _best(misses: Floats) -> int:
    return int(misses.sum(axis=1).argmin())


def _clearly_better(misses: Floats, one: int, other: int) -> bool:
    gains = misses[other] - misses[one]
    return len(gains) >= _LEAST_BLOCKS and bool(gains.mean() > _STANDARD_ERRORS * gains.std(ddof=1) / len(gains) ** 0.5)


def _known_evidence(run: Trace) -> _Evidence | None:
    """A visit under way asks again after each run, about all the runs so far."""
    return _evidence_in(level_of(run), np.column_stack([run.t, run.stack(BALL), run.stack(TILT)]).tobytes())


@lru_cache(maxsize=128)
def _evidence_in(level: Level, rows: bytes) -> _Evidence | None:
    times, *columns = np.frombuffer(rows).reshape(-1, 5).T
    return _evidence(Trace(times, dict(zip((*BALL, *TILT), columns, strict=True))), level)


def _evidence(run: Trace, level: Level) -> _Evidence | None:
    board, rows = board_of(level), _free_windows(run, level)
    if rows.shape[1] < _LEAST_WINDOWS:
        return None
    times, places = run.t[rows], (run.stack(BALL) @ [1, 1j])[rows]
    weights = _acceleration_weights(times, board)
    steps, path = _path_without_walls(run, board)
    expected = np.array([(weights * np.interp(times + offset, steps, path)).sum(axis=0) for offset in _OFFSETS])
    measured, velocity = (weights * places).sum(axis=0), (places[2] - places[0]) / (times[2] - times[0])
    gains, misses = _regress(measured, expected, velocity)
    means = misses.mean(axis=1)
    if np.ptp(means) < _LEAST_CONTRAST * (means.min() + 0.01 * np.abs(measured).mean() + 1e-9):
        return None
    _, starts = np.unique((times[1] - run.t[0]) // _BLOCK_SECONDS, return_index=True)
    return _Evidence(
        np.add.reduceat(misses, starts, axis=1) / (means.min() + 0.01 * np.abs(measured).mean() + 1e-9),
        (gains > _LEAST_GAIN) & (means < _MOST_UNEXPLAINED * np.abs(measured).mean()),
        _obeys(measured, expected, misses[means.argmin()]),
    )


def _obeys(measured: NDArray[np.complex128], expected: NDArray[np.complex128], free: Floats) -> bool | None:
    """`free` are the misses of the best gain and drag. Noise makes both laws miss alike, and so proves nothing."""
    misses = np.abs(measured - expected)
    stated, least = np.median(misses[_best(misses)]), np.median(free)
    plain = _PLAIN_MISS * np.median(np.abs(measured))
    if stated > max(plain, _PLAIN_RATIO * least) and len(free) >= 2 * _LEAST_WINDOWS:
        return False
    return True if stated < plain / _PLAIN_RATIO else None


def _free_windows(run: Trace, level: Level) -> NDArray[np.intp]:
    """The first, middle and last row of each window in which the ball touches no wall or ramp, shape (3, windows)."""
    half = max(round(_HALF_WINDOW_SECONDS / float(np.median(np.diff(run.t)))), 1)
    middles = np.arange(half, len(run) - half)
    board, touching = board_of(level), at_ramps(run["x"] + 1j * run["y"], level)
    for reach in _CLEARANCE_RADII * board.radius * np.exp(2j * np.pi * np.arange(16) / 16):
        cells = np.array([board.top - run["y"] - reach.imag, run["x"] + reach.real - board.left]) / board.cell
        touching |= (
            board.cells.ravel()[np.ravel_multi_index(tuple(cells.astype(int)), board.cells.shape, "clip")] == WALL
        )
    touches = np.concatenate([[0], np.cumsum(touching)])
    middles = middles[touches[middles + half + 1] == touches[middles - half]]
    middles = middles[:: len(middles) // _MOST_WINDOWS + 1]
    return np.array([middles - half, middles, middles + half])


def _acceleration_weights(times: Floats, board: Board) -> Floats:
    """Weights on three positions at any spacing. They give 0 for a ball that only coasts."""
    damping, elapsed = -np.log(board.keep) / DT, times - times[1]
    coasted = -np.expm1(-damping * elapsed) / damping if damping > 1e-9 else elapsed
    before, after = -1 / coasted[0], 1 / coasted[2]
    return np.asarray(np.array([before, -before - after, after]) * 2 / (times[2] - times[0]))


def _path_without_walls(run: Trace, board: Board) -> tuple[Floats, NDArray[np.complex128]]:
    """Where the logged tilt would take a free ball, by the engines' own steps."""
    steps = np.arange(run.t[0] + _OFFSETS[0], run.t[-1] + _OFFSETS[-1] + 2 * DT, DT, dtype=np.float64)
    pull = np.interp(steps, run.t, board.pull * np.sin(run.stack(TILT) * board.max_tilt_radians) @ [1, 1j])
    return steps, leaky_sums(leaky_sums(pull, DT, board.keep), DT, 1)[:-2]


def _regress(
    measured: NDArray[np.complex128], expected: NDArray[np.complex128], velocity: NDArray[np.complex128]
) -> tuple[Floats, Floats]:
    """At each offset, the gain on the expected acceleration, and each window's miss.

    Gain and drag are left free, since a level with the wrong drag would look like an offset. The least absolute
    misses are sought, so that a bounce between two rows does little harm.
    """
    pairs = (expected, expected), (expected, velocity), (velocity, velocity), (expected, measured), (velocity, measured)
    products = np.stack(np.broadcast_arrays(*((a.conj() * b).real for a, b in pairs)), axis=1)
    misses, floor = np.ones(expected.shape), 0.02 * np.abs(measured).mean() + 1e-9
    for _ in range(6):
        sums = products @ (1 / (misses + floor))[..., None]
        gains, drags = (np.linalg.pinv(sums[:, [[0, 1], [1, 2]], 0], hermitian=True) @ sums[:, 3:]).swapaxes(0, 1)
        misses = np.abs(measured - gains * expected - drags * velocity)
    return gains[:, 0], misses
