"""How much a player differs from run to run, which neither short windows nor the mean of their runs can show.

The recorded runs scatter around the clone's. Each value is weighed by how often its own plays scatter as much
(a synthetic likelihood, Wood 2010).
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bclone.controllers.parameters import Space
from bclone.core.clones.clone import Clone, Component
from bclone.core.play.posterior_predictive import PosteriorPredictive
from bclone.core.seeds import derive, stream
from bclone.core.threads import ThreadPool
from bclone.inference.estimators.contract import ModelFit
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.priors import Prior
from bclone.traces.trace import Floats

#: A real parameter of this group is set here, and not by the search.
GROUP = "variation"
_LEAST_RUNS, _TRIED, _VISITS, _WEIGHED = 3, 5, 30, 81


def varying(space: Space, free: Sequence[str]) -> list[str]:
    """Nothing if no other parameter is free, since a fit needs something to search for."""
    found = [name for name in free if space[name].group == GROUP and space[name].kind == "real"]
    return found if len(found) < len(free) else []


def with_variation(
    clone: Clone, found: ModelFit, names: Sequence[str], plan: FitPlan, prior: Prior, seed: int, threads: ThreadPool
) -> tuple[Clone, ModelFit]:
    """Set these parameters in the clone's first model, and in that model's own fit. With too few runs they stay."""
    if not names or len(plan.recordings) < _LEAST_RUNS:
        return clone, found
    predictive = PosteriorPredictive(clone.domain, plan.recordings, plan.weights, threads)
    (first, *others), model = clone.components, found.model
    for name in names:
        values, probabilities = _weigh(first, name, predictive, prior, derive(seed, "variation"))
        first, model = (_set(each, name, values, probabilities, seed) for each in (first, model))
    return replace(clone, components=(first, *others)), replace(found, model=model, free=[*found.free, *names])


def _weigh(
    model: Component, name: str, predictive: PosteriorPredictive, prior: Prior, seed: int
) -> tuple[Floats, Floats]:
    """Values all through the parameter's range, and the posterior probability of each."""
    entry, scale, found = model.agent.space[name], predictive.scale, []
    tried, values = (np.linspace(entry.low, entry.high, count) for count in (_TRIED, _WEIGHED))
    for value in tried.tolist():
        batch = model.fixing({name: value}).draws[np.arange(_VISITS) % len(model.draws)]
        plays = np.ma.masked_invalid(scale.apply(predictive.play(model.agent, batch, seed)))
        typical = np.ma.median(plays, axis=0)  # type: ignore[no-untyped-call]
        own = _scatter(plays - typical)
        found.append((_scatter(scale.apply(predictive.observed) - typical) - own.mean(), own.std(ddof=1)))
    excess, scatter_sd = (np.interp(values, tried, column) for column in np.transpose(found))
    mean = entry.number(entry.parse(prior.mean.get(name, entry.default)))
    spread = prior.spread.get(name, prior.usual_spread * (entry.high - entry.low))
    scatter_sd = np.maximum(scatter_sd, 1e-6)
    log_posterior = -((excess / scatter_sd) ** 2 + ((values - mean) / spread) ** 2) / 2 - np.log(scatter_sd)
    probabilities = np.exp(log_posterior - log_posterior.max())
    return values, probabilities / probabilities.sum()


def _scatter(misses: Floats) -> Floats:
    """From shape (..., runs, statistics), as a logarithm. What all runs share does not count, nor much one odd run."""
    misses = np.ma.masked_invalid(misses)
    sizes = abs(misses - np.ma.median(misses, axis=-2, keepdims=True))  # type: ignore[no-untyped-call]
    return np.log(np.ma.filled(sizes.mean(axis=(-2, -1)), 0) + 1e-9)


def _set(model: Component, name: str, values: Floats, probabilities: Floats, seed: int) -> Component:
    best = float(values[probabilities.argmax()])
    fixed = model.fixing({name: best})
    if len(model.draws) == 1:
        return fixed
    drawn = stream(seed, f"draws of {name}").choice(values, len(model.draws), p=probabilities)
    fixed.draws[:, list(model.agent.space).index(name)] = drawn
    # The likeliest values, since an interval with equal tails could never hold "no variation at all".
    order = probabilities.argsort()[::-1]
    likely = values[order[: probabilities[order].cumsum().searchsorted(0.9) + 1]]
    return replace(fixed, intervals={**fixed.intervals, name: (float(likely.min()), float(likely.max()))})
