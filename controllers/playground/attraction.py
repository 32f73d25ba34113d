"""How an insult changes who likes whom. The constants are the thesis's, and the rules are our reconstruction."""

from typing import Any

import numpy as np

from bclone.controllers.playground.goals import grade
from bclone.physics.compiler.compiled import Record, outlined
from bclone.physics.playground.plans import AGREE, NEUTRAL, SELF
from bclone.physics.playground.yard import AS_LISTENER, BY_HEARSAY

#: `repute` is her running view of how the other child sees her.
_FEELING = np.dtype([("liking", np.float64), ("repute", np.float64), ("liking_before", np.float64)])
_CATEGORY_THRESHOLD = 0.3


def new_feelings(count: int) -> Any:
    return np.zeros((count, count), _FEELING)


@outlined
def feel(traits: Record, feelings: Any, row: Record) -> int:
    """Change one child's liking for another. Gives the category that it then falls in."""
    feeling, rate, step = feelings[row.child, row.target], traits.attraction_rate, traits.attraction_step
    agreed, feeling.liking_before = 1 if row.manner == AGREE else -1, feeling.liking
    if row.role == BY_HEARSAY:
        # She believes friends and doubts enemies. Her liking for the speaker has just changed.
        feeling.liking += rate * (-feelings[row.child, row.subject].liking_before - feeling.liking)
    else:
        if row.about == SELF:
            change = -step if row.role == AS_LISTENER or agreed < 0 else 0.0
        elif row.about == NEUTRAL:
            change = rate * step if row.role == AS_LISTENER else rate * (agreed - feeling.liking)
        else:
            change = step * (row.about - NEUTRAL) * (1 if row.role == AS_LISTENER else agreed)
        feeling.repute += rate * (NEUTRAL - row.attitude - feeling.repute)
        feeling.liking = min(max(feeling.liking + change + traits.reciprocity * feeling.repute, -1.0), 1.0)
    return grade(feeling.liking, 0.0, 1.0, _CATEGORY_THRESHOLD)
