"""Cheap evidence on whether a model is worth a long search and intervals, beside models that are estimated directly."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from bclone.core.clones.clone import DRAWS, Clone, Component, Draw
from bclone.core.clones.profile import Profile, TraceNote
from bclone.core.play.evaluation import yardstick_score
from bclone.core.seeds import stream
from bclone.inference.estimators.bootstrap import RoughEstimator
from bclone.inference.estimators.calibration import Effort, calibrate, in_parts
from bclone.inference.estimators.contract import ModelFit, Resources
from bclone.inference.estimators.model_averaging import left_out_log_densities
from bclone.inference.planning.fit_plan import FitPlan, Screening
from bclone.inference.priors import Prior
from bclone.inference.search.problem import Problem

#: How a fit has stopped whose model clearly lost.
OUTWEIGHED = "outweighed"
_BUDGET, _EFFORT = 80, Effort(draws=48, rounds=1, inflation=0.7)
#: A rough fit of the right model mostly scores under this share of a regression's score on the game's yardstick.
_SHARE_OF_SCORE = 0.92
#: It also seldom loses so much log density on each whole run. Either can happen by chance, so a loss needs both.
_CLEAR_LOSS = 1.0
#: Fewer runs must show as much evidence in all as this many.
_USUAL_RUNS = 6
_NEARLY_ALL, _LOST_WEIGHT = 0.75, 0.05


def screening_after(last: Profile | None, runs: Sequence[TraceNote]) -> Screening | None:
    """A fit of nearly the same runs has already found the model's values, and whether it loses."""
    if not (last and last.fit) or sum(run in last.fit.traces for run in runs) < _NEARLY_ALL * len(runs):
        return "rough fit"
    return "start" if last.models.get(last.agent, 1.0) < _LOST_WEIGHT else None


def settled_early(
    plan: FitPlan, companions: Callable[[], Sequence[Component]], prior: Prior, seed: int, resources: Resources
) -> ModelFit | None:
    """A rough fit of the plan's model, if it clearly loses to a companion or is interrupted. Otherwise None."""
    rough = ModelFit(Component.certain(plan.start.agent, plan.start.params), plan.free, OUTWEIGHED)
    if plan.screening == "rough fit":
        brief = replace(plan, stages=plan.stages[:1], budget=_BUDGET, settings=replace(plan.settings, certainty=False))
        unhurried = resources._replace(on_progress=lambda doing, _: resources.on_progress(doing, 0.0))
        rough = RoughEstimator().fit(brief, prior, seed, unhurried)
    if rough.stopped == "interrupted":
        return rough
    try:
        if not _clearly_loses(plan, [rough.model, *companions()], seed, resources):
            return None
    except KeyboardInterrupt:
        return replace(rough, stopped="interrupted")
    problem = Problem(plan.start, plan.recordings, plan.weights, plan.free, resources.threads, prior)
    model = _left_open(rough.model, problem, seed)
    return replace(rough, model=model, folds=[model] * len(plan.folds), stopped=OUTWEIGHED)


def _clearly_loses(plan: FitPlan, models: Sequence[Component], seed: int, resources: Resources) -> bool:
    domain = plan.start.domain
    part = in_parts(domain, plan.recordings, plan.weights, resources.threads)[0]
    # A model that lost on nearly the same runs stays out until it predicts best.
    needed = 0.0
    if plan.screening == "rough fit":
        players = (Clone.of(Draw(domain, each.agent, each.best)) for each in models)
        score, *scores = (yardstick_score(each, part.recordings, seed) for each in players)
        if score < _SHARE_OF_SCORE * min(scores):
            return False
        needed = _CLEAR_LOSS * max(len(part.recordings), _USUAL_RUNS)
    own, *others = (
        left_out_log_densities(calibrate(model, each.prior_inflation, [part], seed, _EFFORT).plays, part).sum()
        for model, each in zip(models, (plan, *plan.companions), strict=True)
    )
    return bool(max(others) - own > needed)


def _left_open(model: Component, problem: Problem, seed: int) -> Component:
    """With no weight. Its spread was not estimated, so its draws and intervals span each parameter's range."""
    draws, space = problem.numbers(problem.box_prior.draw(DRAWS, stream(seed, "left open"))), model.agent.space
    intervals = {name: (float(space[name].low), float(space[name].high)) for name in problem.free}
    return Component(model.agent, model.best, draws, np.ones(DRAWS), intervals, weight=0.0)
