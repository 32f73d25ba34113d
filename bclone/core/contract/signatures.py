"""Summary statistics of any time series: its sizes, its course, and how each column follows the past of the others."""

from collections.abc import Sequence

import numpy as np

from bclone.traces.trace import Floats

_MOST_COLUMNS, _MOST_CROSSED = 8, 4
_SLICES = 6
#: In rows. A delay shows as a peak in the correlation of changes, so those lags lie closer.
_LAGS, _LAGS_OF_CHANGES = (0, 1, 2, 4, 8, 16, 32, 64), (0, 1, 2, 3, 4, 6, 8, 11, 16, 23, 32)
#: Just noticeable differences: of a logarithm, of a mean in standard deviations, and of Fisher's z of a correlation.
_RATIO, _SHIFT, _CORRELATION = 0.1, 0.25, 0.15
_TINY = 1e-6


class Signature:
    """Measures runs on the scale of some recordings, each of shape (rows, columns) at one even rate."""

    def __init__(self, recordings: Sequence[Floats]) -> None:
        rows = np.vstack(recordings)[:, :_MOST_COLUMNS]
        self._mean, self._size = rows.mean(axis=0), np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 1)
        longest = np.median([len(each) for each in recordings]) / 3
        self._lags = [[lag for lag in lags if lag <= longest] for lags in (_LAGS, _LAGS_OF_CHANGES)]

    def of(self, run: Floats) -> Floats:
        """In just noticeable differences."""
        values = ((run[:, :_MOST_COLUMNS] - self._mean) / self._size).clip(-1e30, 1e30)
        changes = np.diff(values, axis=0, prepend=values[:1])
        firsts = np.arange(_SLICES) * len(values) // _SLICES
        course = np.add.reduceat(values, firsts) / np.maximum(np.diff(firsts, append=len(values)), 1)[:, None]
        parts = values - values.mean(axis=0), changes, np.diff(changes, axis=0, prepend=0)
        sizes = [*(np.sqrt((each**2).mean(axis=0)) for each in parts), *(np.abs(each).mean(axis=0) for each in parts)]
        return np.concatenate(
            [
                np.log(np.append(sizes, len(values)) + _TINY) / _RATIO,
                np.arcsinh(course).ravel() / _SHIFT,
                *map(_correlations, parts, self._lags),
            ]
        )


def _correlations(values: Floats, lags: Sequence[int]) -> Floats:
    crossed = values[:, :_MOST_CROSSED]
    unit = crossed / (np.sqrt((crossed**2).sum(axis=0)) + _TINY)
    found = np.array([unit[lag:].T @ unit[: max(len(unit) - lag, 0)] for lag in lags])
    return np.arctanh(0.995 * found).ravel() / _CORRELATION
