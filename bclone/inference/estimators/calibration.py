"""Calibration in the closed loop: move a model's draws until their whole runs are like the player's.

This is an ensemble smoother with multiple data assimilation (Emerick and Reynolds 2013). Each draw plays every
recording once. A regression of the draws on the statistics of their plays moves each towards what was observed.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bclone.core.clones.clone import Component
from bclone.core.contract.domain import Domain
from bclone.core.play.posterior_predictive import PosteriorPredictive
from bclone.core.seeds import derive, stream
from bclone.core.threads import ThreadPool
from bclone.traces.trace import Floats, Trace

ENSEMBLE = 200
_ROUNDS = 4
_LEAST_RUNS_A_PART = 8
#: How closely a statistic is to be matched, in just noticeable differences.
_MATCH = 0.4
#: A model that already plays like the player gets little of its prior inflation, and one that is far off more.
_LEAST_INFLATION, _MOST_INFLATION = 0.25, 1.3


class Effort(NamedTuple):
    draws: int = ENSEMBLE
    rounds: int = _ROUNDS
    #: The share of the leeway by which the draws are spread. None lets the model's misfit decide.
    inflation: float | None = None
    #: Draws and rounds for a model with a likelihood in plain Python, whose plays would take most of a fit's time.
    in_python: tuple[int, int] = (48, _ROUNDS)


_FULL_EFFORT = Effort()


class Calibrated(NamedTuple):
    component: Component
    #: The statistics of the draws' plays of the first part before they were moved, shape (draws, runs, statistics).
    plays: Floats


def in_parts(
    domain: Domain, recordings: Sequence[Trace], weights: Floats, threads: ThreadPool
) -> list[PosteriorPredictive]:
    """Many recordings are dealt out to the rounds, so that each is played once. Every part gets some of each task."""
    if played := [place for place, run in enumerate(recordings) if domain.shows_steering(run)]:
        recordings, weights = [recordings[place] for place in played], weights[played]
    count = next(each for each in (_ROUNDS, 2, 1) if each == 1 or len(recordings) >= each * _LEAST_RUNS_A_PART)
    tasks = [domain.task(run) for run in recordings]
    order = sorted(range(len(tasks)), key=lambda run: tasks.index(tasks[run]))
    parts = (sorted(order[first::count]) for first in range(count))
    return [PosteriorPredictive(domain, [recordings[run] for run in part], weights[part], threads) for part in parts]


def shrunk(model: Component, share: float, unused: Collection[str]) -> Component:
    """With its draws nearer to its best values. Flags, routes and what changed no score have no best to go to."""
    space = model.agent.space
    smooth = np.array([each.kind == "real" and not each.jumps and each.name not in unused for each in space.values()])
    return replace(model, draws=model.draws + share * smooth * (space.numbers(model.best) - model.draws))


def calibrate(
    model: Component,
    prior_inflation: Mapping[str, tuple[float, float]],
    parts: Sequence[PosteriorPredictive],
    seed: int,
    effort: Effort = _FULL_EFFORT,
) -> Calibrated:
    """Spread the draws by the plan's `leeway`, as a prior, and condition them on the recordings' statistics."""
    agent = model.agent
    rng = stream(seed, f"calibration {agent.name}")
    columns = [list(agent.space).index(name) for name in prior_inflation]
    low, high = np.array([(agent.space[name].low, agent.space[name].high) for name in prior_inflation]).T
    slow = agent.states_probabilities and agent.in_python
    size, rounds = effort.in_python if slow else (effort.draws, effort.rounds)
    rounds = max(rounds, len(parts))
    draws = model.draws[np.arange(size) % len(model.draws)]

    def play(round_: int) -> tuple[Floats, Floats, Floats]:
        """The plays, their summaries, and the summary of the recordings."""
        part = parts[max(round_ - 1, 0) % len(parts)]
        plays = part.play(
            agent, draws[: size // 3] if slow and not round_ else draws, derive(seed, "calibration", round_)
        )
        observed = part.summarise(part.observed)
        # Wins and losses are counted once, by their likelihood, where they can correct the model.
        usable = np.isfinite(observed) & [not (agent.risk and each.name == "losses") for each in part.statistics]
        summary = np.ma.masked_invalid(part.summarise(plays)[:, usable])
        return plays, np.where(summary.mask, summary.mean(axis=0).filled(0), summary.data), observed[usable]

    inflation = effort.inflation or _inflation_for(*play(0)[1:])
    absolute, relative = np.array(list(prior_inflation.values())).T
    spread = inflation * np.hypot(absolute, relative * draws[:, columns])
    # These may leave the bounds while the draws do not, so that a parameter can come to rest on one.
    values, all_plays = draws[:, columns] + spread * rng.standard_normal(spread.shape), []
    for round_ in range(1, rounds + 1):
        draws[:, columns] = values.clip(low, high)
        plays, summary, observed = play(round_)
        all_plays.append(plays)
        values = values + _update(values, summary, observed, rounds, rounds // len(parts), rng)
    draws[:, columns] = values.clip(low, high)
    return Calibrated(replace(model, draws=rng.permutation(draws), draw_weights=np.ones(size)), all_plays[0])


def _inflation_for(predicted: Floats, observed: Floats) -> float:
    misfit = np.sqrt(np.mean((predicted.mean(axis=0) - observed) ** 2 / (predicted.var(axis=0) + _MATCH**2)))
    return float(np.clip(misfit - 0.6, _LEAST_INFLATION, _MOST_INFLATION))


def _update(
    values: Floats, predicted: Floats, observed: Floats, rounds: int, uses: int, rng: np.random.Generator
) -> Floats:
    """One step of the smoother for each draw j: Δm_j = C_MD (C_DD + α C_D)⁻¹ (d_obs + e_j − d_j), e_j ~ N(0, α C_D).

    `values` are the m_j, `predicted` the d_j, and `uses` is the number of rounds that see these recordings.
    """
    value_anomalies = values - values.mean(axis=0)
    data_anomalies = predicted - predicted.mean(axis=0)
    cross_covariance = data_anomalies.T @ value_anomalies / (len(values) - 1)  # C_MD, transposed
    data_covariance = data_anomalies.T @ data_anomalies / (len(values) - 1)  # C_DD

    # C_D has two parts. One is the chance in a play, which is what the values do not explain.
    slopes = np.linalg.lstsq(value_anomalies, data_anomalies, rcond=None)[0]
    monte_carlo_covariance = np.atleast_2d(np.cov((data_anomalies - value_anomalies @ slopes).T))
    # The other is a tolerance, which grows where the model cannot match a statistic, lest that drag the others off.
    unmatched = (predicted.mean(axis=0) - observed) ** 2 / 9 - predicted.var(axis=0)
    discrepancy_covariance = np.diag(_MATCH**2 + unmatched.clip(0))
    # α C_D: each round takes a part of the evidence. The d_j already hold their chance once.
    inflated_covariance = (uses - 1) * monte_carlo_covariance + rounds * discrepancy_covariance

    gain = np.linalg.solve(data_covariance + inflated_covariance, cross_covariance)
    perturbations = rng.standard_normal(predicted.shape) @ np.linalg.cholesky(inflated_covariance).T
    return (observed + perturbations - predicted) @ gain
