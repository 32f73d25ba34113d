"""The state of a yard, and its log. Plain arrays, so that compiled code can work on them in place."""

from typing import Any, NamedTuple

import numpy as np

from bclone.physics.compiler.compiled import Record, outlined
from bclone.physics.compiler.rng import branch, uniform
from bclone.physics.compiler.vectors import dot
from bclone.physics.playground.plans import ENEMY, FRIEND, NEUTRAL

CLOSE = 8.0
SHORTEST, LONGEST = 8, 16
NOBODY = -1

#: What a row of the log tells: an activity begins, is about to take effect, has done so; a feeling is reviewed.
BEGIN, ENDING, END, FEEL = range(4)
#: Why a feeling is reviewed.
AS_SPEAKER, AS_LISTENER, BY_HEARSAY = range(3)

_STANDING = "others friendship dislikes met friends enemies near near_friends near_enemies"
_DEED = "what child activity manner path target subject steps about role attitude category changed"
#: A row holds all that its child could see, so a learner needs nothing else. `about` is the subject's category,
#: `attitude` is how the target sees the child, and each of the `steps` has a node, a pick and bits for its offer.
ROW = np.dtype(
    [("at", np.complex128), ("tick", np.int32), ("until", np.int32)]
    + [(name, np.int16) for name in f"{_DEED} {_STANDING}".split()]
    + [(name, np.int8, 4) for name in ("nodes", "picks", "offers")],
    align=True,
)
_CHILD = np.dtype(
    [("at", np.complex128), ("bearing", np.complex128)]
    + [(name, np.int64) for name in ("until", "activities", "activity", "manner", "target", "subject")]
)
_CLOCK = np.dtype([(name, np.int64) for name in ("tick", "turn", "rows")])
_ROWS_AN_ACTIVITY = 8


class Yard(NamedTuple):
    width: float
    height: float
    seed: int
    clock: Any
    children: Any
    #: As announced: row i holds how child i sees the others.
    categories: Any
    met: Any
    log: Any


def new_yard(count: int, width: float, height: float, ticks: int, seed: int) -> Yard:
    children = np.zeros(count, _CHILD)
    children["at"] = [
        complex(width * uniform(branch(seed, n), -1), height * uniform(branch(seed, n), -2)) for n in range(count)
    ]
    children["activity"] = NOBODY
    log = np.zeros(count * (ticks // SHORTEST + 2) * _ROWS_AN_ACTIVITY, ROW)
    categories, met = np.full((count, count), NEUTRAL, np.int8), np.zeros((count, count), bool)
    return Yard(float(width), float(height), seed, np.zeros(1, _CLOCK), children, categories, met, log)


@outlined
def note(yard: Yard, what: int, child: int) -> Record:
    """A new row with how the child stands among the others, for the caller to complete."""
    row, here = yard.log[yard.clock[0].rows], yard.children[child].at
    yard.clock[0].rows += 1
    row.what, row.child, row.tick, row.at, row.others = what, child, yard.clock[0].tick, here, len(yard.children) - 1
    for other in range(len(yard.children) if what != FEEL else 0):
        if other != child:
            mine, theirs, gap = (
                yard.categories[child, other],
                yard.categories[other, child],
                yard.children[other].at - here,
            )
            near = dot(gap, gap) <= CLOSE * CLOSE
            row.friendship += 2 * NEUTRAL - mine - theirs
            row.dislikes += int(mine == ENEMY) + int(theirs == ENEMY)
            row.met += yard.met[child, other]
            row.friends += mine == FRIEND
            row.enemies += mine == ENEMY
            row.near += near
            row.near_friends += near and mine == FRIEND
            row.near_enemies += near and mine == ENEMY
    return row


@outlined
def offered(yard: Yard, child: int, besides: int) -> int:
    """One bit for each category that holds someone. Empty ones are not on offer."""
    bits = 0
    for other in range(len(yard.children)):
        bits |= int(other != child and other != besides) << yard.categories[child, other]
    return bits
