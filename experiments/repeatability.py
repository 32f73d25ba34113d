"""How well traits repeat from one visit to another."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.trait import Trait
from bclone.traces.trace import Floats

Traits = Mapping[str, Trait]


def intraclass_correlations(first: Sequence[Traits], second: Sequence[Traits]) -> dict[str, float]:
    """One-way, so that a shift which all players share counts against a trait. It is on the traits' own scales."""
    found = {}
    for name, like in first[0].items():
        a, b = (np.array([like.scaled(each[name].value) for each in visit]) for visit in (first, second))
        both = np.isfinite(a + b)
        if both.sum() < 2:
            found[name] = np.nan
            continue
        within, between = np.mean((a - b)[both] ** 2) / 2, 2 * np.var((a + b)[both] / 2, ddof=1)
        found[name] = round(float((between - within) / (between + within)), 2)
    return found


def nearest(visits: Sequence[Traits], known: Sequence[Traits]) -> NDArray[np.intp]:
    """For each visit, the place of the known one whose stated traits are nearest, in standard errors."""
    names = [name for name, trait in known[0].items() if trait.repeats]

    def points(players: Sequence[Traits]) -> Floats:
        return np.array([[known[0][name].scaled(each[name].value) for name in names] for each in players])

    errors = np.mean([[each[name].error for name in names] for each in known], axis=0)
    gaps = (points(visits)[:, None] - points(known)) / errors
    return np.nanmean(gaps**2, axis=2).argmin(axis=1)
