"""The estimator for a model that brings its own estimate, such as a regression."""

import numpy as np

from bclone.controllers.parameters import Params, Space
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
        if stated := [name for name in plan.free if name in prior.mean or name in prior.spread]:
            best, *others = _with_prior([best, *others], agent.space, prior, stated)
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


def _with_prior(estimates: list[Params], space: Space, prior: Prior, names: list[str]) -> list[Params]:
    """A square-root ensemble Kalman update, with each prior as one measurement. The first estimate is the best."""
    rows, means = np.array([space.numbers(each) for each in estimates]), space.defaults | space.check(prior.mean)
    reals = np.array([each.kind == "real" for each in space.values()])
    for column, (name, entry) in enumerate(space.items()):
        if name in names and reals[column] and len(rows) > 2:
            variance = prior.spread.get(name, prior.usual_spread * (entry.high - entry.low)) ** 2
            offsets = rows - rows[0]
            covariances = offsets[1:].T @ offsets[1:, column] / (len(rows) - 1)
            total = covariances[column] + variance
            miss = entry.number(means[name]) - rows[0, column]
            rows += np.outer(miss - offsets[:, column] / (1 + np.sqrt(variance / total)), reals * covariances / total)
    lows, highs = np.array([(each.low, each.high) for each in space.values()]).T
    return [space.params(row) for row in rows.clip(lows, highs)]
