"""How much a clone's draws differ, when run n was played by draw n modulo the number of draws."""

from typing import Any

from numpy.typing import NDArray

from bclone.core.clones.clone import Clone

# Fewer runs of each draw could not tell the fit's doubt from chance.
_LEAST_RUNS_A_DRAW = 4


def draws_for(clone: Clone, runs: int) -> int:
    """How many of the clone's draws share this many runs."""
    return min(len(clone.draws), max(runs // _LEAST_RUNS_A_DRAW, 1))


def variance_between_draws(clone: Clone, results: NDArray[Any]) -> float:
    """The variance of the draws' true means of something that was counted in each run, as in a one-way ANOVA."""
    if (draws := draws_for(clone, len(results))) == 1:
        return 0.0
    table = results[: len(results) // draws * draws].reshape(-1, draws)
    sampling_variance = table.var(axis=0, ddof=1).mean() / len(table)
    return max(float(table.mean(axis=0).var(ddof=1) - sampling_variance), 0.0)
