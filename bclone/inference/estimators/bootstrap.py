"""The estimator for any model: a search, and then refits of resampled recordings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.fitness import Fitness, Objective, Stage
from bclone.core.seeds import derive, stream
from bclone.inference.estimators.alternatives import best_alternative, plausible_alternatives
from bclone.inference.estimators.blocks import RESAMPLES, Blocks
from bclone.inference.estimators.one_step_bootstrap import descend, refit
from bclone.inference.estimators.searching import SearchingEstimator, Uncertainty
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.search.problem import Problem, Scorer
from bclone.traces.trace import Floats

_LEAST_BLOCKS = 5
_LEAST_AFFECTED_BLOCKS = 8
_PERCENTILES = (5, 95)
_MORE_SAMPLES = 1.4
#: Beyond twice as many runs, the Hessian is measured on a sample of this size.
_SAMPLED_RUNS = 9


class _ResampledStage(NamedTuple):
    axes: NDArray[np.int64]
    objective: Objective
    blocks: Blocks
    fitness: Fitness


class BootstrapEstimator(SearchingEstimator):
    def uncertainty(self, problem: Problem, stages: Sequence[Stage], plan: FitPlan, seed: int) -> Uncertainty:
        return _resample(problem, stages, plan.settings.widening, seed, plan.left_out)

    def refined(self, problem: Problem, stages: Sequence[Stage], seed: int) -> Floats:
        return _refine(problem, stages, seed)


def _refine(problem: Problem, stages: Sequence[Stage], seed: int) -> Floats:
    """Finish a random agent's search from the problem's start, on random numbers that it has not seen."""
    point, prior, rng = problem.start.copy(), problem.box_prior, stream(seed, "settling")
    if not problem.draw.agent.random or not (resampled := _resampled_stages(problem, stages, seed)):
        return point
    axes, objective, *_ = resampled[0]
    if len(smooth := axes[~problem.box.jumps[axes]]):
        point[smooth] = descend(_scorer(problem, objective, point, smooth), point[smooth], prior.on(smooth), rng)
    return _with_best_jumps(problem, resampled[0], point, rng)


def _with_best_jumps(problem: Problem, stage: _ResampledStage, start: Floats, rng: np.random.Generator) -> Floats:
    point = start.copy()
    if len(jumping := stage.axes[problem.box.jumps[stage.axes]]):
        score = _scorer(problem, stage.objective, point, jumping)
        point[jumping] = best_alternative(score, stage.blocks, point[jumping], problem.box_prior.mean[jumping], rng)
    return point


def _resample(
    problem: Problem, stages: Sequence[Stage], widening: float, seed: int, left_out: Sequence[int]
) -> Uncertainty:
    """The spread around the problem's start. For a random agent this also refines the start."""
    rng = stream(seed, "resampling")
    prior, random, count = problem.box_prior, problem.draw.agent.random, len(problem.free)
    resampled = _resampled_stages(problem, stages, seed)
    measured, unused = np.zeros((2, count), bool)
    affected = np.zeros(count, np.int64)
    best = _with_best_jumps(problem, resampled[0], problem.start, rng) if random and resampled else problem.start.copy()
    found = Uncertainty(best, np.ones(count), np.zeros(count), prior.draw(RESAMPLES, rng), unused)
    for stage_axes, objective, blocks, fitness in resampled if random else resampled[::-1]:
        # For a scripted agent, the last stage that moved a parameter has the say on it.
        if not len(axes := stage_axes if random else stage_axes[~measured[stage_axes]]):
            continue
        # A scripted agent's score is a cone or a rugged plain, and never a smooth quadratic.
        jumping = axes[problem.box.jumps[axes]] if random else axes
        smooth = np.setdiff1d(axes, jumping)
        if len(smooth):
            score, on_sample = _scorer(problem, objective, found.best, smooth), None
            if len(problem.recordings) > 2 * _SAMPLED_RUNS:
                sample = problem.sampled(_SAMPLED_RUNS)
                on_sample = _scorer(sample, _fresh_objective(sample, fitness, seed), found.best, smooth)
            refits = refit(score, blocks, found.best[smooth], prior.on(smooth), widening, rng, on_sample)
            found.best[smooth], drawn = refits.best, refits.resampled
            found.trained = found.best.copy() if found.trained is None else found.trained
            found.trained[smooth] = refits.of_parts(~np.isin(objective.runs, left_out))
            # A later stage holds most parameters still, so it knows less about how they move together.
            first_time = ~measured[smooth]
            found.draws[:, smooth[first_time]] = drawn[:, first_time]
            found.cover(smooth, *np.percentile(drawn, _PERCENTILES, axis=0))
        if len(jumping):
            score = _scorer(problem, objective, found.best, jumping)
            others = plausible_alternatives(score, blocks, found.best[jumping], problem.box.unordered[jumping], rng)
            found.draws[:, jumping] = others[rng.integers(len(others), size=RESAMPLES)]
            found.cover(jumping, others.min(axis=0), others.max(axis=0))
        counts = _affected_blocks(_scorer(problem, objective, found.best, axes), blocks, found.best[axes])
        affected[axes], measured[axes] = np.maximum(affected[axes], counts), True
    unused[:] = measured & (affected == 0)
    # Resampling a handful of events is no measure: if none of three runs wandered, no resample does either.
    too_few = random & ~problem.box.jumps & (affected < _LEAST_AFFECTED_BLOCKS)
    unknown = np.flatnonzero((affected == 0) | too_few)
    found.cover(unknown, *prior.on(unknown).interval)
    found.best[unused] = prior.mean[unused]
    return found


def _resampled_stages(problem: Problem, stages: Sequence[Stage], seed: int) -> list[_ResampledStage]:
    """Each stage that has something to fit, and enough blocks to resample."""
    found = []
    for stage in (each for each in stages if not each.supposing):
        fitness = replace(stage.fitness, samples=round(_MORE_SAMPLES * stage.fitness.samples))
        axes, objective = problem.axes(stage.only), _fresh_objective(problem, fitness, seed)
        blocks = Blocks(objective.runs, stream(seed, "blocks"))
        if len(axes) and len(blocks) >= _LEAST_BLOCKS:
            found.append(_ResampledStage(axes, objective, blocks, fitness))
    return found


def _fresh_objective(problem: Problem, fitness: Fitness, seed: int) -> Objective:
    return problem.objective(fitness, derive(seed, "fresh samples"))


def _scorer(problem: Problem, objective: Objective, rest: Floats, axes: NDArray[np.int64]) -> Scorer:
    """For points that give only these axes."""
    fixed = rest.copy()
    return lambda points: problem.parts(objective, problem.embed(points, axes, fixed))


def _affected_blocks(score: Scorer, blocks: Blocks, point: Floats) -> NDArray[np.int64]:
    """For each axis, how many blocks score differently when it alone goes to an end of its range."""
    each = np.eye(len(point), dtype=bool)
    shares = blocks.shares(score(np.vstack([point, np.where(each, 0.0, point), np.where(each, 1.0, point)])))
    changed = ~(np.abs(shares[1:] - shares[0]) <= 1e-9 * abs(shares[0].sum()))
    return changed.reshape(2, len(point), -1).any(axis=0).sum(axis=1)
