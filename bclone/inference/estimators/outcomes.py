"""Wins and losses: note them beside what the clone expected, and let them correct how often it loses."""

import math
from collections.abc import Sequence
from dataclasses import replace

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Outcome
from bclone.core.contract.domain import Domain
from bclone.core.play.doubt import general_shift
from bclone.core.play.previewer import previewer_of
from bclone.traces.trace import Trace

#: Older ones would hardly count.
_MOST_KEPT = 200
#: A change is tried out on this many of the latest runs, if their hazards add up to so much.
_MOST_TRIED, _LEAST_HAZARD = 10, 0.3
_MOST_SURPRISE = 2.0


def with_outcomes(clone: Clone, recordings: Sequence[Trace], seed: int, unseen_change: float = 0.0) -> Clone:
    """Add the outcomes of some prepared runs to those of a clone that is not corrected."""
    domain = clone.domain
    runs = _decided(domain, recordings)[-_MOST_KEPT:]
    shift = round(unseen_change + (clone.outcomes[-1].shift if clone.outcomes else 0), 3)
    noted = (
        Outcome(
            won=domain.won(run), expected=round(chance, 4), shift=shift, situation=domain.situation(domain.task(run))
        )
        for run, chance in zip(runs, _chances(clone, runs, seed), strict=True)
    )
    return replace(clone, outcomes=(*clone.outcomes, *noted)[-_MOST_KEPT:])


def corrected(clone: Clone, recordings: Sequence[Trace], seed: int) -> Clone:
    """Move the models' `risk` until their hazard on these runs is what the outcomes ask, or as far as it goes."""
    if not (clone.calibrated and clone.outcomes and any(part.agent.risk for part in clone.models)):
        return clone
    wanted, before = general_shift(clone.outcomes), hazard_on(clone, recordings, seed)
    if before < _LEAST_HAZARD and abs(wanted) < 1:
        # These runs are too safe to show the effect, so the models' own steps are trusted.
        return replace(_with_risk(clone, wanted), correction=round(wanted, 3))
    first = math.log(hazard_on(_with_risk(clone, wanted), recordings, seed) / before)
    surprise = min(max(wanted / first if first * wanted > 0 else 1, 1 / _MOST_SURPRISE), _MOST_SURPRISE)
    moved = _with_risk(clone, wanted * surprise)
    return replace(moved, correction=round(math.log(hazard_on(moved, recordings, seed) / before), 3))


def hazard_on(clone: Clone, recordings: Sequence[Trace], seed: int) -> float:
    """The clone's hazard of losing, summed over the latest of some prepared runs."""
    return -sum(map(math.log, _chances(clone, recordings[-_MOST_TRIED:], seed)))


def uncorrected(clone: Clone) -> Clone:
    return replace(_with_risk(clone, 0.0), correction=0.0)


def _with_risk(clone: Clone, steps: float) -> Clone:
    components = []
    for part in clone.components:
        space = part.agent.space
        values = {name: float(part.best[name]) + steps * step for name, step in part.agent.risk.items()}
        moved = part.fixing({name: min(max(each, space[name].low), space[name].high) for name, each in values.items()})
        components.append(replace(part, draws=moved.draws))
    return replace(clone, components=tuple(components))


def _decided(domain: Domain, recordings: Sequence[Trace]) -> list[Trace]:
    return [run for run in recordings if domain.has_outcome(run) and domain.finished(run)]


def _chances(clone: Clone, runs: Sequence[Trace], seed: int) -> list[float]:
    return previewer_of(clone.domain).chances(clone, runs, seed)
