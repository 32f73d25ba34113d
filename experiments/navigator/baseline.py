"""What do the navigator's agents score when they are given the true table?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.navigator.games import baseline_scores, count, mean
from bclone.research.studies.comparisons import margin

_PUBLISHED = {"avoid": 20875, "match": 18512, "destroy": 18512, "create": 20300}


def run(setup: Setup) -> Result:
    rows, gaps = [], []
    for goal in setup.each(list(_PUBLISHED), "playing"):
        scores = baseline_scores(goal, count(setup), setup.seed)
        gaps.append(100 * (mean(scores) / _PUBLISHED[goal] - 1))
        rows.append(
            {
                "goal": goal,
                "published": _PUBLISHED[goal],
                "ours": mean(scores),
                "±95%": margin(scores),
                "difference, %": gaps[-1],
            }
        )
    return Result(rows, {"largest difference, %": max(gaps, key=abs)})
