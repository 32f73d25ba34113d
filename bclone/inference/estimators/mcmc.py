"""The Bayesian posterior, where there is a likelihood.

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
from bclone.inference.estimators.bootstrap import Uncertainty
from bclone.inference.search.problem import Problem
from bclone.traces.trace import Floats

SAMPLES = 400
_LEAST_WALKERS, _WALKERS_AN_AXIS = 16, 3
_LEAST_STEPS, _STEPS_AN_AXIS, _MOST_STEPS = 100, 80, 1500
_LEAST_RUNS_TO_WIDEN = 6
_TRIED_STEPS = np.geomspace(1e-5, 0.3, 10)
_IMPOSSIBLE = 1e12


def smooth_likelihood(problem: Problem, stages: Sequence[Stage]) -> Likelihood | None:
    """The likelihood, if the search was on nothing else and it can be sampled."""
    domain, agent, _ = problem.player
    if any(stage.fitness.distance != LIKELIHOOD for stage in stages):
        return None
    found = domain.likelihood(agent, problem.recordings)
    return found if found and found.smooth else None


def most_probable(problem: Problem, likelihood: Likelihood, start: Floats | None = None) -> Floats:
    """The posterior's mode near a point, by default the problem's start. Only the smooth axes move."""
    surprise, point = _surprise(problem, likelihood), (problem.start if start is None else start).copy()
    if len(axes := np.flatnonzero(problem.box.options == 0)):

        def along(own: Floats) -> float:
            return float(surprise(problem.embed(own[None], axes, point))[0])

        point[axes] = scipy.optimize.minimize(along, point[axes], bounds=scipy.optimize.Bounds(0, 1)).x
    return point


def sample_posterior(problem: Problem, likelihood: Likelihood, seed: int) -> Uncertainty:
    """From the problem's start, which a search has brought near the mode."""
    rng, surprise = stream(seed, "posterior"), _surprise(problem, likelihood)
    best = most_probable(problem, likelihood)
    chain, effective = _run_chains(surprise, best, rng, derive(seed, "chains") >> 32)
    draws = rng.permutation(chain)[:SAMPLES]
    # The chains may have met a better value of a flag, or a better valley.
    rival = most_probable(problem, likelihood, draws[surprise(draws).argmin()])
    best = (best, rival)[surprise(np.array([best, rival])).argmin()]
    axes, run_losses = np.flatnonzero(~problem.box.unordered), _run_losses(problem, likelihood, draws)
    if len(axes) and len(problem.recordings) >= _LEAST_RUNS_TO_WIDEN:
        centre, stretch = chain[:, axes].mean(axis=0), _widening(draws[:, axes], run_losses)
        for points in (chain, draws):
            points[:, axes] = (centre + (points[:, axes] - centre) @ stretch).clip(0, 1)
    ends = np.vstack([best, *(np.where(np.eye(len(best), dtype=bool), end, best) for end in (0.0, 1.0))])
    losses = _run_losses(problem, likelihood, ends).sum(axis=1)
    unused = (losses[1:] == losses[0]).reshape(2, -1).all(axis=0)
    low, high = np.percentile(chain, (5, 95), axis=0)
    return Uncertainty(best, low, high, draws, unused, effective_draws=effective)


def _run_losses(problem: Problem, likelihood: Likelihood, points: Floats) -> Floats:
    """Weighted, shape (points, runs). The run that counts most counts once."""
    weights = problem.weights / problem.weights.max()
    sums = [np.bincount(likelihood.runs, likelihood.log_losses(row), len(weights)) for row in problem.numbers(points)]
    return np.nan_to_num(np.reshape(sums, (-1, len(weights))) * weights, nan=_IMPOSSIBLE, posinf=_IMPOSSIBLE)


def _surprise(problem: Problem, likelihood: Likelihood) -> Callable[[Floats], Floats]:
    """Minus the logarithm of the posterior's density, for points of shape (points, axes)."""

    def surprise(points: Floats) -> Floats:
        inside, found = ((points >= 0) & (points <= 1)).all(axis=1), np.full(len(points), np.inf)
        found[inside] = _run_losses(problem, likelihood, points[inside]).sum(axis=1)
        return found + problem.box_prior.surprise(points)

    return surprise


def _run_chains(
    surprise: Callable[[Floats], Floats], best: Floats, rng: np.random.Generator, seed: int
) -> tuple[Floats, float]:
    """The second half of every chain, shape (draws, axes), and how many independent draws that is worth."""
    import emcee

    axes = len(best)
    walkers = max(_LEAST_WALKERS, _WALKERS_AN_AXIS * axes)
    steps = min(_LEAST_STEPS + _STEPS_AN_AXIS * axes, _MOST_STEPS)
    scattered = best + _widths(surprise, best) * rng.standard_normal((walkers, axes))
    # The long step carries a walker from one value of a flag, or one valley, to another.
    moves = [(emcee.moves.DEMove(), 0.9), (emcee.moves.DEMove(gamma0=1.0), 0.1)]
    sampler = emcee.EnsembleSampler(walkers, axes, lambda points: -surprise(points), moves=moves, vectorize=True)
    luck = np.random.RandomState(seed).get_state()
    sampler.run_mcmc(emcee.State(1 - np.abs(1 - np.abs(scattered) % 2), random_state=luck), steps)
    chain = sampler.get_chain(discard=steps // 2)
    # Chains that have mixed have nearly the same mean.
    effective = walkers * chain.var(axis=(0, 1)) / chain.mean(axis=0).var(axis=0, ddof=1)
    return chain.reshape(-1, axes), float(effective.min())


def _widths(surprise: Callable[[Floats], Floats], best: Floats) -> Floats:
    """For each axis, about how far it can move alone before the density has fallen to a third."""
    moves = np.array([-1, 1])[:, None, None, None] * _TRIED_STEPS[:, None, None] * np.eye(len(best))
    rises = surprise((best + moves).reshape(-1, len(best))).reshape(moves.shape[:-1]) - surprise(best[None])
    return np.where(rises.min(axis=0) < 1, _TRIED_STEPS[:, None], _TRIED_STEPS[0]).max(axis=0)


def _widening(draws: Floats, run_losses: Floats) -> Floats:
    """A matrix that stretches the draws where the runs disagree by more than chance, and never narrows them.

    A run's influence on the mean is its loss's covariance with the draws, here in units of their own spread.
    """
    runs, axes = run_losses.shape[1], draws.shape[1]
    white, sizes, directions = np.linalg.svd(draws - draws.mean(axis=0), full_matrices=False)
    influences = (run_losses - run_losses.mean(axis=0)).T @ white / np.sqrt(len(draws))
    variances, ways = np.linalg.eigh(runs * np.atleast_2d(np.cov(influences.T)))
    # Few runs say little about directions, so all are then stretched nearly alike.
    variances += axes / (axes + runs) * (variances.mean() - variances)
    stretch = ways * np.sqrt(np.maximum(variances, 1)) @ ways.T
    return (directions.T / sizes) @ stretch @ (sizes[:, None] * directions)
