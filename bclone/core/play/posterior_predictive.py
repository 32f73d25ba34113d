"""A clone plays the recorded conditions again, and its statistics are held against the player's."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from bclone.controllers.agent import Agent
from bclone.core.clones.clone import Clone, batches_of
from bclone.core.contract.domain import Domain
from bclone.core.contract.parts.checking import Replicator
from bclone.core.contract.statistic import Scale, Statistic, mean_over_runs
from bclone.core.seeds import derive, stream
from bclone.core.threads import ThreadPool
from bclone.physics.compiler.lanes import WIDTH
from bclone.traces.trace import Floats, Trace

#: The chance that a perfect clone fails any check at all. Each check gets an equal part (Bonferroni).
_FALSE_ALARMS = 0.05
_REPLICATES_IN_PYTHON = 12
_RARE = 0.99
_VISITS = 1000
_NORMAL_95 = 1.96
_CHUNK, _CHUNK_IN_PYTHON = 5 * WIDTH, 48
#: In just noticeable differences.
_VAGUE = 5.0
#: A run that was broken off before this many seconds shows little but how it began.
_FRAGMENT = 5.0


class Check(NamedTuple):
    """A posterior predictive check (Gelman, Meng and Stern 1996)."""

    statistic: Statistic
    observed: float
    #: The clone's typical value, and its range over as many runs, widened by the statistic's tolerance.
    replicated: float
    low: float
    high: float
    #: How far the player lies from the typical value; the ends of the range are at −1 and 1.
    deviation: float
    #: Whether a large difference would pass, because chance spreads it widely or the runs show too little.
    vague: bool

    @property
    def passed(self) -> bool:
        return abs(self.deviation) <= 1


class EstimationError(NamedTuple):
    """What a check on runs that a clone did not see allows for, since the clone's own runs were a matter of luck."""

    #: Calibration copies that luck into each statistic. This is its variance, as a multiple of the checked runs' own.
    variance_ratio: float = 0.0
    #: Best values carry it into a decision here and there, so their misses scatter from run to run beyond chance.
    scatters: bool = False


_NO_ERROR = EstimationError()


