"""What really differs between two players, or two visits of one."""

import math
from collections.abc import Mapping
from typing import Literal

import numpy as np

from bclone.core.clones.trait import Trait
from bclone.core.style.measuring import DAILY_SPREAD, error_of_the_mean

# In standard errors. They are strict because many traits are compared, and more so for those that repeat poorly.
_CLEAR = {True: 2.5, False: 3.2}
_LEAST_LEVELS_TO_PAIR = 3
# How far one level moves a player's trait, beyond what it does to the reference player's. In noticeable differences.
_LEVEL_SPREAD = 1.0


def differences(first: Mapping[str, Trait], second: Mapping[str, Trait]) -> dict[str, Literal["higher", "lower"]]:
    """The traits that are clearly higher or lower in the first, with the clearest at the front."""
    both = [name for name in first if name in second and None not in (first[name].value, second[name].value)]
    scores = {name: standard_score(first[name], second[name]) for name in both}
    clear = [name for name in both if abs(scores[name]) > _CLEAR[first[name].repeats]]
    clear.sort(key=lambda name: -abs(scores[name]))
    return {name: "higher" if scores[name] > 0 else "lower" for name in clear}


def standard_score(first: Trait, second: Trait) -> float:
    """The difference over its standard error. As much of it as the levels could explain does not count."""
    gap = first.scaled(first.value) - first.scaled(second.value)
    if first.reference is not None and second.reference is not None:
        # Levels do not move every player as they move the reference, so the gap must hold with and without that.
        beyond_the_levels = gap - (first.scaled(first.reference) - first.scaled(second.reference))
        gap = float(np.median([0.0, gap, beyond_the_levels]))
    return gap / _error_of_the_gap(first, second)


def _error_of_the_gap(first: Trait, second: Trait) -> float:
    if first.by_level.keys() != second.by_level.keys():
        few_levels = sum(1 / len(each.by_level) for each in (first, second) if each.by_level)
        return max(math.hypot(first.error, second.error), _LEVEL_SPREAD * math.sqrt(few_levels))
    if len(first.by_level) < _LEAST_LEVELS_TO_PAIR:
        return math.hypot(first.error, second.error)
    gaps = np.array([first.scaled(value) - first.scaled(second.by_level[key]) for key, value in first.by_level.items()])
    error = error_of_the_mean(gaps, np.ones(len(gaps)), usual_variance=2.0)
    return math.hypot(error, math.sqrt(2) * DAILY_SPREAD)
