"""The estimator for a noisy simulator with no likelihood: a search, and then simulation-based inference.

In each of a few rounds, candidates from around the posterior so far play the recordings, and their summary statistics
give a better posterior. The libraries for this bring a neural network's framework or a database, and want tens of
thousands of plays, where a game in plain Python affords hundreds.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.fitness import Fitness, Stage
from bclone.core.contract.summaries import Summaries
from bclone.core.seeds import derive, stream
from bclone.inference.estimators.searching import SearchingEstimator, Uncertainty
from bclone.inference.estimators.synthetic_likelihood import Normal, posterior_from
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.search.problem import Problem
from bclone.traces.trace import Floats

_DRAWS = 400
#: Each round's candidates, as multiples of a number that grows with the parameters.
_ROUNDS, _LEAST_CANDIDATES, _CANDIDATES_AN_AXIS = (1, 1, 1, 2), 70, 20
#: The standard deviation of the first candidates in the unit box, and of later ones over the posterior's.
_FIRST_SPREAD, _WIDER = 0.12, 1.7
#: No model is the person, so a game's own statistic is matched no closer than this, in noticeable differences.
_MATCH = 0.2
#: A flag's other value is plausible if it scores within so many standard deviations of the luck of some tries.
_TRIES_OF_AN_OPTION, _PLAUSIBLE = 6, 3.0


class SimulationBasedEstimator(SearchingEstimator):
    def uncertainty(self, problem: Problem, stages: Sequence[Stage], plan: FitPlan, seed: int) -> Uncertainty:
        simulations = _Simulations(problem, stages[-1].fitness, seed)
        best, draws = simulations.posterior()
        unused, prior = simulations.unused(best), problem.box_prior
        draws = np.where(problem.box.unordered, draws, best + plan.settings.widening * (draws - best)).clip(0, 1)
        draws[:, unused] = prior.draw(_DRAWS, stream(seed, "unused"))[:, unused]
        best[unused] = prior.mean[unused]
        kept = (np.isin(np.arange(len(problem.recordings)), fold.kept) for fold in plan.folds)
        of_folds = [simulations.middle(simulations.draws_given(problem.weights * each)) for each in kept]
        low, high = np.percentile(draws, (5, 95), axis=0)
        return Uncertainty(best, low, high, draws, unused, of_folds)

    def refined(self, problem: Problem, stages: Sequence[Stage], seed: int) -> Floats:
        return problem.start


class _Simulations:
    """The candidates near the posterior, with the statistics of their plays. All points lie in the unit box."""

    def __init__(self, problem: Problem, fitness: Fitness, seed: int) -> None:
        domain, agent, _ = problem.draw
        self._problem, self._seed, self._rng = problem, seed, stream(seed, "simulations")
        self._summaries = Summaries(domain, agent, problem.recordings, fitness.signals)
        # Flags and choices have no slope. Candidates take turns with their plausible values.
        self._axes = np.flatnonzero(~problem.box.unordered)
        self._options = {
            axis: _plausible(problem, fitness, axis, seed) for axis in np.flatnonzero(problem.box.unordered).tolist()
        }
        self._points, self._plays = np.empty((0, len(self._axes))), np.empty((0, *self._summaries.observed.shape))

    def posterior(self) -> tuple[Floats, Floats]:
        """Its middle, and draws."""
        axes, problem = self._axes, self._problem
        spread = np.minimum(_FIRST_SPREAD, _WIDER * problem.box_prior.spread[axes])
        proposal, draws = Normal(problem.start[axes], np.diag(spread**2)), self._whole(np.empty((_DRAWS, 0)), axes[:0])
        for number, multiple in enumerate(_ROUNDS if len(axes) else ()):
            fresh = proposal.draw(multiple * max(_LEAST_CANDIDATES, _CANDIDATES_AN_AXIS * len(axes)), self._rng)
            seeds = [derive(self._seed, f"round {number}", index) for index in range(len(fresh))]
            near = proposal.holds(self._points)
            self._points = np.vstack([self._points[near], fresh])
            self._plays = np.concatenate([self._plays[near], self._play(self._whole(fresh, axes), seeds)])
            draws = self.draws_given(problem.weights)
            covariance = np.atleast_2d(np.cov(draws[:, axes].T)) + 1e-12 * np.eye(len(axes))
            proposal = Normal(draws[:, axes].mean(axis=0), _WIDER**2 * covariance)
        return self.middle(draws), draws

    def draws_given(self, weights: Floats) -> Floats:
        """From the plays so far, with this weight on each recording."""
        axes, summaries = self._axes, self._summaries
        if not len(axes):
            return self._whole(np.empty((_DRAWS, 0)), axes)
        simulated, observed = (summaries.mean(each, weights) for each in (self._plays, summaries.observed))
        tolerance, prior = _MATCH * summaries.declared, self._problem.box_prior.on(axes)
        found = posterior_from(self._points, simulated, observed, tolerance, prior, self._rng)
        return self._whole(found.draw(_DRAWS, self._rng), axes)

    def middle(self, draws: Floats) -> Floats:
        point = np.median(draws, axis=0)
        point[list(self._options)] = [values[0] for values in self._options.values()]
        return point

    def unused(self, point: Floats) -> NDArray[np.bool_]:
        """The axes that change no statistic when they alone go to an end of their range."""
        ends = np.vstack([point, *(np.where(np.eye(len(point), dtype=bool), end, point) for end in (0.0, 1.0))])
        plays = np.nan_to_num(self._play(ends, [derive(self._seed, "ends")] * len(ends)))
        return np.asarray((plays[1:] == plays[0]).all(axis=(1, 2)).reshape(2, -1).all(axis=0))

    def _whole(self, partial: Floats, axes: NDArray[np.int64]) -> Floats:
        points = self._problem.embed(partial, axes, self._problem.start)
        for axis, values in self._options.items():
            points[:, axis] = self._rng.choice(values, len(points))
        return points

    def _play(self, points: Floats, seeds: Sequence[int]) -> Floats:
        threads = self._problem.threads
        shares = np.array_split(np.arange(len(points)), min(threads.size, len(points)))
        batches = [self._problem.numbers(points[share]) for share in shares]
        return np.concatenate(
            list(threads.map(self._summaries.play, batches, [[seeds[n] for n in share] for share in shares]))
        )


def _plausible(problem: Problem, fitness: Fitness, axis: int, seed: int) -> Floats:
    """The values of a flag or a choice that match about as well as the best, which comes first."""
    values = (np.arange(problem.box.options[axis]) + 0.5) / problem.box.options[axis]
    points = problem.embed(values[:, None], np.array([axis]), problem.start)
    objectives = (problem.objective(fitness, derive(seed, "option", count)) for count in range(_TRIES_OF_AN_OPTION))
    scores = np.hstack([problem.parts(objective, points) for objective in objectives])
    order = np.argsort(means := scores.mean(axis=1), kind="stable")
    return values[order[means[order] <= means[order[0]] + _PLAUSIBLE * scores[order[0]].std(ddof=1)]]
