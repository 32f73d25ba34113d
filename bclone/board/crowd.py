"""An audience that plays as one, so that the work depends on the number of runs and not on the number of players."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.clone import Batch, Clone
from bclone.core.play.doubt import interval_around, smoothed
from bclone.core.seeds import derive, stream
from bclone.games.balance.domain import Balance
from bclone.games.balance.trials import Trials, play_draws
from bclone.physics.balance.level import Level
from bclone.physics.compiler.vectors import Vector

# Planning a draw's route costs about as much as a run, so each draw that plays gets several.
_RUNS_A_DRAW = 4
_MOST_ASKED = 12


class Crowd:
    """The members' draws are pooled by model, so that they fill the vector lanes together."""

    def __init__(self, clones: Sequence[Clone]) -> None:
        self.clones = clones
        self._sizes = np.array([len(clone.draws) for clone in clones])
        self._firsts = self._sizes.cumsum() - self._sizes
        pooled = [
            batch._replace(places=batch.places + first)
            for clone, first in zip(clones, self._firsts, strict=True)
            for batch in clone.batches
        ]
        self._batches = []
        for agent in dict.fromkeys(batch.agent for batch in pooled):
            _, numbers, places = zip(*(batch for batch in pooled if batch.agent is agent), strict=True)
            self._batches.append(Batch(agent, np.concatenate(numbers), np.concatenate(places)))

    def play(self, level: Level, runs: int, seed: int, barred: Vector = 0j) -> Trials:
        """The members take turns, in an order that the seed sets. With few runs, a fair sample of them plays."""
        rng, count = stream(seed, "crowd"), len(self.clones)
        rounds, turns = np.divmod(np.arange(runs) % self._seats(runs), count)
        members = rng.permutation(count)[turns]
        draws = (rng.integers(self._sizes)[members] + rounds) % self._sizes[members]
        return play_draws(self._batches, self._firsts[members] + draws, level, seed, barred)

    def disagreement(self, results: NDArray[np.generic]) -> float:
        """The variance among the draws' true means of something that was counted in each run of `play`."""
        seats = self._seats(len(results))
        table = results[: len(results) // seats * seats].reshape(-1, seats).astype(float)
        if min(table.shape) < 2:
            return 0.0
        return max(float(table.mean(axis=0).var(ddof=1) - table.var(axis=0, ddof=1).mean() / len(table)), 0.0)

    def interval(self, level: Level, wins: NDArray[np.bool_]) -> tuple[float, float]:
        """90%, of the mean win rate. The clones share their models, so their errors do not average out."""
        rate = smoothed(float(wins.sum()), len(wins))
        doubt = np.mean([Balance.previewer.doubt(clone, level, rate) * clone.fitted for clone in self.sample])
        low, high = interval_around(rate, math.hypot(doubt, 0.5 / math.sqrt(len(wins))))
        return min(low, float(wins.mean())), max(high, float(wins.mean()))

    def doubts(self, levels: Sequence[Level], seed: int) -> list[str]:
        """Each doubt once, with the number of clones that it is about, and no name."""
        counts, all_of = Counter(each for clone in self.clones for each in set(clone.doubts)), len(self.clones)
        return [
            text if all_of == 1 else f"{count} of {all_of} clones: {text}" for text, count in sorted(counts.items())
        ]

    @property
    def sample(self) -> Sequence[Clone]:
        """A few members who stand for all, where each must be asked alone."""
        return self.clones[:: math.ceil(len(self.clones) / _MOST_ASKED)]

    def _seats(self, runs: int) -> int:
        """How many draws play. Once there is room for every member, all have as many."""
        seats, count = max(runs // _RUNS_A_DRAW, 1), len(self.clones)
        return seats if seats < count else seats // count * count
