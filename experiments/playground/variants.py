"""What do back-off, fading insults, credit assignment and the two rejected variants do to the children?"""

from typing import Any

import numpy as np

from bclone.controllers.parameters import Value
from bclone.controllers.playground.space import EXTENDED
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.playground.runs import CASES, MODES, play_set, reward, right_way
from bclone.games.playground.measures import activity_counts, shares
from bclone.games.playground.recess import Recess
from bclone.physics.playground.yard import END
from bclone.research.studies.comparisons import margin

_BACK_OFF = {"back_off": EXTENDED.space["back_off"].default}
_VARIANTS: dict[str, dict[str, Value]] = {
    "normal": {},
    "context off": MODES["context off"],
    "back-off": _BACK_OFF,
    "fading, half-life 3": {"half_life": 3},
    "own credit": {"own_credit": True},
    "own credit and back-off": {"own_credit": True, **_BACK_OFF},
    "path division": {"path_division": True},
    "first reference 1": {"first_reference": 1},
}


def run(setup: Setup) -> Result:
    rows: list[dict[str, Any]] = []
    earned = {}
    for name, changes in _VARIANTS.items():
        runs = {case: play_set(setup, case, changes, 30) for case in CASES}
        earned[name] = {case: np.array([reward(each) for each in own]) for case, own in runs.items()}
        everything, (right, moves) = [each for own in runs.values() for each in own], right_way(runs[4])
        rows.append(
            {"variant": name}
            | {f"reward, case {case}": float(values.mean()) for case, values in earned[name].items()}
            | {"reward jump": float(np.mean([_jump(each) for each in everything]))}
            | {
                "waiting": float(
                    shares(np.sum([activity_counts(each).sum(axis=(0, 1)) for each in everything], axis=0))[2]
                )
            }
            | {"case 4 moves the right way": right / moves}
        )
    gaps = {case: earned["back-off"][case] - earned["context off"][case] for case in CASES}
    return Result(
        rows,
        {
            f"back-off less context off, case {case}": f"{gap.mean():+.3f} ± {margin(gap):.3f}"
            for case, gap in gaps.items()
        },
    )


def _jump(recess: Recess) -> float:
    """The root mean square of the change from one reward to a child's next."""
    assert recess.players
    ended = np.flatnonzero(recess.log["what"] == END)
    ended = ended[recess.log["child"][ended].argsort(kind="stable")]
    same_child = np.diff(recess.log["child"][ended]) == 0
    return float(np.sqrt(np.mean(np.diff(recess.players.rewards[ended])[same_child] ** 2)))
