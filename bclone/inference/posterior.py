"""From a plan and a prior to a clone: estimate each model, calibrate it, and weigh the models."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bclone.core.clones.clone import Clone, Component
from bclone.core.seeds import stream
from bclone.core.threads import ThreadPool
from bclone.inference.estimators.bootstrap import BootstrapEstimator
from bclone.inference.estimators.calibration import ENSEMBLE, Effort, calibrate, in_parts, shrunk
from bclone.inference.estimators.contract import Estimator, ModelFit, Resources
from bclone.inference.estimators.direct import DirectEstimator
from bclone.inference.estimators.mcmc import McmcEstimator, can_be_sampled
from bclone.inference.estimators.model_averaging import left_out_log_densities, model_weights
from bclone.inference.estimators.outcomes import corrected, with_outcomes
from bclone.inference.estimators.simulation_based import SimulationBasedEstimator
from bclone.inference.estimators.variation import with_variation
from bclone.inference.following import follow, stretches_of
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.planning.usual_plan import on_statistics
from bclone.inference.priors import Prior
from bclone.inference.screening import OUTWEIGHED, settled_early

# A fold's clone only has to judge the method, so fewer of its draws are calibrated.
_FOLD_EFFORT = Effort(draws=64, in_python=(24, 2))


class Inference(NamedTuple):
    clone: Clone
    #: The clone's first model as its estimator left it, before any calibration.
    first: ModelFit
    #: For each of the plan's folds, a clone that was estimated and calibrated on its runs alone.
    folds: Sequence[Clone] = ()


def estimator_for(plan: FitPlan) -> Estimator:
    if plan.estimate:
        return DirectEstimator()
    if on_statistics(plan.stages):
        return SimulationBasedEstimator()
    return McmcEstimator() if can_be_sampled(plan) else BootstrapEstimator()


def infer(plan: FitPlan, prior: Prior, seed: int, resources: Resources, varying: Sequence[str] = ()) -> Inference:
    """Fit the plan's models and join them in a clone. Ctrl-C at any point gives the best so far.

    Args:
        varying: Parameters for the variation from run to run, which are set last.
    """
    threads = resources.threads
    companions = threads.alongside(_estimated, plan.companions, seed, resources)
    first = plan.screening and settled_early(plan, companions, prior, seed, resources)
    first = first or estimator_for(plan).fit(plan, prior, seed, resources)
    clone = _as_estimated(plan, first.model)
    if first.stopped == "interrupted":
        return Inference(clone, first)
    try:
        fold_of = partial(
            _clone_of_fold, plan, first=first, prior=prior, seed=seed, resources=resources, varying=varying
        )
        folds = [threads.alongside(fold_of, number) for number in range(len(plan.folds))]
        if plan.prior_inflation:
            resources.on_progress("matching whole runs", 0.9)
            others, effort = companions(), Effort()
            if first.stopped == OUTWEIGHED:
                # It is the weighing of close models that needs the whole ensemble.
                others, effort = [replace(each, draws=each.draws[::2]) for each in others], Effort(ENSEMBLE // 2)
            model = shrunk(first.model, plan.shrinkage, first.unused) if first.model.weight else first.model
            clone = _calibrated(plan, [model, *others], seed, threads, effort)
        clone, first = with_variation(clone, first, varying, plan, prior, seed, threads)
        clone = _as_the_player_is_now(clone.thinned(), plan, seed, resources)
        return Inference(clone.thinned(), first, [fold() for fold in folds])
    except KeyboardInterrupt:
        return Inference(clone.thinned(), replace(first, stopped="interrupted"))


def _estimated(plans: Sequence[FitPlan], seed: int, resources: Resources) -> list[Component]:
    return [estimator_for(each).fit(each, Prior(), seed, resources).model for each in plans]


def _as_estimated(plan: FitPlan, model: Component) -> Clone:
    """Draws that come from the statistics of whole runs are calibrated already."""
    calibrated = on_statistics(plan.stages) and len(model.draws) > 1
    return Clone(plan.start.domain, (replace(model, weight=1.0),), calibrated=calibrated)


def _clone_of_fold(
    whole: FitPlan, number: int, first: ModelFit, prior: Prior, seed: int, resources: Resources, varying: Sequence[str]
) -> Clone:
    """Made as the whole clone is. It is judged on runs from all through the visit, so it does not follow the player."""
    companions = [each.folds[number].plan for each in whole.companions if each.folds]
    plan = replace(whole.folds[number].plan, companions=companions)
    model = first.folds[number] if first.folds else estimator_for(plan).fit(plan, prior, seed, resources).model
    clone = _as_estimated(plan, model)
    if plan.prior_inflation:
        model = shrunk(model, whole.shrinkage, first.unused)
        clone = _calibrated(
            plan, [model, *_estimated(companions, seed, resources)], seed, resources.threads, _FOLD_EFFORT
        )
    clone = with_variation(clone, first, varying, plan, prior, seed, resources.threads)[0].thinned()
    if not (clone.calibrated and clone.leading.agent.risk):
        return clone
    return corrected(with_outcomes(clone, plan.recordings, seed), plan.recordings, seed)


def _as_the_player_is_now(clone: Clone, plan: FitPlan, seed: int, resources: Resources) -> Clone:
    """Let wins and losses correct the clone. Through long recordings it follows the player, who may have changed."""
    if not plan.settings.certainty:
        return clone
    can_follow = clone.calibrated and clone.leading.agent.changing and not plan.settings.recent
    if can_follow and len(stretches_of(plan.recordings)) > 1:
        return follow(clone, plan.recordings, seed, resources.threads.size)
    return corrected(with_outcomes(clone, plan.recordings, seed), plan.recordings, seed)


def _calibrated(plan: FitPlan, models: Sequence[Component], seed: int, threads: ThreadPool, effort: Effort) -> Clone:
    """From the plan's model and its companions. One that has already lost all weight stays as it is."""
    domain = plan.start.domain
    parts = in_parts(domain, plan.recordings, plan.weights, threads)
    results = {
        model: calibrate(model, own.prior_inflation, parts, seed, effort)
        for model, own in zip(models, (plan, *plan.companions), strict=True)
        if model.weight
    }
    densities = np.array([left_out_log_densities(each.plays, parts[0]) for each in results.values()])
    weights = model_weights(densities, stream(seed, "weights")).tolist()
    weighted = {
        model: replace(each.component, weight=round(weight, 3))
        for (model, each), weight in zip(results.items(), weights, strict=True)
    }
    return Clone(domain, tuple(weighted.get(model, model) for model in models), calibrated=True)
