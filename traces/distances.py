"""How far apart two runs are."""

from collections.abc import Callable, Sequence

import numpy as np

from bclone.traces.errors import look_up
from bclone.traces.trace import Floats, Trace

SAMPLE_SECONDS = 0.1
#: Shorter vectors count as the origin, which has no direction.
ORIGIN_RADIUS = 1e-12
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


def last_idle_row(points: Floats, radius: float) -> int:
    """The last row before `points`, shape (rows, axes), first stray `radius` from their start."""
    moved = euclidean(points, points[0]) > radius
    return int(moved.argmax()) - 1 if moved.any() else 0


def sample(trace: Trace, columns: Sequence[str], first_row: int = 0) -> Floats:
    """The columns every 0.1 s from `first_row` on, shape (samples, columns). The last sample is the end."""
    if trace.seconds > _MAX_SECONDS:
        raise trace.error(f"the run lasts {trace.seconds:g} s. Is its time in seconds?")
    intervals = int(np.ceil((trace.t[-1] - trace.t[first_row]) / SAMPLE_SECONDS - 1e-6))
    times = trace.t[first_row] + SAMPLE_SECONDS * np.arange(intervals + 1)
    return np.column_stack([np.interp(times, trace.t, trace[name]) for name in columns])


def mean_distance(a: Floats, b: Floats, distance: str = "euclidean") -> float:
    """The mean over two sampled runs. The shorter waits at its end, so that failing early earns nothing."""
    rows = np.arange(max(len(a), len(b)))
    between = look_up("distance", distance, DISTANCES)
    return float(between(a[np.minimum(rows, len(a) - 1)], b[np.minimum(rows, len(b) - 1)]).mean())
