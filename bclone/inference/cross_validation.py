"""A model's best values without each part of the recordings in turn. No fold learns from its left-out runs."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from bclone.core.clones.clone import Draw
from bclone.core.seeds import derive, stream
from bclone.core.threads import ThreadPool
from bclone.inference.estimators.one_step_bootstrap import descend, step_on_all
from bclone.inference.model_selection import search_only
from bclone.inference.planning.settings import Settings
from bclone.inference.planning.usual_plan import plan_for, takes_newton_steps
from bclone.inference.search.problem import Problem
from bclone.traces.trace import Floats, Trace

# A pilot's search only has to find the valley.
_PILOT_RUNS, _PILOT_BUDGET = 6, 0.4


def fit_folds(
    player: Draw,
    runs: Sequence[Trace],
    parts: Sequence[Sequence[int]],
    settings: Settings,
    seed: int,
    threads: ThreadPool,
) -> list[Callable[[], Draw]]:
    """The way to each fold's values. `parts` holds the places of the runs that each leaves out."""
    domain, agent, _ = player
    trainings = [[place for place in range(len(runs)) if place not in part] for part in parts]
    as_usual = settings == Settings().for_domain(domain) and min(map(len, parts)) >= _PILOT_RUNS
    plan = plan_for(domain, agent.having_studied(runs)[0], runs)
    if as_usual and takes_newton_steps(agent, plan):
        problem = Problem(player, runs, np.ones(len(runs)), agent.space.main, threads)
        # The first part is among the training runs of all folds but its own, which has the second.
        first = threads.alongside(_from_pilot, problem, parts[1], trainings[:1], settings, derive(seed, "pilot", 1))
        rest = threads.alongside(_from_pilot, problem, parts[0], trainings[1:], settings, derive(seed, "pilot", 0))
        return [lambda: first()[0], *(partial(lambda fold: rest()[fold], fold) for fold in range(len(parts) - 1))]
    # A search shares out its own work, and Ctrl-C only stops one in the caller's thread.
    begin = threads.alongside if plan.estimate else partial
    return [
        begin(search_only, player, [runs[place] for place in training], settings, derive(seed, "fold", fold), threads)
        for fold, training in enumerate(trainings)
    ]


def _from_pilot(
    whole: Problem, pilot: Sequence[int], trainings: Sequence[Sequence[int]], settings: Settings, seed: int
) -> list[Draw]:
    """Fit some runs that all these folds train on. Each takes a Newton step from there, and they share its probes."""
    few = whole.narrowed(pilot).sampled(_PILOT_RUNS).recordings
    found = search_only(whole.draw, few, settings, seed, whole.threads, _PILOT_BUDGET)
    stage = settings.stages(found, few)[0]
    smooth = [whole.free[axis] for axis in whole.axes(stage.only) if not whole.box.jumps[axis]]
    problem = whole.narrowed(free=smooth, params=found.params)
    sample = problem.narrowed(pilot)
    on_sample = partial(sample.parts, sample.objective(stage.fitness, derive(seed, "descent")))
    near = descend(on_sample, problem.start, problem.box_prior, stream(seed, "descent"))
    objective, known = problem.objective(stage.fitness, derive(seed, "step")), dict[bytes, Floats]()

    def score(training: Sequence[int], points: Floats) -> Floats:
        if (key := points.tobytes()) not in known:
            known[key] = problem.parts(objective, points)
        return known[key][:, np.isin(objective.runs, training)]

    share = len(pilot) / len(trainings[0])
    steps = (step_on_all(partial(score, training), near, share, stream(seed, "step")) for training in trainings)
    return [found._replace(params=problem.params(step.centre)) for step in steps]
