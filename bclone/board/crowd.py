"""An audience that plays as one, so that the work depends on the number of runs and not on the number of players."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.clone import Batch, Clone
from bclone.core.play.doubt import interval_around, smoothed
from bclone.core.play.previewer import Outlook, median_length
from bclone.core.play.win_rates import draws_for
from bclone.core.seeds import derive, stream
from bclone.games.balance.domain import Balance
from bclone.games.balance.preview import Preview
from bclone.games.balance.trials import Trials, play_draws
from bclone.physics.balance.level import Level
from bclone.physics.compiler.vectors import Vector

# Planning a draw's route costs about as much as a run, so each draw that plays gets several.
_RUNS_A_DRAW = 4
#: Up to this many members are judged one by one. More get too few runs each for that.
MOST_APART = 24
_MOST_ASKED, _MOST_DOUBTS = 5, 5


class Crowd:
    """The members' draws are pooled by model, so that they fill the vector lanes together."""

    def __init__(self, clones: Sequence[Clone]) -> None:
        self.clones = clones
        #: They stand for all, where each must be asked alone.
        self._sample = clones[:: math.ceil(len(clones) / _MOST_ASKED)]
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

    def play_each(self, level: Level, runs: int, seed: int, barred: Vector = 0j) -> list[Trials]:
        """Each member's own `runs`, in the order of `run_trials`. All have an equal share of one heat map."""
        count = len(self.clones)
        firsts, draws = np.array(
            [(clone.first_turn(seed ^ n), draws_for(clone, runs)) for n, clone in enumerate(self.clones)]
        ).T
        players = self._firsts + (firsts + np.arange(runs)[:, None] % draws) % self._sizes
        outcomes, seconds, ends, lean, heat = play_draws(self._batches, players.ravel(), level, seed, barred)
        heat /= count
        return [
            Trials(outcomes[n::count], seconds[n::count], ends[n::count], lean[n::count], heat) for n in range(count)
        ]

    def disagreement(self, results: NDArray[np.generic]) -> float:
        """The variance among the draws' true means of something that was counted in each run of `play`."""
        seats = self._seats(len(results))
        table = results[: len(results) // seats * seats].reshape(-1, seats).astype(float)
        if min(table.shape) < 2:
            return 0.0
        return max(float(table.mean(axis=0).var(ddof=1) - table.var(axis=0, ddof=1).mean() / len(table)), 0.0)

    def doubt(self, level: Level, rate: float) -> float:
        """As a previewer's. The clones share their models, so their errors do not average out."""
        return float(np.mean([Balance.previewer.doubt(clone, level, rate) * clone.fitted for clone in self._sample]))

    def interval(self, level: Level, wins: NDArray[np.bool_]) -> tuple[float, float]:
        """90%, of the mean win rate in runs of `play`. It is the mean of the members' intervals, as in a preview."""
        rate, runs = float(wins.mean()), len(wins)
        members = np.arange(runs) % self._seats(runs) % len(self.clones)
        rates = list(map(smoothed, np.bincount(members, wins), np.bincount(members)))
        spread = math.hypot(self.doubt(level, smoothed(rate * runs, runs)), 0.5 / math.sqrt(runs))
        around = np.mean([interval_around(each, spread) for each in rates], axis=0) - np.mean(rates)
        low, high = (rate + around).clip(0, 1).tolist()
        return low, high

    def unseen(self, level: Level, seed: int) -> list[str]:
        """What the level calls for, and the recordings of most members did not."""
        previewer, fitted = Balance.previewer, [clone for clone in self._sample if clone.profile]
        examples = previewer.examples(fitted[0], level, None, seed) if fitted else []
        counts = Counter(_in_general(each) for clone in fitted for each in previewer.beyond_recordings(clone, examples))
        return [what for what, count in counts.items() if 2 * count > len(fitted)]

    @property
    def doubts(self) -> list[str]:
        """The commonest, each once and with the number of clones that it is about."""
        counts = Counter(each for clone in self.clones for each in dict.fromkeys(map(_in_general, clone.doubts)))
        if len(self.clones) == 1:
            return list(counts)
        told = [f"{count} of {len(self.clones)} clones: {text}" for text, count in counts.most_common(_MOST_DOUBTS)]
        rest = len(counts) - len(told)
        return told + [f"The clones have {rest} rarer warnings, which a preview of each shows."] * bool(rest)

    def preview(self, level: Level, runs: int, seed: int) -> Preview:
        trials = self.play(level, runs, derive(seed, "preview"))
        guesses = [
            f"The recordings never showed {what}. There the prediction is a guess." for what in self.unseen(level, seed)
        ]
        common = Outlook(
            player=f"{len(self.clones)} players",
            simulated=any(clone.simulated for clone in self.clones),
            level=level,
            runs=max(runs // len(self.clones), 1),
            win_rate=float(trials.wins.mean()),
            win_interval=self.interval(level, trials.wins),
            median_length=median_length([trials]),
            unit=self.clones[0].domain.unit,
            tallies={},
            examples=Balance.previewer.examples(self.clones[0], level, trials, seed),
            warnings=[*self.doubts, *guesses],
        )
        return Balance.previewer.detailed(common, level, [trials])

    def _seats(self, runs: int) -> int:
        """How many draws play. Once there is room for every member, all have as many."""
        seats, count = max(runs // _RUNS_A_DRAW, 1), len(self.clones)
        return seats if seats < count else seats // count * count


@lru_cache(maxsize=4)
def crowd_of(*clones: Clone) -> Crowd:
    return Crowd(clones)


def _in_general(doubt: str) -> str:
    """What stands in brackets differs from member to member, and may be a player's code."""
    return re.sub(r" \(.*?\)", "", doubt)
