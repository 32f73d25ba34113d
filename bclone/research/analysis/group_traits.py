"""The traits of a population, and how those of two differ."""

from collections.abc import Mapping, Sequence

import numpy as np
import scipy

from bclone.core.clones.trait import Trait
from bclone.inference.group_file import GroupDifference, GroupTrait
from bclone.research.analysis.pooling import ERRORS_AN_INTERVAL, SIGNIFICANCE, pool
from bclone.research.multiple_testing import holm

Players = Sequence[Mapping[str, Trait]]
_LEAST_PLAYERS = 3


def pooled_traits(players: Players) -> dict[str, GroupTrait]:
    """Pooled in just noticeable differences, so that the mean of a skewed trait is that of a typical player."""
    found = {}
    for name, traits in _by_trait(players).items():
        like = traits[0]
        values = np.array([like.scaled(each.value) for each in traits])
        pooled = pool(values, np.array([each.error for each in traits]), max(float(np.ptp(values)), 1.0))
        half = ERRORS_AN_INTERVAL / 2 * pooled.predictive_spread
        floor = 0.0 if values.min() >= 0 else -np.inf
        low, high, least, most = (
            max(like.unscaled(each), floor) for each in (*pooled.interval, pooled.mean - half, pooled.mean + half)
        )
        found[name] = GroupTrait(
            mean=like.unscaled(pooled.mean), interval=(low, high), usual=(least, most), unit=like.unit
        )
    return found


def trait_differences(first: Players, second: Players) -> dict[str, GroupDifference]:
    """The first group less the second, by Welch's test on the players' values."""
    own, others, tests = _by_trait(first), _by_trait(second), {}
    for name in (name for name in own if name in others):
        a, b = (np.array([each.value for each in side[name]], float) for side in (own, others))
        if np.ptp(a) or np.ptp(b):
            tests[name] = float(a.mean() - b.mean()), scipy.stats.ttest_ind(a, b, equal_var=False)
    adjusted = holm([float(test.pvalue) for _, test in tests.values()])
    return {
        name: GroupDifference(
            difference=gap,
            interval=(float(test.confidence_interval().low), float(test.confidence_interval().high)),
            p_value=p_value,
            clear=p_value < SIGNIFICANCE,
        )
        for (name, (gap, test)), p_value in zip(tests.items(), adjusted, strict=True)
    }


def _by_trait(players: Players) -> dict[str, list[Trait]]:
    """The stated traits that enough of the players show."""
    names = dict.fromkeys(name for player in players for name in player)
    stated = {name: [each[name] for each in players if name in each and each[name].stated] for name in names}
    return {name: traits for name, traits in stated.items() if len(traits) >= max(_LEAST_PLAYERS, len(players) / 2)}
