"""What the estimators share that first search for the best values, and then find the spread around them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.fitness import Stage
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Component
from bclone.core.seeds import derive
from bclone.core.threads import OnProgress
from bclone.inference.estimators.contract import ModelFit, Resources
from bclone.inference.estimators.stretches import worthwhile_factors
from bclone.inference.planning.fit_plan import FitPlan, Fold
from bclone.inference.priors import Prior
from bclone.inference.search.checkpoint import Checkpoint
from bclone.inference.search.problem import Problem
from bclone.inference.search.staged_search import Search
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

_STRETCH_BUDGET = 250


@dataclass
class Uncertainty:
    """All in the unit box, with one entry for each free parameter."""

    best: Floats
    low: Floats
    high: Floats
    #: Shape (resamples, axes).
    draws: Floats
    #: Changing it alone, to either end of its range, changes no score.
    unused: NDArray[np.bool_]
    #: `best` for each of the plan's folds, where finding the spread has given that too.
    of_folds: Sequence[Floats] = ()
    #: How many independent draws the Markov chains are worth. None if the recordings were resampled.
    effective_draws: float | None = None
    #: The places of the shuffled draws, walker by walker and step by step.
    chain_order: Sequence[int] = ()

    def cover(self, axes: NDArray[np.int64], low: Floats, high: Floats) -> None:
        self.low[axes], self.high[axes] = np.minimum(self.low[axes], low), np.maximum(self.high[axes], high)


class SearchingEstimator(ABC):
    """In each of a subclass's methods, the problem starts where a search has ended."""

    @abstractmethod
    def uncertainty(self, problem: Problem, stages: Sequence[Stage], plan: FitPlan, seed: int) -> Uncertainty:
        """The final values and the spread around them."""

    @abstractmethod
    def refined(self, problem: Problem, stages: Sequence[Stage], seed: int) -> Floats:
        """The final values alone."""

    def without_certainty(self, problem: Problem, plan: FitPlan, best: Floats, seed: int) -> Floats:
        """The final values of a fit that was asked for the search alone."""
        return best

    def fit(self, plan: FitPlan, prior: Prior, seed: int, resources: Resources) -> ModelFit:
        problem = Problem(plan.start, plan.recordings, plan.weights, plan.free, resources.threads, prior)
        share = 0.5 if plan.settings.certainty else 1.0
        search = Search(problem, plan, seed, lambda doing, done: resources.on_progress(doing, share * done))

        def searched(best: Floats, stopped: str) -> ModelFit:
            model = Component.certain(plan.start.agent, problem.params(best))
            return ModelFit(model, plan.free, stopped, search.evaluations, search.failures, search.curve)

        try:
            search.run(resources.checkpoint)
            if search.failures == search.evaluations:
                raise InputError(f"every simulation failed: the '{plan.start.agent.name}' agent never got a score.")
            if not plan.settings.certainty:
                return searched(self.without_certainty(problem, plan, search.best, seed), search.stopped)
            found = searched(search.best, search.stopped)
            return self._with_certainty(found, problem, search.stages, plan, seed, resources)
        except KeyboardInterrupt:
            return searched(search.best, "interrupted")

    def _with_certainty(
        self, found: ModelFit, problem: Problem, stages: Sequence[Stage], plan: FitPlan, seed: int, resources: Resources
    ) -> ModelFit:
        scored_before, on_progress = resources.threads.rows_done, resources.on_progress
        final = problem.narrowed(params=found.model.best)
        if plan.factors:
            training = self._searched_fold(plan.folds[0], problem, seed, _within(on_progress, 0.5))
            final = self._with_factors(plan, final, training, seed, on_progress)
        on_progress("finding intervals", 0.7 if plan.factors else 0.5)
        uncertainty = self.uncertainty(final, stages, plan, seed)
        of_folds = uncertainty.of_folds or [
            self._searched_fold(fold, problem.narrowed(free=final.free), seed, _within(on_progress, start)).start
            for fold, start in zip(plan.folds, (0.7, 0.8), strict=False)
        ]
        return replace(
            found,
            model=_component(final, uncertainty),
            free=final.free,
            unused=frozenset(name for name, unused in zip(final.free, uncertainty.unused, strict=True) if unused),
            folds=[_moved(final, uncertainty, best) for best in of_folds],
            later_evaluations=resources.threads.rows_done - scored_before,
            effective_draws=uncertainty.effective_draws,
            chain_order=uncertainty.chain_order,
        )

    def _with_factors(
        self, plan: FitPlan, whole: Problem, training: Problem, seed: int, on_progress: OnProgress
    ) -> Problem:
        """The whole problem with those factors for stretches that the left-out runs bear out."""
        fold = plan.folds[0]

        def polish(own: FitPlan, narrowed: Problem) -> Params:
            brief = replace(own, budget=_STRETCH_BUDGET * len(narrowed.free), settings=replace(own.settings, stop=()))
            seed_of_polish = derive(seed, "stretches")
            return self._search(narrowed, brief, seed_of_polish, lambda *_: on_progress("trying stretches", 0.7))

        unseen = whole.narrowed(fold.left_out)
        kept = worthwhile_factors(training, unseen, plan.factors, lambda each: polish(fold.plan, each), seed)
        if not kept:
            return whole
        varied = [name for name in plan.free if name in plan.factors] + kept
        free = list(dict.fromkeys([*plan.free, *kept]))
        return whole.narrowed(free=free, params=polish(plan, whole.narrowed(free=varied)))

    def _searched_fold(self, fold: Fold, problem: Problem, seed: int, on_progress: OnProgress) -> Problem:
        """The problem of the fold's runs, which starts at their best values."""
        training = problem.narrowed(fold.kept)
        return training.narrowed(params=self._search(training, fold.plan, derive(seed, "trial"), on_progress))

    def _search(self, problem: Problem, plan: FitPlan, seed: int, on_progress: OnProgress) -> Params:
        search = Search(problem, plan, seed, on_progress)
        search.run(Checkpoint())
        found = problem.narrowed(params=problem.params(search.best))
        return found.params(self.refined(found, search.stages, seed))


def _within(on_progress: OnProgress, start: float) -> OnProgress:
    return lambda _, done: on_progress("fitting again without some runs", start + 0.1 * done)


def _moved(problem: Problem, uncertainty: Uncertainty, best: Floats) -> Component:
    """A fold's model. Its draws are spread as the whole fit's are, around its own best values."""
    draws = np.where(problem.box.jumps, best, (uncertainty.draws + best - uncertainty.best).clip(0, 1))
    return Component(problem.draw.agent, problem.params(best), problem.numbers(draws), np.ones(len(draws)))


def _component(problem: Problem, uncertainty: Uncertainty) -> Component:
    agent, best = problem.draw.agent, problem.params(uncertainty.best)
    lows, highs = (problem.box.numbers(end).tolist() for end in (uncertainty.low, uncertainty.high))
    numbers = [agent.space[name].number(best[name]) for name in problem.free]
    intervals = {
        name: (min(low, number), max(high, number))
        for name, low, number, high in zip(problem.free, lows, numbers, highs, strict=True)
    }
    return Component(agent, best, problem.numbers(uncertainty.draws), np.ones(len(uncertainty.draws)), intervals)
