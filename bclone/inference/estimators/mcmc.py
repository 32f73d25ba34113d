"""The estimator where there is a likelihood: a search, and then samples of the Bayesian posterior.

An ensemble of Markov chains moves by differential evolution (ter Braak 2006), in emcee (Foreman-Mackey et al. 2013).
People differ from run to run more than a model's own chance allows. So the draws are then widened to the spread that
the runs themselves show, by the infinitesimal jackknife (Giordano and Broderick 2023).
"""

from collections.abc import Callable, Sequence

import numpy as np
import scipy

from bclone.controllers.fitness import LIKELIHOOD, Stage
from bclone.core.contract.parts.likelihoods import Likelihood
from bclone.core.seeds import derive, stream
from bclone.inference.estimators.searching import SearchingEstimator, Uncertainty
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.search.problem import Problem
from bclone.traces.trace import Floats

SAMPLES = 400
_LEAST_WALKERS, _WALKERS_AN_AXIS = 16, 3
_LEAST_STEPS, _STEPS_AN_AXIS, _MOST_STEPS = 100, 80, 1500
_LEAST_RUNS_TO_WIDEN = 6
_TRIED_STEPS = np.geomspace(1e-5, 0.3, 10)
_IMPOSSIBLE = 1e12


class McmcEstimator(SearchingEstimator):
    def uncertainty(self, problem: Problem, stages: Sequence[Stage], plan: FitPlan, seed: int) -> Uncertainty:
        return _sample_posterior(problem, _likelihood_of(problem), seed)

    def refined(self, problem: Problem, stages: Sequence[Stage], seed: int) -> Floats:
        return most_probable(problem, _likelihood_of(problem))

    def without_certainty(self, problem: Problem, plan: FitPlan, best: Floats, seed: int) -> Floats:
        """A stopping rule is the user's own end of the search."""
        return best if plan.settings.stop else most_probable(problem, _likelihood_of(problem), best)


def can_be_sampled(plan: FitPlan) -> bool:
    """Whether the search is on nothing but a smooth likelihood."""
    domain, agent, _ = plan.start
    stages = (stage for stage in plan.stages if stage.only is None or not set(stage.only).isdisjoint(plan.free))
    if any(stage.fitness.distance != LIKELIHOOD for stage in stages):
        return False
    found = domain.likelihood(agent, plan.recordings)
    return bool(found and found.smooth)


def _likelihood_of(problem: Problem) -> Likelihood:
    domain, agent, _ = problem.draw
    found = domain.likelihood(agent, problem.recordings)
    assert found
    return found


def most_probable(problem: Problem, likelihood: Likelihood, start: Floats | None = None) -> Floats:
    """The posterior's mode near a point, by default the problem's start. Only the smooth axes move."""
    neg_log_posterior = _neg_log_posterior(problem, likelihood)
    point = (problem.start if start is None else start).copy()
    if len(axes := np.flatnonzero(problem.box.options == 0)):

        def along(own: Floats) -> float:
            return float(neg_log_posterior(problem.embed(own[None], axes, point))[0])

        point[axes] = scipy.optimize.minimize(along, point[axes], bounds=scipy.optimize.Bounds(0, 1)).x
    return point


def _sample_posterior(problem: Problem, likelihood: Likelihood, seed: int) -> Uncertainty:
    """Draws and intervals, from a problem whose start a search has brought near the mode."""
    rng = stream(seed, "posterior")
    neg_log_posterior = _neg_log_posterior(problem, likelihood)
    best = most_probable(problem, likelihood)
    chains, effective = _run_chains(neg_log_posterior, best, rng, derive(seed, "chains") >> 32)
    steps, walkers, _ = chains.shape
    chain, picked = chains.reshape(steps * walkers, -1), rng.permutation(steps * walkers)[:SAMPLES]
    draws, order = chain[picked], np.lexsort((picked, picked % walkers)).tolist()
    # The chains may have met a better value of a flag, or a better valley.
    rival = most_probable(problem, likelihood, draws[neg_log_posterior(draws).argmin()])
    best = (best, rival)[neg_log_posterior(np.array([best, rival])).argmin()]
    axes = np.flatnonzero(~problem.box.unordered)
    run_losses = _run_losses(problem, likelihood, draws)
    if len(axes) and len(problem.recordings) >= _LEAST_RUNS_TO_WIDEN:
        centre, stretch = chain[:, axes].mean(axis=0), _widening(draws[:, axes], run_losses)
        for points in (chain, draws):
            points[:, axes] = (centre + (points[:, axes] - centre) @ stretch).clip(0, 1)
    ends = np.vstack([best, *(np.where(np.eye(len(best), dtype=bool), end, best) for end in (0.0, 1.0))])
    losses = _run_losses(problem, likelihood, ends).sum(axis=1)
    unused = (losses[1:] == losses[0]).reshape(2, -1).all(axis=0)
    low, high = np.percentile(chain, (5, 95), axis=0)
    return Uncertainty(best, low, high, draws, unused, effective_draws=effective, chain_order=order)


