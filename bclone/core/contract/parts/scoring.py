"""How near a candidate comes to the recordings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Fitness, Objective
from bclone.controllers.parameters import Params
from bclone.core.contract.energy import energy
from bclone.core.contract.parts.batches import Batches
from bclone.core.contract.parts.outcomes import Outcomes
from bclone.core.seeds import derive
from bclone.traces.distances import mean_distance, sample
from bclone.traces.trace import Floats, Trace

_PLAYS_AT_ONCE = 256


class Scoring(Batches, Outcomes):
    """Distances between runs, and the scores of candidates.

    Attributes:
        compiled: Whether scoring lets go of Python's lock, so that threads help.
        scales_by_recordings: Whether a whole-run error depends on which other recordings are scored with it.
        error_shows_all: Whether a whole-run error of 0 means a perfect clone, so that a search may end.
    """

    compiled: bool = True
    scales_by_recordings: bool = False
    error_shows_all: bool = True

    def sample(self, trace: Trace, signal: str) -> Floats:
        """The vectors that a distance compares, shape (samples, columns)."""
        return sample(trace, self.signals[signal])

    def distance(self, a: Trace, b: Trace, fitness: Fitness) -> float:
        """Between two whole runs, of which `a` is the recording. One that was broken off ends the comparison."""
        if callable(fitness.distance):
            return float(fitness.distance(a, b))
        total, kind = 0.0, "euclidean" if fitness.distance == "energy" else fitness.distance
        for signal, weight in fitness.signals.items():
            recorded, other = self.sample(a, signal), self.sample(b, signal)
            end = min((len(rows) for rows, run in ((recorded, a), (other, b)) if not self.finished(run)), default=None)
            recorded, other = recorded[:end], other[:end]
            overtime = max(len(other) / len(recorded), 1) if fitness.strict else 1
            total += weight * overtime * mean_distance(recorded, other, kind)
        return total

    def verdict(self, samples: int = 1) -> Fitness:
        """The whole-run Euclidean error that every fit reports."""
        return Fitness({next(iter(self.signals)): 1.0}, samples=samples)

    def yardstick(self, recordings: Sequence[Trace]) -> Fitness:
        """The fitness that `evaluate` reports. It is the same for every agent, so that scores compare."""
        return replace(self.verdict(8), distance="energy")

    def objective(self, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int) -> Objective:
        """Score batches of candidates, all with the same random numbers. The default replays whole runs."""
        if fitness.window:
            raise recordings[0].error(f"the {self.name} domain cannot start in mid-run, so it has no windows.")

        seeds = [[derive(seed, f"sample {n}", run) for n in range(fitness.samples)] for run in range(len(recordings))]

        def score_run(recording: Trace, plays: Sequence[Trace]) -> float:
            pairs = combinations(plays, 2) if fitness.distance == "energy" else ()
            to_recording = sum(self.distance(recording, play, fitness) for play in plays)
            return energy(to_recording, sum(self.distance(a, b, fitness) for a, b in pairs), len(plays))

        def score_one(params: Params) -> Iterator[float]:
            at_once = max(_PLAYS_AT_ONCE // fitness.samples, 1)
            for first in range(0, len(recordings), at_once):
                runs, own = recordings[first : first + at_once], list(chain(*seeds[first : first + at_once]))
                repeated = [run for run in runs for _ in range(fitness.samples)]
                plays = iter(self.rehearse_many(agent, [params] * len(own), repeated, own))
                yield from (score_run(run, list(islice(plays, fitness.samples))) for run in runs)

        def score(batch: Floats) -> Floats:
            return np.array([list(score_one(agent.space.params(row))) for row in batch])

        return Objective(score, np.arange(len(recordings)))