class PosteriorPredictive:
    """Plays the conditions of some recordings again, and measures the plays as it does the recordings."""

    def __init__(self, domain: Domain, recordings: Sequence[Trace], weights: Floats, threads: ThreadPool) -> None:
        self.domain, self.recordings, self._threads = domain, recordings, threads
        self.statistics = domain.run_statistics(recordings)
        self.scale = Scale(self.statistics)
        #: Shape (runs, statistics). What a recording cannot show has no weight in its replays either.
        self.observed = np.array([domain.measure_run(run) for run in recordings])
        self.weights = np.isfinite(self.observed) * weights[:, None]
        self._only_fragments = all(run.seconds < _FRAGMENT and not domain.finished(run) for run in recordings)
        self._replicators: dict[Agent, Replicator] = {}

    def play(self, agent: Agent, batch: Floats, seed: int) -> Floats:
        """The statistics of one play of every recording by each candidate, shape (candidates, runs, statistics)."""
        if agent not in self._replicators:
            self._replicators[agent] = self.domain.replicator(agent, self.recordings)
        replicate, seeds = self._replicators[agent], [derive(seed, "replicate", n) for n in range(len(batch))]
        # In Python, threads gain nothing, and plays may share their chance, so their company must not vary.
        size = min(_CHUNK, math.ceil(len(batch) / self._threads.size)) if self.domain.compiled else _CHUNK_IN_PYTHON
        chunks = [slice(first, first + size) for first in range(0, len(batch), size)]
        plays = [self._threads.alongside(replicate, batch[rows], seeds[rows]) for rows in chunks]
        # From the last, which the pool's threads reach last.
        return np.concatenate([each() for each in reversed(plays)][::-1])

    def summarise(self, values: Floats) -> Floats:
        """The mean over the runs, in just noticeable differences."""
        return self.scale.apply(mean_over_runs(values, self.weights))

    def replicate(self, clone: Clone, seed: int) -> Floats:
        """Let the clone's draws play all the recordings several times. Shape (plays, runs, statistics)."""
        count = _REPLICATES_IN_PYTHON if clone.in_python else self.domain.replicates
        taking_turns = [clone.draws[n] for n in sorted(turn % len(clone.draws) for turn in range(count))]
        plays = [
            self.play(agent, numbers, derive(seed, f"check {agent.name}"))
            for agent, numbers, _ in batches_of(taking_turns)
        ]
        return np.concatenate(plays)

    def check(self, clone: Clone, seed: int, error: EstimationError = _NO_ERROR) -> list[Check]:
        return self.compare(self.replicate(clone, seed), seed, error)

    def compare(self, plays: Floats, seed: int, error: EstimationError = _NO_ERROR) -> list[Check]:
        """Hold the observed statistics against prediction intervals, all in just noticeable differences."""
        count, runs, _ = plays.shape
        # Any play of one run goes with any of another. One draw for a whole visit would hide a fault in their spread.
        turns = stream(seed, "turns").permuted(np.tile(np.arange(_VISITS) % count, (runs, 1)), axis=1)
        observed = self.summarise(self.observed)
        replicated = np.ma.masked_invalid(self.summarise(plays[turns.T, np.arange(runs)]))
        usable = np.isfinite(observed) & (np.isfinite(self.summarise(plays)).sum(axis=0) > 2)
        mean = replicated.mean(axis=0).filled(0)
        sd = replicated.std(axis=0).filled(0)

        # Student's interval for one further value, for m checks: t(1 − α / 2m) · s · √(1 + 1 / n).
        degrees = _degrees_of_freedom(plays, self.weights)
        quantile = scipy.special.stdtrit(degrees, 1 - _FALSE_ALARMS / 2 / max(usable.sum(), 1))
        margin = quantile * sd * math.sqrt((count + 1) / (count - 1))
        # A rare event, such as one fall, lies further out than a bell curve allows.
        margin = np.maximum(margin, np.quantile(abs(replicated - mean).filled(0), _RARE, axis=0))
        margin *= math.sqrt(1 + error.variance_ratio)
        if error.scatters:
            margin = np.hypot(margin, _NORMAL_95 * np.sqrt((self._variance_of_miss(plays) - sd**2).clip(0)))
        half_width = np.hypot(margin, 1)

        value, typical, low, high = map(self.scale.undo, (observed, mean, mean - half_width, mean + half_width))
        never_negative = ~(plays < 0).any(axis=(0, 1)) & ~(value < 0)
        low = np.where(never_negative, np.maximum(low, 0), low)
        of_a_whole = np.array([each.unit == "share" for each in self.statistics]) & (np.fmax(value, typical) <= 1)
        high = np.where(of_a_whole, np.minimum(high, 1), high)
        vague = (margin > _VAGUE) | (of_a_whole & (low <= 0) & (high >= 1)) | self._only_fragments
        columns = (value, typical, low, high, (observed - mean) / half_width, vague)
        return [
            Check(self.statistics[n], *(column[n].item() for column in columns))
            for n in np.flatnonzero(usable).tolist()
        ]

    def _variance_of_miss(self, plays: Floats) -> Floats:
        """Of the player's mean less the clone's, by leaving out each run in turn (the jackknife)."""
        runs = len(self.observed)
        typical = np.ma.masked_invalid(plays).mean(axis=0).filled(np.nan)
        weights = self.weights * (1 - np.eye(runs))[:, :, None]
        own, theirs = (self.scale.apply(mean_over_runs(each, weights)) for each in (self.observed, typical))
        return np.asarray((runs - 1) * np.ma.masked_invalid(own - theirs).var(axis=0).filled(0))


def _degrees_of_freedom(plays: Floats, weights: Floats) -> Floats:
    """Of each statistic's variance in a mean over the runs (Satterthwaite 1946)."""
    valid = np.ma.masked_invalid(plays)
    variances = weights**2 * valid.var(axis=0).filled(0)
    spread = (variances**2 / np.maximum(valid.count(axis=0) - 1, 1)).sum(axis=0)
    return np.maximum(variances.sum(axis=0) ** 2 / (spread + 1e-300), 1)
