"""How far apart two runs are."""

from collections.abc import Callable, Sequence

import numpy as np
import scipy

from bclone.traces.errors import look_up
from bclone.traces.trace import Floats, Trace

SAMPLE_SECONDS = 0.1
#: Shorter vectors count as the origin, which has no direction.
ORIGIN_RADIUS = 1e-12
#: Something has gone for good when it is this many idle radii away.
GONE_RADII = 20
_ROWS_FOR_JITTER = 20
_MAX_SECONDS = 200_000


def euclidean(a: Floats, b: Floats) -> Floats:
    """The distance between vectors along the last axis."""
    return np.asarray(np.linalg.norm(a - b, axis=-1))


def cosine(a: Floats, b: Floats) -> Floats:
    """1 − cos of the angle between vectors, from 0 to 2. The origin is 0 from itself and 1 from the rest."""
    length_a, length_b = np.linalg.norm(a, axis=-1), np.linalg.norm(b, axis=-1)
    directed_a, directed_b = length_a > ORIGIN_RADIUS, length_b > ORIGIN_RADIUS
    both = directed_a & directed_b
    cos = (a * b).sum(axis=-1) / np.where(both, length_a * length_b, 1.0)
    return np.where(both, np.clip(1 - cos, 0, 2), directed_a != directed_b)


DISTANCES: dict[str, Callable[[Floats, Floats], Floats]] = {"euclidean": euclidean, "cosine": cosine}


def idle_end(times: Floats, points: Floats, radius: float) -> float:
    """When `points`, shape (rows, axes), last leave `radius` around their start before they go for good.

    A sensor that jitters widens the radius.
    """
    gone = euclidean(points, points[0]) > GONE_RADII * radius
    if not gone.any():
        return float(times[0])
    before, origin = points[: gone.argmax() + 1], points[0]
    if len(before) > _ROWS_FOR_JITTER and (wider := 5 * jitter_of(before)) > radius:
        origin, radius = np.median(before[: len(before) // 2], axis=0), wider
    away = euclidean(before, origin)
    row = int(np.flatnonzero(away[:-1] <= radius).max(initial=0))
    return float(np.interp(radius, away[row : row + 2], times[row : row + 2]))


def jitter_of(points: Floats) -> float:
    """The standard deviation of white noise on a smooth path, from its fourth differences."""
    return float(1.48 * np.median(np.abs(np.diff(points, 4, axis=0))) / np.sqrt(70))


def sample(trace: Trace, columns: Sequence[str], start: float | None = None) -> Floats:
    """The columns every 0.1 s from time `start` on, shape (samples, columns). The last sample is the end."""
    if trace.seconds > _MAX_SECONDS:
        raise trace.error(f"the run lasts {trace.seconds:g} s. Is its time in seconds?")
    start = trace.t[0] if start is None else start
    times = start + SAMPLE_SECONDS * np.arange(int(np.ceil((trace.t[-1] - start) / SAMPLE_SECONDS - 1e-6)) + 1)
    return np.column_stack([np.interp(times, trace.t, trace[name]) for name in columns])


def mean_distance(a: Floats, b: Floats, distance: str = "euclidean") -> float:
    """The mean over two sampled runs. The shorter waits at its end, so that failing early earns nothing."""
    rows = np.arange(max(len(a), len(b)))
    between = look_up("distance", distance, DISTANCES)
    return float(between(a[np.minimum(rows, len(a) - 1)], b[np.minimum(rows, len(b) - 1)]).mean())


def mean_distances(first: Sequence[Floats], second: Sequence[Floats]) -> Floats:
    """The Euclidean `mean_distance` of every pair, shape (first, second)."""
    lengths = np.maximum.outer([len(run) for run in first], [len(run) for run in second])
    rows = np.arange(lengths.max())
    a, b = (np.stack([run.take(rows, axis=0, mode="clip") for run in runs], axis=1) for runs in (first, second))
    return np.asarray(sum(scipy.spatial.distance.cdist(a[row], b[row]) * (row < lengths) for row in rows) / lengths)
