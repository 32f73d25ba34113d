"""Which recordings are the same run."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from bclone.traces.trace import Floats, Trace, blind

# In shares of a column's range. A spreadsheet rounds a copy; two plays differ by far more.
_ROUNDING = 1e-3


def originals(traces: Sequence[Trace], tasks: Sequence[Hashable]) -> list[int]:
    """For each trace, the index of the first with its content and task. Other metadata and the start do not count."""
    runs, found = [blind(trace) for trace in traces], []
    # The means rule out nearly every pair at once, which matters for hundreds of runs of one length.
    alike: dict[Hashable, dict[int, Floats]] = defaultdict(dict)
    for index, run in enumerate(runs):
        table, means = table_of(run), alike[len(run), frozenset(run.columns), tasks[index]]
        mean, slack = table.mean(axis=0), rounding_of(table)
        near = (np.abs(np.reshape(list(means.values()), (-1, len(mean))) - mean) <= slack).all(axis=1)
        same = (
            other
            for other, close in zip(means, near, strict=True)
            if close and runs[other].events == run.events and (np.abs(table_of(runs[other]) - table) <= slack).all()
        )
        found.append(next(same, index))
        if found[-1] == index:
            means[index] = mean
    return found


def table_of(run: Trace) -> Floats:
    return np.column_stack([run.t - run.t[0], *(run[name] for name in sorted(run.columns))])


def rounding_of(table: Floats) -> Floats:
    """How far a copy may differ in each column."""
    return _ROUNDING * np.ptp(table, axis=0) + 1e-9
