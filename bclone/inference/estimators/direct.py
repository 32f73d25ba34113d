"""The estimator for a model that brings its own estimate, such as a regression."""

import numpy as np

from bclone.core.clones.clone import Component
from bclone.core.seeds import stream
from bclone.inference.estimators.calibration import ENSEMBLE
from bclone.inference.estimators.contract import ModelFit, Resources
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.priors import Prior


class DirectEstimator:
    def fit(self, plan: FitPlan, prior: Prior, seed: int, resources: Resources) -> ModelFit:
        assert plan.estimate
        _, agent, start = plan.start
        estimates = plan.estimate(ENSEMBLE, stream(seed, "estimate"))
        best, *others = (start | {name: each[name] for name in plan.free if name in each} for each in estimates)
        if not plan.settings.certainty:
            return ModelFit(Component.certain(agent, best), plan.free, "estimated")
        draws = np.array([agent.space.numbers(each) for each in others])
        lows, highs = np.percentile(draws, (5, 95), axis=0, method="nearest")
        lows = np.minimum(lows, agent.space.numbers(best)).tolist()
        highs = np.maximum(highs, agent.space.numbers(best)).tolist()
        spans = dict(zip(agent.space, zip(lows, highs, strict=True), strict=True))
        # What the estimate leaves as it is in every draw has no interval.
        intervals = {name: spans[name] for name in plan.free if spans[name][0] < spans[name][1]}
        return ModelFit(Component(agent, best, draws, np.ones(len(draws)), intervals), plan.free, "estimated")
