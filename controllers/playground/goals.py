"""Soft goals: how well each is met, and the reward and the context that they give together."""

import math

from bclone.physics.compiler.compiled import Record, inlined, outlined
from bclone.traces.trace import Floats

WANT = 1
# Places in `GOALS`. Those about insults and closeness come in threes: everyone, friends and enemies.
_FRIENDS, _ENEMIES, _INSULT, _CLOSE, _MEET = 0, 1, 2, 6, 9
#: What an insult that was agreed with adds to a tally. In whole numbers, the sums stay exact.
FULL = 10.0
#: In the tally of recent insults, after those about anyone, about friends and about enemies.
TO_MY_FACE = 3
# The published rewards move in thirds, so three insults in five activities already fill a level.
_FULL_SHARE = 0.6


@inlined
def level_of(goal: int, row: Record, tally: Floats, memory: float, happiness: float) -> float:
    """From 0 to 1, in the order of `GOALS`. NaN for a goal about a group that is empty."""
    if goal == _FRIENDS:
        return (row.friendship / (2 * row.others) + 1) / 2
    if goal == _ENEMIES:
        return row.dislikes / (2 * row.others)
    if goal < _CLOSE:
        empty = (goal == _INSULT + 1 and not row.friends) or (goal == _INSULT + 2 and not row.enemies)
        return math.nan if empty else min(tally[goal - _INSULT] / (FULL * _FULL_SHARE * memory), 1.0)
    if goal < _MEET:
        near = (row.near, row.near_friends, row.near_enemies)[goal - _CLOSE]
        size = (row.others, row.friends, row.enemies)[goal - _CLOSE]
        return near / size if size else math.nan
    return row.met / row.others if goal == _MEET else (happiness + 1) / 2


@inlined
def grade(value: float, middle: float, reach: float, threshold: float) -> int:
    """0 for high, 1 for the middle and 2 for low, on a scale that reaches this far to either side."""
    return 0 if value > middle + threshold * reach else 2 if value < middle - threshold * reach else 1


@outlined
def appraise(traits: Record, row: Record, tally: Floats, happiness: float) -> tuple[float, int]:
    """The reward, and the context: a number above 0 with one digit in base 3 for each goal."""
    total = weights = 0.0
    context = 1
    for goal in range(len(traits.aims)):
        if traits.aims[goal]:
            level = level_of(goal, row, tally, traits.memory, happiness)
            met = level if traits.aims[goal] == WANT else 1 - level
            context = 3 * context + grade(met, 0.5, 0.5, traits.level_threshold)
            if not math.isnan(met):
                total, weights = total + traits.weights[goal] * met, weights + traits.weights[goal]
    return 2 * total / weights - 1 if weights else 0.0, context
