"""What the estimators share that first search for the best values, and then find the spread around them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.fitness import Stage
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Component, Draw
from bclone.core.seeds import derive
from bclone.core.threads import OnProgress
from bclone.inference.estimators.contract import ModelFit, Resources
from bclone.inference.estimators.stretches import worthwhile_factors
from bclone.inference.planning.fit_plan import FitPlan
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
    #: `best`, with its smooth parameters refitted without the left-out runs. None if there was no such refit.
    trained: Floats | None = None
    #: How many independent draws the Markov chains are worth. None if the recordings were resampled.
    effective_draws: float | None = None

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

    def without_certainty(self, problem: Problem, plan: FitPlan, best: Floats) -> Floats:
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
                return searched(self.without_certainty(problem, plan, search.best), search.stopped)
            found = searched(search.best, search.stopped)
            return self._with_certainty(found, problem, search.stages, plan, seed, resources)
        except KeyboardInterrupt:
            return searched(search.best, "interrupted")

    def _with_certainty(
        self, found: ModelFit, problem: Problem, stages: Sequence[Stage], plan: FitPlan, seed: int, resources: Resources
    ) -> ModelFit:
        scored_before, on_progress = resources.threads.rows_done, resources.on_progress
        final, validation = problem.narrowed(params=found.model.best), None
        if plan.factors and plan.validation:
            training = self._without_left_out(plan.validation, problem, seed, _within(on_progress, 0.5))
            final, validation = self._with_factors(plan, final, training, seed, on_progress), training.draw
        on_progress("finding intervals", 0.7 if plan.factors else 0.5)
        uncertainty = self.uncertainty(final, stages, plan, seed)
        if plan.validation and not validation:
            validation = self._validation(plan.validation, problem, final, uncertainty, seed, on_progress)
        return replace(
            found,
            model=_component(final, uncertainty),
            free=final.free,
            unused=frozenset(name for name, unused in zip(final.free, uncertainty.unused, strict=True) if unused),
            validation=validation,
            later_evaluations=resources.threads.rows_done - scored_before,
            effective_draws=uncertainty.effective_draws,
        )

    def _validation(
        self, part: FitPlan, problem: Problem, final: Problem, found: Uncertainty, seed: int, on_progress: OnProgress
    ) -> Draw:
        """A Newton step from the whole fit serves in place of a second search, where there is one."""
        if found.trained is None:
            return self._without_left_out(part, problem, seed, _within(on_progress, 0.7)).draw
        return final.draw._replace(params=final.params(found.trained))

    def _with_factors(
        self, plan: FitPlan, whole: Problem, training: Problem, seed: int, on_progress: OnProgress
    ) -> Problem:
        """The whole problem with those factors for stretches that the left-out runs bear out."""
        part = plan.validation
        assert part

        def polish(own: FitPlan, narrowed: Problem) -> Params:
            brief = replace(own, budget=_STRETCH_BUDGET * len(narrowed.free), settings=replace(own.settings, stop=()))
            seed_of_polish = derive(seed, "stretches")
            return self._search(narrowed, brief, seed_of_polish, lambda *_: on_progress("trying stretches", 0.7))

        unseen = whole.narrowed(plan.left_out)
        kept = worthwhile_factors(training, unseen, plan.factors, lambda each: polish(part, each), seed)
        if not kept:
            return whole
        varied = [name for name in plan.free if name in plan.factors] + kept
        free = list(dict.fromkeys([*plan.free, *kept]))
        return whole.narrowed(free=free, params=polish(plan, whole.narrowed(free=varied)))

    def _without_left_out(self, part: FitPlan, problem: Problem, seed: int, on_progress: OnProgress) -> Problem:
        training = replace(problem, recordings=part.recordings, weights=part.weights)
        return training.narrowed(params=self._search(training, part, derive(seed, "trial"), on_progress))

    def _search(self, problem: Problem, plan: FitPlan, seed: int, on_progress: OnProgress) -> Params:
        search = Search(problem, plan, seed, on_progress)
        search.run(Checkpoint())
        found = problem.narrowed(params=problem.params(search.best))
        return found.params(self.refined(found, search.stages, seed))


def _within(on_progress: OnProgress, start: float) -> OnProgress:
    return lambda _, done: on_progress("fitting again without some runs", start + 0.2 * done)


def _component(problem: Problem, uncertainty: Uncertainty) -> Component:
    agent, best = problem.draw.agent, problem.params(uncertainty.best)
    lows, highs = (problem.box.numbers(end).tolist() for end in (uncertainty.low, uncertainty.high))
    numbers = [agent.space[name].number(best[name]) for name in problem.free]
    intervals = {
        name: (min(low, number), max(high, number))
        for name, low, number, high in zip(problem.free, lows, numbers, highs, strict=True)
    }
    return Component(agent, best, problem.numbers(uncertainty.draws), np.ones(len(uncertainty.draws)), intervals)
