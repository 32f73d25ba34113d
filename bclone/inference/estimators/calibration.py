"""Calibration in the closed loop: move a model's draws until their whole runs are like the player's.

This is an ensemble smoother with multiple data assimilation (Emerick and Reynolds 2013). Each draw plays every
recording once. A regression of the draws on the statistics of their plays moves each towards what was observed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bclone.core.clones.clone import Component
from bclone.core.contract.domain import Domain
from bclone.core.play.posterior_predictive import Replication
from bclone.core.seeds import derive, stream
from bclone.core.threads import Crew
from bclone.traces.trace import Floats, Trace

ENSEMBLE, _ENSEMBLE_IN_PYTHON = 200, 48
_ROUNDS = 4
_LEAST_RUNS_A_PART = 8
#: How closely a statistic is to be matched, in just noticeable differences.
_MATCH = 0.4
#: A model that already plays like the player gets only a little of its leeway, and one that is far off gets more.
_LEAST_LEEWAY, _MOST_LEEWAY = 0.25, 1.3


class Calibrated(NamedTuple):
    component: Component
    #: The statistics of the draws' plays of the first part before they were moved, shape (draws, runs, statistics).
    plays: Floats


def in_parts(domain: Domain, recordings: Sequence[Trace], weights: Floats, crew: Crew) -> list[Replication]:
    """Many recordings are dealt out to the rounds, so that each is played once. Every part gets some of each task."""
    count = next(each for each in (_ROUNDS, 2, 1) if each == 1 or len(recordings) >= each * _LEAST_RUNS_A_PART)
    tasks = [domain.task(run) for run in recordings]
    order = sorted(range(len(tasks)), key=lambda run: tasks.index(tasks[run]))
    parts = (sorted(order[first::count]) for first in range(count))
    return [Replication(domain, [recordings[run] for run in part], weights[part], crew) for part in parts]


def calibrate(
    model: Component, leeway: Mapping[str, tuple[float, float]], parts: Sequence[Replication], seed: int
) -> Calibrated:
    agent, rng = model.agent, stream(seed, f"calibration {model.agent.name}")
    columns = [list(agent.space).index(name) for name in leeway]
    low, high = np.array([(agent.space[name].low, agent.space[name].high) for name in leeway]).T
    # A model with a likelihood is fitted in moments, and its plays would take most of the time.
    size = _ENSEMBLE_IN_PYTHON if agent.states_probabilities and agent.in_python else ENSEMBLE
    draws = model.draws[np.arange(size) % len(model.draws)]

    def play(round_: int) -> tuple[Floats, Floats, Floats]:
        """The plays, their summaries, and the summary of the recordings."""
        part = parts[max(round_ - 1, 0) % len(parts)]
        plays, observed = part.play(agent, draws, derive(seed, "calibration", round_)), part.summarise(part.observed)
        usable = np.isfinite(observed)
        summary = np.ma.masked_invalid(part.summarise(plays)[:, usable])
        return plays, np.where(summary.mask, summary.mean(axis=0).filled(0), summary.data), observed[usable]

    _, summary, observed = play(0)
    misfit = np.sqrt(np.mean((summary.mean(axis=0) - observed) ** 2 / (summary.var(axis=0) + _MATCH**2)))
    absolute, relative = np.array(list(leeway.values())).T
    spread = np.clip(misfit - 0.6, _LEAST_LEEWAY, _MOST_LEEWAY) * np.hypot(absolute, relative * draws[:, columns])
    # These may leave the bounds while the draws do not, so that a parameter can come to rest on one.
    values, all_plays = draws[:, columns] + spread * rng.standard_normal(spread.shape), []
    for round_ in range(1, _ROUNDS + 1):
        draws[:, columns] = values.clip(low, high)
        plays, summary, observed = play(round_)
        all_plays.append(plays)
        values = values + _update(values, summary, observed, _ROUNDS // len(parts), rng)
    draws[:, columns] = values.clip(low, high)
    return Calibrated(replace(model, draws=rng.permutation(draws), draw_weights=np.ones(size)), all_plays[0])


def _update(values: Floats, summary: Floats, observed: Floats, uses: int, rng: np.random.Generator) -> Floats:
    """`uses` is the number of rounds that see these recordings."""
    centred, deviations = values - values.mean(axis=0), summary - summary.mean(axis=0)
    slopes = np.linalg.lstsq(centred, deviations, rcond=None)[0]
    luck = np.atleast_2d(np.cov((deviations - centred @ slopes).T))
    # A statistic that the model cannot match must not drag all the others off.
    unmatched = (summary.mean(axis=0) - observed) ** 2 / 9 - summary.var(axis=0)
    error = np.diag(_MATCH**2 + unmatched.clip(0))
    # Each round takes a part of the evidence. The plays already hold their luck once.
    added = (uses - 1) * luck + _ROUNDS * error
    gain = np.linalg.solve(
        deviations.T @ deviations / (len(values) - 1) + added, deviations.T @ centred / (len(values) - 1)
    )
    noise = rng.standard_normal(summary.shape) @ np.linalg.cholesky(added).T
    return (observed + noise - summary) @ gain
