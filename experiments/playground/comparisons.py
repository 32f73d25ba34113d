"""Once 56 tests are corrected for, how often do children who choose at random still seem to differ?"""

from itertools import product

import numpy as np
from scipy import stats

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.playground.runs import CASES, MODES, SIGNIFICANT, play_set
from bclone.games.playground.measures import contrasts
from bclone.games.playground.recess import Recess
from bclone.research.multiple_testing import holm

_BLOCKS = 10
_FLIPS = np.array(list(product((1, -1), repeat=_BLOCKS)))


def run(setup: Setup) -> Result:
    sets = {"adaptation off": [each for case in CASES for each in play_set(setup, case, MODES["adaptation off"], 40)]}
    sets |= {f"case {case}": play_set(setup, case, {}) for case in CASES}
    found = {name: [_differences(each) for each in runs] for name, runs in sets.items()}
    rows = [
        {"runs": name} | {f"{method}, of 56": float(np.mean([each[method] for each in own])) for method in own[0]}
        for name, own in found.items()
    ]
    summary, chance = {}, found["adaptation off"]
    for method in chance[0]:
        alarms = sum(each[method] > 0 for each in chance)
        above = stats.binomtest(alarms, len(chance), SIGNIFICANT, alternative="greater").pvalue
        summary[f"runs without adaptation that show any, {method}"] = (
            f"{alarms} of {len(chance)} (above 5%: p {above:.2g})"
        )
    return Result(rows, summary)


def _differences(recess: Recess) -> dict[str, int]:
    found = contrasts(recess)
    p_values = found.p_values.ravel()
    # Neighbouring intervals are alike, so signs are flipped in blocks. The largest statistic corrects for the number.
    blocks = found.gaps.reshape(len(p_values), _BLOCKS, -1).sum(axis=2)
    sizes = np.abs(_FLIPS @ blocks.T) / np.maximum(np.linalg.norm(blocks, axis=1), 1e-12)
    corrected = {
        "uncorrected": p_values,
        "Holm": np.array(holm(p_values.tolist())),
        "Benjamini–Hochberg": stats.false_discovery_control(p_values),
        "block permutation": (sizes.max(axis=1)[:, None] >= sizes[0] - 1e-12).mean(axis=0),
    }
    return {name: int((each < SIGNIFICANT).sum()) for name, each in corrected.items()}
