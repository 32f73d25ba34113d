"""The search, how sure its result is, and then calibration and the weighing of models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Component, Posterior, Prior
from bclone.core.clones.profile import CurvePoint
from bclone.core.contract.domain import Player
from bclone.core.seeds import derive, stream
from bclone.core.threads import Crew, OnProgress
from bclone.inference.estimators.bootstrap import Uncertainty, find_uncertainty, refine
from bclone.inference.estimators.calibration import ENSEMBLE, calibrate, in_parts
from bclone.inference.estimators.mcmc import most_probable, sample_posterior, smooth_likelihood
from bclone.inference.estimators.model_averaging import left_out_log_densities, model_weights
from bclone.inference.estimators.stretches import worthwhile_factors
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.search.checkpoint import Journal
from bclone.inference.search.problem import Problem
from bclone.inference.search.staged_search import Search
from bclone.traces.errors import InputError

_STRETCH_BUDGET = 250


@dataclass(frozen=True)
class Inference:
    posterior: Posterior
    #: The first model as its own recordings have it, before any calibration.
    readable: Component
    #: The plan's, and any factors for stretches that were kept.
    free: Sequence[str]
    stopped: str
    evaluations: int
    failures: int
    curve: Sequence[CurvePoint]
    #: Free parameters that change no score.
    unused: frozenset[str] = frozenset()
    #: The best values without the plan's left-out runs.
    validation: Player | None = None
    #: Candidates that were scored after the search.
    later_evaluations: int = 0
    #: What the Markov chains are worth, if the draws of `readable` are theirs.
    effective_draws: float | None = None


def infer(plan: FitPlan, prior: Prior, seed: int, crew: Crew, journal: Journal, on_progress: OnProgress) -> Inference:
    """Ctrl-C at any point gives the best so far."""
    if plan.estimate:
        model = _estimated(plan, seed)
        found = Inference(Posterior(plan.player.domain, (model,)), model, plan.free, "estimated", 0, 0, ())
    else:
        found = _searched(plan, prior, seed, crew, journal, on_progress)
    if not plan.leeway or found.stopped == "interrupted":
        return found
    try:
        on_progress("matching whole runs", 0.9)
        return replace(found, posterior=_calibrated(plan, found.readable, seed, crew))
    except KeyboardInterrupt:
        return replace(found, stopped="interrupted")


def _calibrated(plan: FitPlan, first: Component, seed: int, crew: Crew) -> Posterior:
    parts_of_visit = in_parts(plan.player.domain, plan.recordings, plan.weights, crew)
    models = [(first, plan.leeway), *((_estimated(each, seed), each.leeway) for each in plan.companions)]
    results = [calibrate(model, leeway, parts_of_visit, seed) for model, leeway in models]
    densities = np.array([left_out_log_densities(each.plays, parts_of_visit[0]) for each in results])
    weights = model_weights(densities, stream(seed, "weights"))
    parts = (
        replace(each.component, weight=round(weight, 3)) for each, weight in zip(results, weights.tolist(), strict=True)
    )
    return Posterior(plan.player.domain, tuple(parts), calibrated=True)


def _estimated(plan: FitPlan, seed: int) -> Component:
    assert plan.estimate
    _, agent, start = plan.player
    estimates = plan.estimate(ENSEMBLE, stream(seed, "estimate"))
    best, *others = (start | {name: each[name] for name in plan.free if name in each} for each in estimates)
    if not plan.settings.certainty:
        return Component.certain(agent, best)
    draws = np.array([agent.space.numbers(each) for each in others])
    ends = np.percentile(draws, (5, 95), axis=0, method="nearest")
    lows, highs = np.minimum(ends[0], agent.space.numbers(best)), np.maximum(ends[1], agent.space.numbers(best))
    spans = dict(zip(agent.space, zip(lows.tolist(), highs.tolist(), strict=True), strict=True))
    # What the estimate leaves as it is in every draw has no interval.
    intervals = {name: spans[name] for name in plan.free if spans[name][0] < spans[name][1]}
    return Component(agent, best, draws, np.ones(len(draws)), intervals)


def _searched(
    plan: FitPlan, prior: Prior, seed: int, crew: Crew, journal: Journal, on_progress: OnProgress
) -> Inference:
    problem = Problem(plan.player, plan.recordings, plan.weights, plan.free, crew, prior)
    share = 0.5 if plan.settings.certainty else 1.0
    search = Search(problem, plan, seed, lambda doing, done: on_progress(doing, share * done))

    def searched(stopped: str) -> Inference:
        best = Component.certain(plan.player.agent, problem.params(search.best))
        return Inference(
            Posterior(plan.player.domain, (best,)),
            best,
            plan.free,
            stopped,
            search.evaluations,
            search.failures,
            search.curve,
        )

    try:
        search.run(journal)
        if search.failures == search.evaluations:
            raise InputError(f"every simulation failed: the '{plan.player.agent.name}' agent never got a score.")
        if not plan.settings.certainty:
            if not plan.settings.stop and (likelihood := smooth_likelihood(problem, search.stages)):
                search.best = most_probable(problem, likelihood, search.best)
            return searched(search.stopped)
        scored_before = crew.rows_done
        found, validation = problem.narrowed(params=problem.params(search.best)), None
        if plan.factors:
            found, validation = _with_factors(plan, problem, found.player.params, seed, on_progress)
        on_progress("finding intervals", 0.7 if plan.factors else 0.5)
        if likelihood := smooth_likelihood(found, search.stages):
            uncertainty = sample_posterior(found, likelihood, seed)
        else:
            uncertainty = find_uncertainty(found, search.stages, plan.settings.widening, seed, plan.left_out)
        if plan.validation and not validation:
            # A Newton step from the whole fit serves in place of a second search, where there is one.
            if uncertainty.trained is None:
                training = _without_left_out(plan.validation, problem, seed, _within(on_progress, 0.7))
                validation = training.player
            else:
                validation = found.player._replace(params=found.params(uncertainty.trained))
    except KeyboardInterrupt:
        return searched("interrupted")
    model = _component(found, uncertainty)
    return replace(
        searched(search.stopped),
        posterior=Posterior(plan.player.domain, (model,)),
        readable=model,
        free=found.free,
        unused=frozenset(name for name, unused in zip(found.free, uncertainty.unused, strict=True) if unused),
        validation=validation,
        later_evaluations=crew.rows_done - scored_before,
        effective_draws=uncertainty.effective_draws,
    )


def _with_factors(
    plan: FitPlan, problem: Problem, best: Params, seed: int, on_progress: OnProgress
) -> tuple[Problem, Player | None]:
    """Fit without the left-out runs. Returns the whole problem, started at its best and with the factors that those
    runs bear out, and the player that never saw them."""
    found = problem.narrowed(params=best)
    if (part := plan.validation) is None:
        return found, None

    def polish(own: FitPlan, narrowed: Problem) -> Params:
        brief = replace(own, budget=_STRETCH_BUDGET * len(narrowed.free), settings=replace(own.settings, stop=()))
        return _search(narrowed, brief, derive(seed, "stretches"), lambda *_: on_progress("trying stretches", 0.7))

    training = _without_left_out(part, problem, seed, _within(on_progress, 0.5))
    unseen = problem.narrowed(plan.left_out)
    if kept := worthwhile_factors(training, unseen, plan.factors, lambda each: polish(part, each), seed):
        varied = [name for name in plan.free if name in plan.factors] + kept
        free = list(dict.fromkeys([*plan.free, *kept]))
        found = found.narrowed(free=free, params=polish(plan, found.narrowed(free=varied)))
    return found, training.player


def _without_left_out(part: FitPlan, problem: Problem, seed: int, on_progress: OnProgress) -> Problem:
    training = replace(problem, recordings=part.recordings, weights=part.weights)
    return training.narrowed(params=_search(training, part, derive(seed, "trial"), on_progress))


def _within(on_progress: OnProgress, start: float) -> OnProgress:
    return lambda _, done: on_progress("fitting again without some runs", start + 0.2 * done)


def _search(problem: Problem, plan: FitPlan, seed: int, on_progress: OnProgress) -> Params:
    search = Search(problem, plan, seed, on_progress)
    search.run(Journal(None, "", resume=False))
    found = problem.narrowed(params=problem.params(search.best))
    if likelihood := smooth_likelihood(found, search.stages):
        return found.params(most_probable(found, likelihood))
    return found.params(refine(found, search.stages, seed))


def _component(problem: Problem, uncertainty: Uncertainty) -> Component:
    agent, best = problem.player.agent, problem.params(uncertainty.best)
    lows, highs = (problem.box.numbers(end).tolist() for end in (uncertainty.low, uncertainty.high))
    numbers = [agent.space[name].number(best[name]) for name in problem.free]
    intervals = {
        name: (min(low, number), max(high, number))
        for name, low, number, high in zip(problem.free, lows, numbers, highs, strict=True)
    }
    return Component(agent, best, problem.numbers(uncertainty.draws), np.ones(len(uncertainty.draws)), intervals)
