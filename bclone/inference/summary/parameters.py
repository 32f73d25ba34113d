"""What a profile says about each parameter, and about the measures derived from them."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from bclone.controllers.parameters import Parameter
from bclone.core.clones.clone import Component, is_on_a_bound
from bclone.core.clones.profile import Combination, Doubt

# In shares of a parameter's range.
_WIDE = 0.45
_LEAST_EFFECTIVE_DRAWS = 50


def doubts_of(model: Component, unused: Collection[str], left_open: Mapping[str, str]) -> dict[str, Doubt]:
    """`left_open` says why, for parameters that the model itself found to be undetermined."""
    agent, doubts = model.agent, {}
    for name, interval in model.intervals.items():
        entry = agent.space[name]
        if why := _doubt(entry, entry.number(model.best[name]), *interval, name in unused) or left_open.get(name):
            advice = agent.advice.get(name) or agent.advice.get(entry.group) or "record more runs"
            doubts[name] = Doubt(why=why, advice=advice)
    return doubts


def derived_measures(model: Component) -> dict[str, Combination]:
    draws, combinations = [model.agent.space.params(row) for row in model.draws], {}
    for derived in (each for each in model.agent.derived if not model.intervals.keys().isdisjoint(each.inputs)):
        value, *values = (derived.compute(*(each[name] for name in derived.inputs)) for each in (model.best, *draws))
        if np.isfinite([value, *values]).all():
            low, high = np.percentile(values, (5, 95)).tolist()
            combinations[derived.name] = Combination(
                value=value, interval=(min(low, value), max(high, value)), unit=derived.unit, meaning=derived.meaning
            )
    return combinations


def findings_of(model: Component, combinations: Mapping[str, Combination]) -> Iterator[str]:
    for derived in model.agent.derived:
        found = combinations.get(derived.name)
        if found and derived.finding and (sentence := derived.finding(found.value, *found.interval)):
            yield sentence


def convergence_warnings(model: Component, undetermined: Collection[str]) -> Iterator[str]:
    """A value lies on an end of its interval when nearly every refit moves away from it."""
    space = model.agent.space
    smooth = (name for name in model.intervals if space[name].kind == "real" and not space[name].jumps)
    astray = [name for name in smooth if name not in undetermined and model.best[name] in model.intervals[name]]
    if astray and model.agent.random:
        yield (
            f"The search has not converged: the refits move {', '.join(astray)} further one way. "
            "Fit again with a larger --budget."
        )


def mixing_warnings(effective_draws: float) -> Iterator[str]:
    if effective_draws < _LEAST_EFFECTIVE_DRAWS:
        yield (
            f"The Markov chains are worth only {effective_draws:.0f} independent draws, so the intervals are rough. "
            "Record more runs. Fixing some parameters with --set helps too."
        )


def _doubt(entry: Parameter, number: float, low: float, high: float, unused: bool) -> str | None:
    span = entry.high - entry.low
    if unused:
        return "the runs never called on it"
    if entry.kind in ("boolean", "choice"):
        return "another setting fits as well" if high > low else None
    if high - low > _WIDE * span:
        return f"its interval spans {(high - low) / span:.0%} of its range"
    if is_on_a_bound(entry, number):
        return f"it sits on its {'lower' if number - entry.low < span / 2 else 'upper'} bound"
    return None
