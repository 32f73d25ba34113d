"""Stock optimizers on whole runs. They get our agent and our compiled engine, so only the search differs."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import cma
import numpy as np
import optuna
from scipy.optimize import Bounds, differential_evolution

from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Draw
from bclone.core.contract.domain import Domain
from bclone.core.recordings.door import open_recordings
from bclone.core.threads import ThreadPool
from bclone.inference.search.problem import Problem
from bclone.traces.trace import Floats, Trace

#: From points of shape (candidates, parameters) to their scores.
Score = Callable[[Floats], Floats]


class _TimeUpError(Exception):
    pass


def search(name: str, start: Draw, runs: Sequence[Trace], free: Sequence[str], seconds: float, seed: int) -> Params:
    """The best that `name` finds in the time. A random agent is scored by the energy score, as a careful user would."""
    domain, agent, _ = start
    deadline, recordings = time.process_time() + seconds, open_recordings(runs, domain).prepared
    with ThreadPool(1) as threads:
        problem = Problem(start, recordings, np.ones(len(runs)), free, threads)
        objective = problem.objective(Domain.stages(domain, agent, recordings)[0].fitness, seed)
        best, lowest = problem.start, np.inf

        def score(points: Floats) -> Floats:
            nonlocal best, lowest
            scores = np.nan_to_num(problem.parts(objective, points).mean(axis=1), nan=1e9, posinf=1e9)
            if scores.min() < lowest:
                best, lowest = points[scores.argmin()].copy(), scores.min()
            if time.process_time() > deadline:
                raise _TimeUpError
            return scores

        with suppress(_TimeUpError):
            for restart in range(1_000_000):
                SEARCHES[name](score, problem.start, seed + restart + 1)
    return problem.params(best)


def _differential_evolution(score: Score, start: Floats, seed: int) -> None:
    # SciPy's population of 15 for each parameter would leave time for only a few generations.
    def score_one(point: Floats) -> float:
        return float(score(point[None])[0])

    bounds = Bounds(np.zeros(len(start)), np.ones(len(start)))
    differential_evolution(score_one, bounds, x0=start, popsize=4, tol=0, polish=False, seed=seed)


def _plain_cma(score: Score, start: Floats, seed: int) -> None:
    options = {"bounds": [0, 1], "seed": seed, "verbose": -9, "verb_log": 0, "signals_filename": ""}
    strategy = cma.CMAEvolutionStrategy(start, 0.25, options)
    while not strategy.stop():
        points = strategy.ask()
        strategy.tell(points, score(np.array(points)).tolist())


def _tpe(score: Score, start: Floats, seed: int) -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({str(axis): float(value) for axis, value in enumerate(start)})
    while True:
        trial = study.ask()
        study.tell(
            trial, float(score(np.array([[trial.suggest_float(str(axis), 0, 1) for axis in range(len(start))]]))[0])
        )


SEARCHES = {"differential evolution": _differential_evolution, "plain cma": _plain_cma, "TPE": _tpe}
