"""A fit's final values, with the spread that resampling gives them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bclone.certainty.blocks import RESAMPLES, Blocks
from bclone.certainty.local_model import Scorer, descend, refit
from bclone.certainty.rivals import best_rival, plausible_rivals
from bclone.domains.fitness import Objective, Stage
from bclone.fitting.problem import Problem
from bclone.seeds import derive, stream
from bclone.traces.trace import Floats

_LEAST_BLOCKS = 5
_LEAST_WITNESSES = 8
_PERCENTILES = (5, 95)
_MORE_SAMPLES = 1.4


@dataclass
class Estimates:
    """All in the unit box, with one entry for each free parameter."""

    best: Floats
    low: Floats
    high: Floats
    #: Shape (resamples, axes).
    draws: Floats
    #: Changing it alone, to either end of its range, changes no score.
    unused: NDArray[np.bool_]


def settle(problem: Problem, stages: Sequence[Stage], seed: int) -> Floats:
    """Finish a random agent's search from the problem's start, on random numbers that it has not seen."""
    point, rng = problem.start.copy(), stream(seed, "settling")
    for axes, objective, blocks in _legs(problem, stages, seed)[: int(problem.player.agent.random)]:
        smooth, rough = axes[~problem.box.jumps[axes]], axes[problem.box.jumps[axes]]
        if len(smooth):
            point[smooth] = descend(
                _scorer(problem, objective, point, smooth), point[smooth], problem.default[smooth], rng
            )
        if len(rough):
            point[rough] = best_rival(
                _scorer(problem, objective, point, rough), blocks, point[rough], problem.default[rough], rng
            )
    return point


def estimate(problem: Problem, stages: Sequence[Stage], seed: int) -> Estimates:
    """The spread around the problem's start. For a random agent this also refines the start."""
    rng, legs, random = stream(seed, "resampling"), _legs(problem, stages, seed), problem.player.agent.random
    count = len(problem.free)
    measured, unused = np.zeros((2, count), bool)
    witnesses = np.zeros(count, np.int64)
    result = Estimates(
        settle(problem, stages, seed), np.ones(count), np.zeros(count), rng.random((RESAMPLES, count)), unused
    )
    for stage_axes, objective, blocks in legs if random else legs[::-1]:
        # For a scripted agent, the last stage that moved a parameter has the say on it.
        if not len(axes := stage_axes if random else stage_axes[~measured[stage_axes]]):
            continue
        # A scripted agent's score is a cone or a rugged plain, and never a smooth bowl.
        rough = axes[problem.box.jumps[axes]] if random else axes
        smooth = np.setdiff1d(axes, rough)
        if len(smooth):
            score = _scorer(problem, objective, result.best, smooth)
            result.best[smooth], drawn = refit(score, blocks, result.best[smooth], problem.default[smooth], rng)
            # A later stage holds most parameters still, so it knows less about how they move together.
            first_time = ~measured[smooth]
            result.draws[:, smooth[first_time]] = drawn[:, first_time]
            _widen(result, smooth, *np.percentile(drawn, _PERCENTILES, axis=0))
        if len(rough):
            score = _scorer(problem, objective, result.best, rough)
            rivals = plausible_rivals(score, blocks, result.best[rough], problem.box.unordered[rough], rng)
            result.draws[:, rough] = rivals[rng.integers(len(rivals), size=RESAMPLES)]
            _widen(result, rough, rivals.min(axis=0), rivals.max(axis=0))
        seen_by = _witnesses(_scorer(problem, objective, result.best, axes), blocks, result.best[axes])
        witnesses[axes] = np.maximum(witnesses[axes], seen_by)
        measured[axes] = True
    unused[:] = measured & (witnesses == 0)
    # Resampling a handful of events is no measure: if none of three runs wandered, no resample does either.
    blank = np.flatnonzero((witnesses == 0) | (random & ~problem.box.jumps & (witnesses < _LEAST_WITNESSES)))
    _widen(result, blank, np.zeros(len(blank)), np.ones(len(blank)))
    result.best[unused] = problem.default[unused]
    return result


def _legs(problem: Problem, stages: Sequence[Stage], seed: int) -> list[tuple[NDArray[np.int64], Objective, Blocks]]:
    """Each stage that has something to fit and enough to resample: its axes, its objective and its blocks."""
    legs = []
    for stage in (each for each in stages if not each.supposing):
        fitness = replace(stage.fitness, samples=round(_MORE_SAMPLES * stage.fitness.samples))
        axes, objective = problem.axes(stage.only), problem.objective(fitness, derive(seed, "fresh samples"))
        blocks = Blocks(objective.runs, stream(seed, "blocks"))
        if len(axes) and len(blocks) >= _LEAST_BLOCKS:
            legs.append((axes, objective, blocks))
    return legs


def _scorer(problem: Problem, objective: Objective, rest: Floats, axes: NDArray[np.int64]) -> Scorer:
    """For points that give only these axes."""
    fixed = rest.copy()
    return lambda points: problem.parts(objective, problem.embed(points, axes, fixed))


def _widen(result: Estimates, axes: NDArray[np.int64], low: Floats, high: Floats) -> None:
    result.low[axes], result.high[axes] = np.minimum(result.low[axes], low), np.maximum(result.high[axes], high)


def _witnesses(score: Scorer, blocks: Blocks, point: Floats) -> NDArray[np.int64]:
    """For each axis, how many blocks score differently when it alone goes to an end of its range."""
    each = np.eye(len(point), dtype=bool)
    shares = blocks.shares(score(np.vstack([point, np.where(each, 0.0, point), np.where(each, 1.0, point)])))
    changed = ~(np.abs(shares[1:] - shares[0]) <= 1e-9 * abs(shares[0].sum()))
    return changed.reshape(2, len(point), -1).any(axis=0).sum(axis=1)
