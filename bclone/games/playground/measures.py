"""What a run comes to: behaviour, reward and individuality."""

import math
import warnings
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import scipy

from bclone.games.playground.recess import Recess
from bclone.physics.playground.plans import FIRST_INSULT, FIRST_REPLY, PATHS, WAIT_PATH
from bclone.physics.playground.yard import BEGIN, END
from bclone.traces.trace import Floats

INTERVAL = 240


def _per_interval(recess: Recess, rows: Any, kinds: int = 1, kind: Any = 0, values: Any = None) -> Floats:
    shape = len(recess.cast.children), max(math.ceil(recess.tick / INTERVAL), 1), kinds
    places = np.ravel_multi_index((rows["child"], rows["tick"] // INTERVAL, kind), shape, mode="clip")
    return np.bincount(places, values, math.prod(shape)).reshape(shape).astype(float)


def _begun(recess: Recess) -> Any:
    # A mask would copy the rows field by field.
    return recess.log.compress(recess.log["what"] == BEGIN)


def path_counts(recess: Recess) -> Floats:
    """Shape (children, intervals, paths), with the two replies last."""
    rows = _begun(recess)
    return _per_interval(recess, rows, len(PATHS), rows["path"])


def activity_counts(recess: Recess) -> Floats:
    """Shape (children, intervals, 3): move, insult and wait."""
    return _by_activity(path_counts(recess))


def _by_activity(counts: Floats) -> Floats:
    return np.add.reduceat(counts[..., :FIRST_REPLY], [0, FIRST_INSULT, WAIT_PATH], axis=2)


def shares(counts: Floats) -> Floats:
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)


def summary(recess: Recess) -> Floats:
    """The free-running vectors. Who gets which personality is chance, so the children are sorted by behaviour."""
    rows = _begun(recess)
    counts = _per_interval(recess, rows, len(PATHS), rows["path"])
    overall = shares(_by_activity(counts).sum(axis=1))
    taken = np.maximum(counts.sum(axis=2, keepdims=True), 1)
    circles = [_per_interval(recess, rows, values=rows[group]) / taken for group in ("friends", "enemies")]
    order = sorted(recess.focus or range(len(counts)), key=lambda child: overall[child, 1] - overall[child, 2])
    return np.hstack(list(np.concatenate([counts, *circles], axis=2)[order]))


def rewards(recess: Recess) -> Floats:
    """The mean in each interval, shape (children, intervals)."""
    assert recess.players
    ended = recess.log["what"] == END
    rows = recess.log[ended]
    totals = _per_interval(recess, rows, values=recess.players.rewards[: len(ended)][ended])
    return (totals / np.maximum(_per_interval(recess, rows), 1))[..., 0]


class Contrasts(NamedTuple):
    """For each pair of children, on moving and on insulting. Waiting follows from those."""

    pairs: list[tuple[int, int]]
    #: Shape (pairs, 2, intervals).
    gaps: Floats
    #: Of paired t-tests across the intervals, shape (pairs, 2).
    p_values: Floats


def contrasts(recess: Recess) -> Contrasts:
    behaviour = shares(activity_counts(recess))[..., :2]
    pairs = list(combinations(range(len(behaviour)), 2))
    gaps = np.array([(behaviour[a] - behaviour[b]).T for a, b in pairs])
    with warnings.catch_warnings(action="ignore"):  # Two children may never differ.
        return Contrasts(pairs, gaps, np.nan_to_num(scipy.stats.ttest_1samp(gaps, 0, axis=-1).pvalue, nan=1.0))
