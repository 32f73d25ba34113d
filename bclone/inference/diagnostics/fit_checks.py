"""All the checks of a fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bclone.core.clones.clone import Clone, Draw
from bclone.core.clones.profile import Checks, PlayedLevel
from bclone.core.play.evaluation import whole_run_errors
from bclone.core.play.grades import LEAST_RUNS
from bclone.core.play.posterior_predictive import Check, EstimationError, PosteriorPredictive
from bclone.core.play.previewer import previewer_of
from bclone.core.play.simulation import replay_all
from bclone.core.seeds import derive
from bclone.core.threads import ThreadPool
from bclone.inference.diagnostics.drift import LEAST_RUNS_FOR_DRIFT, Trend, find_drift
from bclone.inference.diagnostics.validation import LeftOut, measure_left_out
from bclone.inference.planning.fit_plan import FitPlan, Fold
from bclone.inference.posterior import Inference
from bclone.inference.screening import OUTWEIGHED
from bclone.traces.trace import Floats, Trace

# The game's own engine may be slow, and a few runs show whether the two agree.
_MOST_ENGINE_CHECKS = 2


@dataclass(frozen=True)
class Checked:
    #: The mean whole-run error on the fitted recordings, and what it is compared with.
    error: float
    baselines: Checks
    left_out: LeftOut | None
    drift: Trend | None
    enough_runs_for_drift: bool
    #: Of the clone as it plays, and of the first model at its best values alone. None if they were not made.
    of_clone: list[Check] | None
    of_parameters: list[Check] | None
    #: Whether `of_clone` had each run played by a clone that was fitted without it.
    cross_fitted: bool
    played: list[PlayedLevel]


def check_fit(plan: FitPlan, inference: Inference, seed: int, threads: ThreadPool) -> Checked:
    """Hold a fitted clone against its recordings in every way that a profile reports."""
    clone, first, of_folds = inference
    domain, agent, runs = clone.domain, plan.start.agent, list(plan.recordings)
    first_alone = Clone.of(clone.best(agent.name))
    certain = plan.settings.certainty and first.stopped != "interrupted"

    def error_of(player: Clone) -> Callable[[], float]:
        return threads.alongside(lambda: float(whole_run_errors(player, runs, seed).mean()))

    left_out = None
    if of_folds:
        left_out = threads.alongside(measure_left_out, of_folds[0], runs, plan.folds[0].left_out, seed)
    unseen = [(own, runs[place]) for fold, own in zip(plan.folds, of_folds, strict=False) for place in fold.left_out]
    played = threads.alongside(previewer_of(domain).played, unseen, seed)
    drift = threads.alongside(find_drift, clone, runs, seed) if certain else None
    error = error_of(clone)
    start_error = error_of(Clone.of(plan.start))
    default_error = error_of(Clone.of(Draw(domain, agent, agent.space.defaults)))
    engine_gap = _engine_gap(clone, runs[:_MOST_ENGINE_CHECKS], seed)
    of_clone = of_parameters = None
    # Fewer runs are never graded good. They are checked as they were fitted, which can still show a fault.
    cross_fitted = bool(of_folds) and len(runs) >= LEAST_RUNS
    if certain:
        predictive = PosteriorPredictive(domain, runs, plan.weights, threads)
        if cross_fitted:
            # Each half is calibrated to the luck that the other is checked on, so in the mean of all runs that cancels.
            allowed = EstimationError(scatters=not clone.calibrated)
            of_clone = predictive.compare(_cross_fitted_plays(plan.folds, of_folds, runs, seed, threads), seed, allowed)
        else:
            of_clone = predictive.check(clone, seed)
        if first.stopped != OUTWEIGHED:
            of_parameters = of_clone if clone.draws == first_alone.draws else predictive.check(first_alone, seed)
    return Checked(
        error(),
        Checks(
            engine=domain.engines[0], engine_gap=engine_gap, start_error=start_error(), default_error=default_error()
        ),
        left_out() if left_out else None,
        drift() if drift else None,
        sum(domain.performance(run) is not None for run in runs) >= LEAST_RUNS_FOR_DRIFT,
        of_clone,
        of_parameters,
        cross_fitted,
        played(),
    )


def _cross_fitted_plays(
    folds: Sequence[Fold], clones: Sequence[Clone], runs: Sequence[Trace], seed: int, threads: ThreadPool
) -> Floats:
    """The statistics of each run as the clone that did not see it plays it, shape (plays, runs, statistics)."""
    by_run: dict[int, Floats] = {}
    for number, (fold, clone) in enumerate(zip(folds, clones, strict=True)):
        unseen = [runs[place] for place in fold.left_out]
        predictive = PosteriorPredictive(clone.domain, unseen, np.ones(len(unseen)), threads)
        plays = predictive.replicate(clone, derive(seed, "fold", number))
        by_run |= dict(zip(fold.left_out, plays.swapaxes(0, 1), strict=True))
    count = min(map(len, by_run.values()))
    return np.stack([by_run[place][:count] for place in range(len(runs))], axis=1)


def _engine_gap(clone: Clone, recordings: list[Trace], seed: int) -> float:
    domain = clone.domain
    if len(domain.engines) == 1:
        return 0.0
    own, fast = (replay_all(clone, recordings, seed, domain.engines[index]) for index in (0, -1))
    return float(np.mean([domain.distance(a, b, domain.verdict()) for a, b in zip(own, fast, strict=True)]))
