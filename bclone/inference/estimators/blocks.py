"""A block bootstrap of recordings (Künsch 1989)."""

import math

import numpy as np
from numpy.typing import NDArray

from bclone.traces.trace import Floats

RESAMPLES = 200
# Six runs are too few to resample, so each is cut into stretches. From this many runs on, they stay whole.
_WHOLE_FROM_RUNS = 10
_BLOCKS = 48


class Blocks:
    """Groups an objective's parts into consecutive stretches of one run, and draws them with replacement."""

    def __init__(self, runs: NDArray[np.int64], rng: np.random.Generator) -> None:
        firsts = np.flatnonzero(np.diff(runs, prepend=-1))
        longest = len(runs) if len(firsts) >= _WHOLE_FROM_RUNS else max(len(runs) / _BLOCKS, 1)
        stretches = [
            stretch
            for parts in np.split(np.arange(len(runs)), firsts[1:])
            for stretch in np.array_split(parts, min(math.ceil(len(parts) / longest - 0.5) or 1, len(parts)))
        ]
        self._firsts, self.parts = [stretch[0] for stretch in stretches], len(runs)
        count = len(stretches)
        drawn = rng.multinomial(count, np.full(count, 1 / count), RESAMPLES)
        # A bootstrap of few blocks is too narrow. This widens it about as Student's t does.
        small_sample_factor = math.sqrt(count / max(count - 3, 1))
        #: How much more or less than once each resample counts each block, shape (resamples, blocks).
        self.weight_changes: Floats = (drawn - 1.0) * small_sample_factor

    def __len__(self) -> int:
        return len(self._firsts)

    def shares(self, parts: Floats) -> Floats:
        """From scores of shape (candidates, parts) to shape (candidates, blocks). Each row sums to the fitness."""
        return np.add.reduceat(parts, self._firsts, axis=-1) / self.parts

    def share_of_wins(self, shares: Floats, rival: Floats) -> Floats:
        """For each candidate, the share of resamples in which it scores no worse than the rival."""
        with np.errstate(invalid="ignore"):
            return ((shares - rival) @ (1 + self.weight_changes).T <= 1e-9 * abs(rival.sum())).mean(axis=-1)
