"""A clone plays the recorded conditions again, and its statistics are held against the player's."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from bclone.controllers.agent import Agent
from bclone.core.contract.domain import Domain, Player
from bclone.core.contract.parts.checking import Replicator
from bclone.core.contract.statistic import Scale, Statistic, mean_over_runs
from bclone.core.seeds import derive, stream
from bclone.core.threads import Crew
from bclone.physics.compiler.lanes import WIDTH
from bclone.traces.trace import Floats, Trace

#: The chance that a perfect clone fails any check at all. Each check gets an equal part (Bonferroni).
_FALSE_ALARMS = 0.05
_REPLICATES_IN_PYTHON = 12
_RARE = 0.99
_CHUNK = 5 * WIDTH
#: In just noticeable differences.
_VAGUE = 5.0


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
    #: Whether luck alone spreads it so widely that a large difference would pass.
    vague: bool

    @property
    def passed(self) -> bool:
        return abs(self.deviation) <= 1


class Replication:
    """For one set of recordings."""

    def __init__(self, domain: Domain, recordings: Sequence[Trace], weights: Floats, crew: Crew) -> None:
        self.domain, self.recordings, self._crew = domain, recordings, crew
        self.statistics = domain.run_statistics(recordings)
        self.scale = Scale(self.statistics)
        #: Shape (runs, statistics). What a recording cannot show has no weight in its replays either.
        self.observed = np.array([domain.measure_run(run) for run in recordings])
        self.weights = np.isfinite(self.observed) * weights[:, None]
        self._replicators: dict[Agent, Replicator] = {}

    def play(self, agent: Agent, batch: Floats, seed: int) -> Floats:
        """Shape (candidates, runs, statistics)."""
        if agent not in self._replicators:
            self._replicators[agent] = self.domain.replicator(agent, self.recordings)
        replicate, seeds = self._replicators[agent], [derive(seed, "replicate", n) for n in range(len(batch))]
        size = min(_CHUNK, math.ceil(len(batch) / self._crew.size))
        chunks = [slice(first, first + size) for first in range(0, len(batch), size)]
        return np.concatenate(
            list(self._crew.map(replicate, [batch[rows] for rows in chunks], [seeds[rows] for rows in chunks]))
        )

    def summarise(self, values: Floats) -> Floats:
        """The mean over the runs, in just noticeable differences."""
        return self.scale.apply(mean_over_runs(values, self.weights))

    def check(self, players: Sequence[Player], seed: int) -> list[Check]:
        count = _REPLICATES_IN_PYTHON if any(each.agent.in_python for each in players) else self.domain.replicates
        taking_turns, plays = [players[n] for n in sorted(turn % len(players) for turn in range(count))], []
        for agent in dict.fromkeys(each.agent for each in taking_turns):
            batch = np.array([agent.space.numbers(each.params) for each in taking_turns if each.agent is agent])
            plays.append(self.play(agent, batch, derive(seed, f"check {agent.name}")))
        # A clone's draws take turns from run to run. One draw for a whole visit would hide a fault behind their spread.
        by_run, rng = np.concatenate(plays).swapaxes(0, 1), stream(seed, "turns")
        return self._compare(np.stack([rng.permutation(own) if len(players) > 1 else own for own in by_run], axis=1))

    def _compare(self, plays: Floats) -> list[Check]:
        observed, replicated = self.summarise(self.observed), np.ma.masked_invalid(self.summarise(plays))
        counts = replicated.count(axis=0)
        usable = np.isfinite(observed) & (counts > 2)
        middle, spread = replicated.mean(axis=0).filled(0), replicated.std(axis=0, ddof=1).filled(0)
        quantile = scipy.special.stdtrit(np.maximum(counts - 1, 1), 1 - _FALSE_ALARMS / 2 / max(usable.sum(), 1))
        luck = quantile * spread * np.sqrt(1 + 1 / np.maximum(counts, 1))
        # A rare event, such as one fall, lies further out than a bell curve allows.
        luck = np.maximum(luck, np.quantile(abs(replicated - middle).filled(0), _RARE, axis=0))
        reach = np.hypot(luck, 1)
        value, typical, low, high = map(self.scale.undo, (observed, middle, middle - reach, middle + reach))
        never_negative = ~(plays < 0).any(axis=(0, 1)) & ~(value < 0)
        low = np.where(never_negative, np.maximum(low, 0), low)
        of_a_whole = np.array([each.unit == "share" for each in self.statistics]) & (np.fmax(value, typical) <= 1)
        high = np.where(of_a_whole, np.minimum(high, 1), high)
        columns = (value, typical, low, high, (observed - middle) / reach, luck > _VAGUE)
        return [
            Check(self.statistics[n], *(column[n].item() for column in columns))
            for n in np.flatnonzero(usable).tolist()
        ]
