"""From a plan and a prior to a clone: estimate each model, calibrate it, and weigh the models."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bclone.core.clones.clone import DRAWS, Clone, Component
from bclone.core.seeds import stream
from bclone.inference.estimators.bootstrap import BootstrapEstimator
from bclone.inference.estimators.calibration import calibrate, in_parts
from bclone.inference.estimators.contract import Estimator, ModelFit, Resources
from bclone.inference.estimators.direct import DirectEstimator
from bclone.inference.estimators.mcmc import McmcEstimator, can_be_sampled
from bclone.inference.estimators.model_averaging import left_out_log_densities, model_weights
from bclone.inference.estimators.variation import with_variation
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.priors import Prior


class Inference(NamedTuple):
    clone: Clone
    #: The clone's first model as its estimator left it, before any calibration.
    first: ModelFit


def estimator_for(plan: FitPlan) -> Estimator:
    if plan.estimate:
        return DirectEstimator()
    return McmcEstimator() if can_be_sampled(plan) else BootstrapEstimator()


def infer(plan: FitPlan, prior: Prior, seed: int, resources: Resources, varying: Sequence[str] = ()) -> Inference:
    """Fit the plan's models and join them in a clone. Ctrl-C at any point gives the best so far.

    Args:
        varying: Parameters for the variation from run to run, which are set last.
    """
    first = estimator_for(plan).fit(plan, prior, seed, resources)
    clone = Clone(plan.start.domain, (first.model,))
    if first.stopped == "interrupted":
        return Inference(clone, first)
    try:
        if plan.prior_inflation:
            resources.on_progress("matching whole runs", 0.9)
            clone = _calibrated(plan, first.model, seed, resources)
        clone, first = with_variation(clone, first, varying, plan, prior, seed, resources.threads)
    except KeyboardInterrupt:
        first = replace(first, stopped="interrupted")
    # The clone that is checked is the very one that is stored.
    kept = (
        replace(each, draws=each.draws[:DRAWS], draw_weights=each.draw_weights[:DRAWS]) for each in clone.components
    )
    return Inference(replace(clone, components=tuple(kept)), first)


def _calibrated(plan: FitPlan, first: Component, seed: int, resources: Resources) -> Clone:
    domain = plan.start.domain
    parts = in_parts(domain, plan.recordings, plan.weights, resources.threads)
    models = [first, *(estimator_for(each).fit(each, Prior(), seed, resources).model for each in plan.companions)]
    results = [
        calibrate(model, own.prior_inflation, parts, seed)
        for model, own in zip(models, (plan, *plan.companions), strict=True)
    ]
    densities = np.array([left_out_log_densities(each.plays, parts[0]) for each in results])
    weights = model_weights(densities, stream(seed, "weights")).tolist()
    weighted = (replace(each.component, weight=round(weight, 3)) for each, weight in zip(results, weights, strict=True))
    return Clone(domain, tuple(weighted), calibrated=True)
