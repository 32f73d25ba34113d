"""What really differs between two players, or two visits of one."""

import math
from collections.abc import Mapping
from typing import Literal

import numpy as np

from bclone.core.clones.trait import Trait
from bclone.core.style.measuring import DAILY_SPREAD, error_of_the_mean

# In standard errors. They are strict because many traits are compared, and more so for those that repeat poorly.
_CLEAR = {True: 2.5, False: 3.2}


def differences(first: Mapping[str, Trait], second: Mapping[str, Trait]) -> dict[str, Literal["higher", "lower"]]:
    """The traits that are clearly higher or lower in the first, with the clearest at the front."""
    both = [name for name in first if name in second and None not in (first[name].value, second[name].value)]
    scores = {name: standard_score(first[name], second[name]) for name in both}
    clear = [name for name in both if abs(scores[name]) > _CLEAR[first[name].repeats]]
    clear.sort(key=lambda name: -abs(scores[name]))
    return {name: "higher" if scores[name] > 0 else "lower" for name in clear}


def standard_score(first: Trait, second: Trait) -> float:
    """The difference over its standard error. On the same levels, what each level adds cancels."""
    gap = first.scaled(first.value) - first.scaled(second.value)
    if not first.by_level or first.by_level.keys() != second.by_level.keys():
        return gap / math.hypot(first.error, second.error)
    gaps = np.array([first.scaled(value) - first.scaled(second.by_level[key]) for key, value in first.by_level.items()])
    error = error_of_the_mean(gaps, np.ones(len(gaps)), usual_variance=2.0)
    return gap / math.hypot(error, math.sqrt(2) * DAILY_SPREAD)
