"""From estimates in the unit box to what a profile says about each parameter."""

from typing import Any

import numpy as np

from bclone.certainty.estimates import Estimates
from bclone.controllers.parameters import Parameter
from bclone.fitting.problem import Problem
from bclone.profile import Combination, Doubt

# In shares of a parameter's range.
_WIDE = 0.45
_ON_A_BOUND = 0.01
_DRAWS_KEPT = 40


def statements(problem: Problem, estimates: Estimates) -> dict[str, Any]:
    """The profile's `intervals`, `undetermined`, `doubts`, `combinations`, `findings` and `draws`."""
    agent, best = problem.player.agent, problem.params(estimates.best)
    lows, highs = problem.box.numbers(estimates.low), problem.box.numbers(estimates.high)
    intervals, doubts = {}, {}
    for axis, name in enumerate(problem.free):
        entry, number = agent.space[name], agent.space[name].number(best[name])
        intervals[name] = min(float(lows[axis]), number), max(float(highs[axis]), number)
        if why := _doubt(entry, number, *intervals[name], bool(estimates.unused[axis])):
            advice = agent.advice.get(name) or agent.advice.get(entry.group) or "record more runs"
            doubts[name] = Doubt(why=why, advice=advice)
    draws = [problem.params(point) for point in estimates.draws]
    combinations, findings = {}, []
    for derived in agent.derived:
        if not set(derived.inputs).isdisjoint(problem.free):
            value, *values = (derived.compute(*(each[name] for name in derived.inputs)) for each in (best, *draws))
            low, high = np.percentile(values, (5, 95)).tolist()
            interval = min(low, value), max(high, value)
            combinations[derived.name] = Combination(
                value=value, interval=interval, unit=derived.unit, meaning=derived.meaning
            )
            findings.append(derived.finding(value, *interval) if derived.finding else None)
    return {
        "intervals": intervals,
        "undetermined": list(doubts),
        "doubts": doubts,
        "combinations": combinations,
        "findings": [finding for finding in findings if finding],
        "draws": {name: [draw[name] for draw in draws[:_DRAWS_KEPT]] for name in problem.free},
    }


def _doubt(entry: Parameter, number: float, low: float, high: float, unused: bool) -> str | None:
    span = entry.high - entry.low
    if unused:
        return "the runs never called on it"
    if entry.kind in ("boolean", "choice"):
        return "another setting fits as well" if high > low else None
    if high - low > _WIDE * span:
        return f"its interval spans {(high - low) / span:.0%} of its range"
    if min(number - entry.low, entry.high - number) < _ON_A_BOUND * span:
        return f"it sits on its {'lower' if number - entry.low < span / 2 else 'upper'} bound"
    return None
