"""Thesis: which gains of a scripted teacher are recovered, alone and together?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.thesis.table import Medians, rerun

_PUBLISHED = {
    "tilt gains": 0.0293,
    "tilt gains, non-optimal balance": 0.0787,
    "balance gains": 0.0286,
    "balance gains, non-optimal tilt": 0.2231,
    "both": 0.0243,
    "D only, non-optimal tilt": None,
    "D only, non-optimal balance": None,
}


def run(setup: Setup) -> Result:
    return rerun(
        setup,
        "gains",
        _PUBLISHED,
        {
            "Tilt gains matter more than balance gains": lambda of: (
                of("tilt gains, non-optimal balance") < of("balance gains, non-optimal tilt")
            ),
            "D gains alone improve nothing": lambda of: all(
                of(row) > 0.9 * of(row, "start_error") for row in _PUBLISHED if row[0] == "D"
            ),
            "Six gains take longer to reach 0.04 than three": _six_take_longer,
        },
    )


def _six_take_longer(of: Medians) -> bool:
    six, *threes = (of(row, "evaluations_to_target") for row in ("both", "tilt gains", "balance gains"))
    return six > max(threes)
