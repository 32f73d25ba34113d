"""All that is decided before the first candidate is scored."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from bclone.controllers.fitness import Stage
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Draw
from bclone.inference.planning.settings import Settings
from bclone.inference.planning.usual_plan import plan_for
from bclone.traces.errors import InputError, unknown
from bclone.traces.trace import Floats, Trace

_LEAST_ESTIMATED_WEIGHT = 0.25
# A fold only has to judge the method, so it gets a part of the search's budget.
_FOLD_BUDGET = 0.4
# A search that Newton steps will finish only has to find the right valley.
_BUDGET_BEFORE_NEWTON = 0.4

Screening = Literal["rough fit", "start"]


class Fold(NamedTuple):
    """A fit of half the runs, which is judged on the other half. Runs are given by their places."""

    kept: list[int]
    left_out: list[int]
    plan: "FitPlan"


@dataclass(frozen=True)
class FitPlan:
    #: Its parameters are the start of the free ones, and the values of the rest.
    start: Draw
    recordings: Sequence[Trace]
    #: How much each recording counts.
    weights: Floats
    free: Sequence[str]
    stages: Sequence[Stage]
    starts: Sequence[Params]
    budget: int
    settings: Settings
    #: For each parameter that may vary between stretches of a level, its factors.
    factors: dict[str, list[str]]
    #: Two, which leave out each run once. There are none if half of the runs are too few for the model.
    folds: Sequence[Fold] = ()
    estimate: Callable[[int, np.random.Generator], Sequence[Params]] | None = None
    #: Of the free parameters, and of factors that a search leaves alone.
    prior_inflation: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    #: The share of the way to the best values that the draws go before calibration.
    shrinkage: float = 0.0
    #: Of further models that are estimated directly, and join this one in the clone.
    companions: Sequence["FitPlan"] = ()
    #: What of this model is first held against the companions, so that it gets no long search if it clearly loses.
    screening: Screening | None = None
    #: Whether the search plays whole runs as it goes, for its learning curve and its stopping rules.
    watched: bool = True


def make_plan(start: Draw, recordings: Sequence[Trace], free: Sequence[str], settings: Settings, warm: bool) -> FitPlan:
    """`warm` says that the search starts near its end."""
    if not free:
        raise InputError("no parameter is free, so there is nothing to fit.")
    weights, factors = settings.weights(len(recordings)), _factors(start, settings.vary)
    movable = {*free, *(start.agent.space.keys() - start.agent.space.main)}

    def on_runs(places: list[int]) -> FitPlan:
        runs = [recordings[place] for place in places]
        plan = plan_for(start.domain, start.agent, runs, slow_distance=callable(settings.distance))
        if plan.estimate and not (recent := weights[places] >= _LEAST_ESTIMATED_WEIGHT * weights[places].max()).all():
            # A direct estimate takes no weights, so it leaves out the runs that hardly count.
            plan = plan_for(start.domain, start.agent, list(compress(runs, recent)))
        budget = settings.budget_for(start, len(free), plan.evaluations_a_parameter)
        prior_inflation = {
            name: spread for name, spread in plan.leeway.items() if name in movable and settings.certainty
        }
        if prior_inflation and start.agent.random and not settings.budget:
            budget = round(_BUDGET_BEFORE_NEWTON * budget)
        own = settings.warmed(budget) if warm else settings
        stages = own.stages(start, runs, plan.stages)
        search = stages, plan.starts, own.budget or budget, own, factors
        return FitPlan(start, runs, weights[places], free, *search, (), plan.estimate, prior_inflation, plan.shrinkage)

    whole = on_runs(list(range(len(recordings))))
    folds = []
    if settings.certainty and len(recordings) > 1:
        budget, (first, second) = max(round(_FOLD_BUDGET * whole.budget), 1), _halves(start, recordings)
        with suppress(InputError):
            folds = [
                Fold(kept, left_out, replace(on_runs(kept), budget=budget))
                for kept, left_out in ((first, second), (second, first))
            ]
    if factors and not folds:
        raise InputError("varying a parameter is judged on left-out runs, so it needs two runs or more, and certainty.")
    return replace(whole, folds=folds)


def _halves(start: Draw, recordings: Sequence[Trace]) -> tuple[list[int], list[int]]:
    """The runs of each task are dealt out in turn, so that both halves span the tasks and the visit."""
    tasks = [start.domain.task(run) for run in recordings]
    order = sorted(range(len(tasks)), key=lambda run: tasks.index(tasks[run]))
    return sorted(order[::2]), sorted(order[1::2])


def _factors(start: Draw, names: Sequence[str]) -> dict[str, list[str]]:
    space = start.agent.space
    known = dict.fromkeys(entry.varies for entry in space.values() if entry.varies)
    for name in names:
        if name not in known:
            raise unknown("parameter that can vary", name, known)
    return {name: [factor for factor in space if space[factor].varies == name] for name in names}
