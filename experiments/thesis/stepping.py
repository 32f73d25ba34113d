"""Thesis: does the error fall as tilt P and D are stepped towards a known teacher's?"""

from itertools import pairwise

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.thesis.table import THRESHOLD

# The thesis does not say where it began. From here it is 16 steps, as there.
_START = {"tilt_p": 15.0, "tilt_d": 6.0}
_TEACHER = {"tilt_p": 5.0, "tilt_d": 0.0}


def run(setup: Setup) -> Result:
    """This check uses the teacher's values on purpose. It tests the distance, and is no fit."""
    (teacher,), gains = bclone.simulate("maze-1", "cascade", _TEACHER), dict(_START)
    rows: list[dict[str, float]] = []
    while not rows or rows[-1]["error"] > 0:
        error = bclone.compare(teacher, bclone.simulate("maze-1", "cascade", gains)[0])
        rows.append({"step": len(rows), **gains, "error": error})
        gains[max(gains, key=lambda name: gains[name] - _TEACHER[name])] -= 1
    rises = sum(later["error"] > earlier["error"] for earlier, later in pairwise(rows))
    return Result(
        rows,
        {
            "steps to 0.04 in the thesis": 16,
            "steps to 0.04, for a simulated teacher": next(row["step"] for row in rows if row["error"] <= THRESHOLD),
            "The error falls at every step": f"does not hold: it rises at {rises}" if rises else "holds",
        },
    )