def _run_losses(problem: Problem, likelihood: Likelihood, points: Floats) -> Floats:
    """Weighted, shape (points, runs). The run that counts most counts once."""
    weights = problem.weights / problem.weights.max()
    sums = [np.bincount(likelihood.runs, likelihood.log_losses(row), len(weights)) for row in problem.numbers(points)]
    return np.nan_to_num(np.reshape(sums, (-1, len(weights))) * weights, nan=_IMPOSSIBLE, posinf=_IMPOSSIBLE)


def _neg_log_posterior(problem: Problem, likelihood: Likelihood) -> Callable[[Floats], Floats]:
    """Minus the logarithm of the posterior's density, for points of shape (points, axes)."""

    def neg_log_posterior(points: Floats) -> Floats:
        inside, found = ((points >= 0) & (points <= 1)).all(axis=1), np.full(len(points), np.inf)
        found[inside] = _run_losses(problem, likelihood, points[inside]).sum(axis=1)
        return found + problem.box_prior.neg_log_density(points)

    return neg_log_posterior


def _run_chains(
    neg_log_posterior: Callable[[Floats], Floats], best: Floats, rng: np.random.Generator, seed: int
) -> tuple[Floats, float]:
    """The second half of every chain, shape (steps, walkers, axes), and how many independent draws that is worth."""
    import emcee

    axes = len(best)
    walkers = max(_LEAST_WALKERS, _WALKERS_AN_AXIS * axes)
    steps = min(_LEAST_STEPS + _STEPS_AN_AXIS * axes, _MOST_STEPS)
    scattered = best + _widths(neg_log_posterior, best) * rng.standard_normal((walkers, axes))
    # The long step carries a walker from one value of a flag, or one valley, to another.
    moves = [(emcee.moves.DEMove(), 0.9), (emcee.moves.DEMove(gamma0=1.0), 0.1)]
    sampler = emcee.EnsembleSampler(
        walkers, axes, lambda points: -neg_log_posterior(points), moves=moves, vectorize=True
    )
    rng_state = np.random.RandomState(seed).get_state()
    reflected = 1 - np.abs(1 - np.abs(scattered) % 2)
    sampler.run_mcmc(emcee.State(reflected, random_state=rng_state), steps)
    chain = sampler.get_chain(discard=steps // 2)
    # Chains that have mixed have nearly the same mean.
    effective = walkers * chain.var(axis=(0, 1)) / chain.mean(axis=0).var(axis=0, ddof=1)
    return chain, float(effective.min())


def _widths(neg_log_posterior: Callable[[Floats], Floats], best: Floats) -> Floats:
    """For each axis, about how far it can move alone before the density has fallen to a third."""
    moves = np.array([-1, 1])[:, None, None, None] * _TRIED_STEPS[:, None, None] * np.eye(len(best))
    rises = neg_log_posterior((best + moves).reshape(-1, len(best))).reshape(moves.shape[:-1]) - neg_log_posterior(
        best[None]
    )
    return np.where(rises.min(axis=0) < 1, _TRIED_STEPS[:, None], _TRIED_STEPS[0]).max(axis=0)


def _widening(draws: Floats, run_losses: Floats) -> Floats:
    """A matrix that stretches the draws where the runs disagree by more than chance, and never narrows them.

    A run's influence on the mean is its loss's covariance with the draws, here in units of their own spread.
    """
    runs, axes = run_losses.shape[1], draws.shape[1]
    whitened, singular_values, directions = np.linalg.svd(draws - draws.mean(axis=0), full_matrices=False)
    # ψ_n = Cov(θ, ℓ_n) over the posterior, and the jackknife's covariance is N · Cov_n(ψ_n).
    influences = (run_losses - run_losses.mean(axis=0)).T @ whitened / np.sqrt(len(draws))
    variances, eigenvectors = np.linalg.eigh(runs * np.atleast_2d(np.cov(influences.T)))
    # Few runs say little about directions, so all are then stretched nearly alike.
    variances += axes / (axes + runs) * (variances.mean() - variances)
    stretch = eigenvectors * np.sqrt(np.maximum(variances, 1)) @ eigenvectors.T
    return (directions.T / singular_values) @ stretch @ (singular_values[:, None] * directions)
