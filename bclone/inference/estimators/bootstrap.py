"""The estimator for any model: a search, and then refits of resampled recordings."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.fitness import Fitness, Objective, Stage
from bclone.core.seeds import derive, stream
from bclone.inference.estimators.alternatives import best_alternative, plausible_alternatives
from bclone.inference.estimators.blocks import RESAMPLES, Blocks
from bclone.inference.estimators.one_step_bootstrap import Quadratic, Refits, descend, refit, step_on_all
from bclone.inference.estimators.searching import SearchingEstimator, Uncertainty
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.search.problem import Problem, Scorer
from bclone.traces.trace import Floats

_LEAST_BLOCKS = 5
_LEAST_AFFECTED_BLOCKS = 8
_PERCENTILES = (5, 95)
_MORE_SAMPLES = 1.4
_MOST_WORSE = 0.05
#: Beyond twice as many runs, the descent is on a sample of this size.
_SAMPLED_RUNS = 9
# Far from the minimum, an early step can be short by chance.
_ROUGH_RUNS, _ROUGH_STEPS = 6, 4
# The refits' walk. More axes bend the valley more, and more runs leave so little doubt that it hardly bends.
_LEAST_BATCHES, _AXES_A_BATCH, _RUNS_IN_ALL_BATCHES = 2, 2, 120


class _ResampledStage(NamedTuple):
    axes: NDArray[np.int64]
    objective: Objective
    blocks: Blocks
    fitness: Fitness


class BootstrapEstimator(SearchingEstimator):
    def uncertainty(self, problem: Problem, stages: Sequence[Stage], plan: FitPlan, seed: int) -> Uncertainty:
        return _resample(problem, stages, plan.settings.widening, seed, [fold.kept for fold in plan.folds])

    def refined(self, problem: Problem, stages: Sequence[Stage], seed: int) -> Floats:
        return _refine(problem, stages, seed)


class RoughEstimator(BootstrapEstimator):
    """After a brief search, a few Newton steps on a few runs come nearer than a search of the same cost."""

    def without_certainty(self, problem: Problem, plan: FitPlan, best: Floats, seed: int) -> Floats:
        sample, point, (stage, *_) = problem.sampled(_ROUGH_RUNS), best.copy(), plan.stages
        axes = problem.axes(stage.only)
        smooth = axes[~problem.box.jumps[axes]]
        score = _scorer(sample, _fresh_objective(sample, stage.fitness, seed), best, smooth)
        point[smooth] = descend(
            score, best[smooth], problem.box_prior.on(smooth), stream(seed, "rough"), _ROUGH_STEPS
        ).centre
        return point


def _refine(problem: Problem, stages: Sequence[Stage], seed: int) -> Floats:
    """Finish a random agent's search from the problem's start, on random numbers that it has not seen."""
    point, rng = problem.start.copy(), stream(seed, "settling")
    if not problem.draw.agent.random or not (resampled := _resampled_stages(problem, stages, seed)):
        return point
    axes = resampled[0].axes
    if len(smooth := axes[~problem.box.jumps[axes]]):
        point[smooth] = _descend(problem, resampled[0], point, smooth, seed, rng).centre
    return _with_best_jumps(problem, resampled[0], point, rng)


def _descend(
    problem: Problem,
    stage: _ResampledStage,
    start: Floats,
    axes: NDArray[np.int64],
    seed: int,
    rng: np.random.Generator,
) -> Quadratic:
    score, prior = _scorer(problem, stage.objective, start, axes), problem.box_prior.on(axes)
    if len(problem.recordings) <= 2 * _SAMPLED_RUNS:
        return descend(score, start[axes], prior, rng)
    sample = problem.sampled(_SAMPLED_RUNS)
    objective = _fresh_objective(sample, stage.fitness, seed)
    on_sample = descend(_scorer(sample, objective, start, axes), start[axes], prior, rng)
    return step_on_all(score, on_sample, len(objective.runs) / stage.blocks.parts, rng)


def _with_best_jumps(problem: Problem, stage: _ResampledStage, start: Floats, rng: np.random.Generator) -> Floats:
    point = start.copy()
    if len(jumping := stage.axes[problem.box.jumps[stage.axes]]):
        score = _scorer(problem, stage.objective, point, jumping)
        point[jumping] = best_alternative(score, stage.blocks, point[jumping], problem.box_prior.mean[jumping], rng)
    return point


def _resample(
    problem: Problem, stages: Sequence[Stage], widening: float, seed: int, folds: Sequence[Sequence[int]]
) -> Uncertainty:
    """The spread around the problem's start. For a random agent this also refines the start.

    Args:
        folds: The places of the runs that each fold keeps.
    """
    rng = stream(seed, "resampling")
    prior, random, count = problem.box_prior, problem.draw.agent.random, len(problem.free)
    resampled = _resampled_stages(problem, stages, seed)
    measured, unused = np.zeros((2, count), bool)
    affected = np.zeros(count, np.int64)
    found = Uncertainty(problem.start.copy(), np.ones(count), np.zeros(count), prior.draw(RESAMPLES, rng), unused)
    of_folds = np.full((len(folds), count), np.nan)
    for stage in resampled if random else resampled[::-1]:
        stage_axes, objective, blocks, fitness = stage
        # For a scripted agent, the last stage that moved a parameter has the say on it.
        if not len(axes := stage_axes if random else stage_axes[~measured[stage_axes]]):
            continue
        # A scripted agent's score is a cone or a rugged plain, and never a smooth quadratic.
        jumping = axes[problem.box.jumps[axes]] if random else axes
        if len(smooth := np.setdiff1d(axes, jumping)):
            near = _descend(problem, stage, found.best, smooth, seed, rng)
            found.best[smooth] = near.centre
        if random and stage is resampled[0]:
            found.best = _with_best_jumps(problem, stage, found.best, rng)
        if len(jumping):
            score = _scorer(problem, objective, found.best, jumping)
            others = plausible_alternatives(score, blocks, found.best[jumping], problem.box.unordered[jumping], rng)
            found.draws[:, jumping] = others[rng.integers(len(others), size=RESAMPLES)]
            found.cover(jumping, others.min(axis=0), others.max(axis=0))
        if len(smooth):
            # Each batch of refits has its own random numbers, and its own plausible flags and route.
            rests = problem.embed(found.draws[: _batches(len(smooth), problem), jumping], jumping, found.best)
            scorers = [
                _scorer(problem, _fresh_objective(problem, fitness, derive(seed, "batch", batch)), rest, smooth)
                for batch, rest in enumerate(rests)
            ]
            subsets = [np.isin(objective.runs, kept) for kept in folds]
            # Runs in which nothing is scored leave a fold nothing to refit.
            subsets = subsets if all(map(np.any, subsets)) else []
            refits = refit(scorers, blocks, near, subsets, rng)
            if any(problem.draw.agent.space[problem.free[axis]].kind == "integer" for axis in smooth):
                refits = _kept_on_its_stair(refits, near.centre, _scorer(problem, objective, found.best, smooth))
            drawn = (refits.best + widening * (refits.resampled - refits.best)).clip(0, 1)
            found.best[smooth] = refits.best
            if subsets:
                of_folds[:, smooth] = refits.of_subsets
            # A later stage holds most parameters still, so it knows less about how they move together.
            first_time = ~measured[smooth]
            found.draws[:, smooth[first_time]] = drawn[:, first_time]
            found.cover(smooth, *np.percentile(drawn, _PERCENTILES, axis=0))
        counts = _affected_blocks(_scorer(problem, objective, found.best, axes), blocks, found.best[axes])
        affected[axes], measured[axes] = np.maximum(affected[axes], counts), True
    unused[:] = measured & (affected == 0)
    # Resampling a handful of events is no measure: if none of three runs wandered, no resample does either.
    too_few = random & ~problem.box.jumps & (affected < _LEAST_AFFECTED_BLOCKS)
    unknown = np.flatnonzero((affected == 0) | too_few)
    found.cover(unknown, *prior.on(unknown).interval)
    found.best[unused] = prior.mean[unused]
    if np.isfinite(of_folds).any():
        points = np.where(np.isnan(of_folds) | unused, found.best, of_folds)
        found.of_folds = [
            _with_own_jumps(problem.narrowed(kept), stages, point, seed)
            for kept, point in zip(folds, points, strict=True)
        ]
    return found


def _kept_on_its_stair(refits: Refits, start: Floats, score: Scorer) -> Refits:
    """A whole number makes the score a staircase, on which Newton's steps can end far above their start."""
    before, after = score(np.array([start, refits.best])).mean(axis=1)
    if after <= before + _MOST_WORSE * abs(before):
        return refits
    return Refits(*((points + start - refits.best).clip(0, 1) for points in refits))


def _batches(axes: int, problem: Problem) -> int:
    return max(min(math.ceil(axes / _AXES_A_BATCH), _RUNS_IN_ALL_BATCHES // len(problem.recordings)), _LEAST_BATCHES)


def _with_own_jumps(fold: Problem, stages: Sequence[Stage], point: Floats, seed: int) -> Floats:
    """Choose the flags and the route again, on the fold's runs alone."""
    resampled = _resampled_stages(fold, stages, seed)
    return _with_best_jumps(fold, resampled[0], point, stream(seed, "fold")) if resampled else point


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
