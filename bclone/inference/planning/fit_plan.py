"""All that is decided before the first candidate is scored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from bclone.controllers.fitness import Stage
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Draw
from bclone.inference.planning.settings import Settings
from bclone.inference.planning.usual_plan import plan_for
from bclone.traces.errors import InputError, unknown
from bclone.traces.trace import Floats, Trace

_LEAST_ESTIMATED_WEIGHT = 0.25
# The search without the left-out runs only has to judge the method, so it gets a part of the budget.
_VALIDATION_BUDGET = 0.5
# A search that Newton steps will finish only has to find the right valley.
_BUDGET_BEFORE_NEWTON = 0.4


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
    #: The places of the runs that are left out to judge the fit. `validation` is the search without them.
    left_out: Sequence[int] = ()
    validation: "FitPlan | None" = None
    estimate: Callable[[int, np.random.Generator], Sequence[Params]] | None = None
    #: Of the free parameters, and of factors that a search leaves alone.
    prior_inflation: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    #: Of further models that are estimated directly, and join this one in the clone.
    companions: Sequence["FitPlan"] = ()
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
        return FitPlan(
            start, runs, weights[places], free, *search, estimate=plan.estimate, prior_inflation=prior_inflation
        )

    whole = on_runs(list(range(len(recordings))))
    left_out = runs_to_leave_out(len(recordings)) if settings.certainty and not whole.estimate else []
    if factors and not left_out:
        raise InputError("varying a parameter is judged on left-out runs, so it needs two runs or more, and certainty.")
    if not left_out:
        return whole
    validation = on_runs([place for place in range(len(recordings)) if place not in left_out])
    budget = max(round(_VALIDATION_BUDGET * whole.budget), 1)
    return replace(whole, left_out=left_out, validation=replace(validation, budget=budget))


def runs_to_leave_out(count: int) -> list[int]:
    """Every third run, from all through the visit, since players change during one."""
    return list(range(1, count, 3))


def _factors(start: Draw, names: Sequence[str]) -> dict[str, list[str]]:
    space = start.agent.space
    known = dict.fromkeys(entry.varies for entry in space.values() if entry.varies)
    for name in names:
        if name not in known:
            raise unknown("parameter that can vary", name, known)
    return {name: [factor for factor in space if space[factor].varies == name] for name in names}
