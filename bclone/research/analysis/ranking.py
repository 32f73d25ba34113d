"""Several models of one player, ranked by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.clone import Clone, Component, Draw
from bclone.core.clones.resolving import AgentLike, domain_in, find_clone
from bclone.core.contract.domain import Domain
from bclone.core.play.evaluation import log_losses, run_scores
from bclone.core.play.paired_differences import RunScores, paired_difference
from bclone.core.recordings.door import open_recordings
from bclone.core.threads import OnProgress, ThreadPool
from bclone.inference.cross_validation import fit_folds
from bclone.inference.planning.settings import Settings
from bclone.traces.errors import InputError
from bclone.traces.storage import Traces
from bclone.traces.trace import is_simulated

_LEAST_RUNS = 3


@dataclass(frozen=True)
class Ranking:
    """Several models of one player, by how they predict left-out runs.

    Attributes:
        measure: `log_loss` if every model states its probabilities, and otherwise `score`. Lower is better.
        rows: From the lowest up. Each has `model`, its number of `parameters`, its `value` on left-out runs, the
            `difference` from the first row with its 95% interval from `low` to `high`, and `worse` if that is clear.
        best: The model with the fewest parameters among those that are not clearly worse than the first.
    """

    measure: str
    rows: list[dict[str, Any]]
    best: str
    runs: int
    folds: int
    simulated: bool


def rank(
    traces: Traces,
    agents: Sequence[AgentLike],
    *,
    folds: int = 5,
    level: Any = None,
    domain: str | Domain | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> Ranking:
    """Fit each model without a part of the runs, judge it on that part, and repeat until all have been left out.

    Args:
        agents: Two or more models. All the parameters of each are fitted. A clone
            that mixes models keeps their weights.
        folds: The number of parts. Runs are dealt out to them in turn.
    """
    if isinstance(agents, str) or len(agents) < 2:
        raise InputError("a ranking needs two models or more.")
    if folds < 2:
        raise InputError(f"cross-validation needs two folds or more, not {folds}.")
    recordings = open_recordings(traces, domain or next(filter(None, list(map(domain_in, agents))), None), level)
    game, runs = recordings.domain, recordings.ordinary
    clones = [find_clone(agent, game) for agent in agents]
    names = [" + ".join(part.agent.name for part in clone.models) for clone in clones]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(
            f"'{twice}' is given twice. A ranking fits anew, so compare two clones with evaluate --against."
        )
    if len(runs) < _LEAST_RUNS:
        raise InputError(f"a ranking needs {_LEAST_RUNS} different runs or more, and there are {len(runs)}.")
    parts = [range(fold, len(runs), folds) for fold in range(min(folds, len(runs)))]
    by_likelihood = all(log_losses(clone, runs) for clone in clones)
    search, scores = (settings or Settings()).for_domain(game), {}
    for place, (name, clone) in enumerate(zip(names, clones, strict=True)):
        found = []
        with ThreadPool(workers or (None if game.compiled and not clone.in_python else 1)) as threads:
            fits = [fit_folds(clone.best(part.agent.name), runs, parts, search, seed, threads) for part in clone.models]
            for fold, places in enumerate(parts):
                if on_progress:
                    on_progress(f"{name}, fold {fold + 1}", (place + fold / len(parts)) / len(names))
                refit, left_out = _refitted(clone, [each[fold]() for each in fits]), [runs[each] for each in places]
                losses = log_losses(refit, left_out) if by_likelihood else None
                found.append(losses or run_scores(refit, left_out, seed))
        decisions = np.concatenate([each.weights for each in found]) if by_likelihood else None
        scores[name] = RunScores(np.concatenate([each.values for each in found]), decisions)
    sizes = [sum(len(part.agent.space.main) for part in clone.models) for clone in clones]
    fold_of_run = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    rows = _rows(scores, dict(zip(names, sizes, strict=True)), fold_of_run)
    best = min((row for row in rows if not row["worse"]), key=lambda row: row["parameters"])["model"]
    simulated = any(map(is_simulated, runs))
    return Ranking(scores[best].measure, rows, best, len(runs), len(parts), simulated)


def _refitted(clone: Clone, fits: Sequence[Draw]) -> Clone:
    """Each of its models at these values, with the weight that it had."""
    pairs = zip(clone.models, fits, strict=True)
    return Clone(
        clone.domain,
        tuple(replace(Component.certain(fit.agent, fit.params), weight=part.weight) for part, fit in pairs),
    )


def _rows(scores: dict[str, RunScores], sizes: dict[str, int], folds: NDArray[np.int64]) -> list[dict[str, Any]]:
    order, rows = sorted(scores, key=lambda name: scores[name].mean), []
    for name in order:
        gap = paired_difference(scores[name], scores[order[0]], folds)
        low, high = gap.interval if gap.interval and name != order[0] else (0.0, 0.0)
        row = {"model": name, "parameters": sizes[name], "value": scores[name].mean}
        rows.append(row | {"difference": gap.mean, "low": low, "high": high, "worse": gap.clear})
    return rows
