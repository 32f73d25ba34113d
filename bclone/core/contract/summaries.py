"""Recordings and plays as summary statistics, for a noisy game with no likelihood and no windows.

Two noisy runs of one player soon part, so the distance between them says little, and it is smallest for a player
who never wavers. What they do share is their statistics.
"""

from collections.abc import Collection, Sequence

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Fitness, Objective
from bclone.core.contract.parts.checking import Checking, Replicator
from bclone.core.contract.parts.scoring import Scoring
from bclone.core.contract.signatures import Signature
from bclone.core.contract.statistic import Scale, mean_over_runs
from bclone.core.seeds import derive
from bclone.traces.trace import Floats, Trace

_NOTICEABLE_WIN_RATE, _FAR_OFF = 0.15, 30.0
#: A search compares at least this many plays with the recordings.
_LEAST_PLAYS = 6


class Summaries:
    """By the game's own statistics if it declares some, and else by the `Signature` of its signals."""

    def __init__(self, domain: Checking, agent: Agent, recordings: Sequence[Trace], signals: Collection[str]) -> None:
        self._domain, self._agent, self._recordings = domain, agent, recordings
        self.declared = type(domain).measure_run is not Checking.measure_run and set(signals) == set(domain.signals)
        if self.declared:
            self._scale = Scale(domain.run_statistics(recordings))
            self.play: Replicator = domain.replicator(agent, recordings)
        else:
            recorded = set.intersection(*(set(run.columns) for run in recordings))
            self._signals = [name for name in signals if recorded.issuperset(domain.signals[name])] or list(signals)
            self._step = float(np.median(np.concatenate([np.diff(run.t) for run in recordings])))
            self._signature = Signature(list(map(self._rows, recordings)))
            self.play = self._play
        #: Shape (runs, statistics).
        self.observed = np.array(
            [domain.measure_run(run) if self.declared else self._measure(run) for run in recordings]
        )

    def mean(self, values: Floats, weights: Floats) -> Floats:
        """Over the runs, in just noticeable differences. What a recording cannot show has no weight in its plays."""
        mean = mean_over_runs(values, np.isfinite(self.observed) * weights[:, None])
        return self._scale.apply(mean) if self.declared else mean

    def _play(self, batch: Floats, seeds: Sequence[int]) -> Floats:
        domain, runs, found = self._domain, self._recordings, []
        for numbers, seed in zip(batch, seeds, strict=True):
            own_seeds = [derive(seed, "run", number) for number in range(len(runs))]
            plays = domain.replay_many(
                self._agent, self._agent.space.params(numbers), runs, own_seeds, domain.engines[-1]
            )
            found.append(list(map(self._measure, plays)))
        return np.array(found)

    def _measure(self, run: Trace) -> Floats:
        decided = "outcome" in run.meta or type(self._domain).won is not Scoring.won
        won = self._domain.won(run) / _NOTICEABLE_WIN_RATE if decided else np.nan
        return np.append(self._signature.of(self._rows(run)), won)

    def _rows(self, run: Trace) -> Floats:
        """At the recordings' own rate, since a coarser one would hide a short delay."""
        domain = self._domain
        if type(domain).sample is not Scoring.sample:
            sampled = [domain.sample(run, name) for name in self._signals]
            return np.hstack([each[: min(map(len, sampled))] for each in sampled])
        times = run.t[0] + self._step * np.arange(round(run.seconds / self._step) + 1)
        columns = (column for name in self._signals for column in run.stack(domain.signals[name]).T)
        return np.column_stack([np.interp(times, run.t, column) for column in columns])


def summary_objective(
    domain: Checking, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int
) -> Objective:
    """It has one part, because only the means over all the runs are compared."""
    summaries, even = Summaries(domain, agent, recordings, fitness.signals), np.ones(len(recordings))
    observed = summaries.mean(summaries.observed, even)
    usable, repeats = np.isfinite(observed), max(fitness.samples, _LEAST_PLAYS // len(recordings))

    def miss(plays: Floats) -> float:
        misses = np.ma.masked_invalid(summaries.mean(plays, even)).mean(axis=0) - observed
        # A statistic that the model cannot match must not drag the others off. One that it never shows is far off.
        return float(np.log1p(misses.filled(_FAR_OFF)[usable] ** 2).mean())

    def score(batch: Floats) -> Floats:
        plays = [summaries.play(batch, [derive(seed, "sample", count)] * len(batch)) for count in range(repeats)]
        return np.array([[miss(own)] for own in np.stack(plays, axis=1)])

    return Objective(score, np.zeros(1, np.int64))
