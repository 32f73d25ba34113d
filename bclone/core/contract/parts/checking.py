"""The statistics on which a clone's play is held against the player's."""

from collections.abc import Callable, Sequence

import numpy as np

from bclone.controllers.agent import Agent
from bclone.core.contract.parts.scoring import Scoring
from bclone.core.contract.statistic import Statistic
from bclone.core.seeds import derive
from bclone.traces.trace import Floats, Trace

#: From numbers of shape (candidates, parameters) and a seed for each, to shape (candidates, recordings, statistics).
Replicator = Callable[[Floats, Sequence[int]], Floats]

_MOST_COLUMNS = 8


class Checking(Scoring):
    """The statistics of posterior predictive checks.

    Attributes:
        replicates: How often a clone plays all the recordings again, for its range on each statistic.
    """

    replicates: int = 20

    def run_statistics(self, recordings: Sequence[Trace]) -> Sequence[Statistic]:
        """By default a run's length, and the mean, spread and restlessness of the first signal's columns."""
        signal = next(iter(self.signals))
        rows = np.vstack([self.sample(run, signal) for run in recordings])[:, :_MOST_COLUMNS]
        found = [Statistic("length", "Length of a run", "samples", "ends sooner", "lasts longer", 1.0, 0.15)]
        for index, column in enumerate(rows.T):
            name = self.signals[signal][index] if index < len(self.signals[signal]) else f"{signal}_{index}"
            size = float(column.std()) + 1e-9
            found += [
                Statistic(
                    f"{name}_mean", f"Mean of {name}", "", f"has a lower {name}", f"has a higher {name}", size / 4
                ),
                Statistic(
                    f"{name}_spread",
                    f"Spread of {name}",
                    "",
                    f"varies less in {name}",
                    f"varies more in {name}",
                    size / 20,
                    0.15,
                ),
                Statistic(
                    f"{name}_change",
                    f"Change of {name} a sample",
                    "",
                    f"changes {name} more slowly",
                    f"changes {name} faster",
                    size / 500,
                    0.15,
                ),
            ]
        return found

    def measure_run(self, trace: Trace) -> Floats:
        """One value for each of `run_statistics`, or NaN where the run cannot show it."""
        rows = self.sample(trace, next(iter(self.signals)))[:, :_MOST_COLUMNS]
        change = np.abs(np.diff(rows, axis=0)).sum(axis=0) / max(len(rows) - 1, 1)
        return np.array([len(rows), *np.column_stack([rows.mean(axis=0), rows.std(axis=0), change]).ravel()])

    def replicator(self, agent: Agent, recordings: Sequence[Trace]) -> Replicator:
        """Lets each candidate play each recording's conditions once, and measures the plays."""

        def measure(numbers: Floats, seed: int) -> list[Floats]:
            params = agent.space.params(numbers)
            plays = (self.rehearse(agent, params, run, derive(seed, "run", n)) for n, run in enumerate(recordings))
            return [self.measure_run(play) for play in plays]

        return lambda batch, seeds: np.array([measure(*pair) for pair in zip(batch, seeds, strict=True)])
