"""What limits finding a weak side? The same players, with every other parameter given away."""

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import VISIT, record_visit
from bclone.experiments.uneven_people import reported_weaker, uneven_and_even

_FREE = {"reach_left": 0.7, "reach_right": 0.7, "bias_x": 0.0}
_DESIGNS = (
    ("as in a fit", 1, {}),
    ("0.04 s windows", 1, {"windows": [0.04]}),
    ("tilt alone, 12 samples", 1, {"signal": "tilt", "samples": 12}),
    ("three times the runs", 3, {}),
)


def run(setup: Setup) -> Result:
    """This is a bound, not a fit: the other parameters are set to the truth on purpose."""
    people = [(index, person) for index, person, weak in uneven_and_even(setup.seed, 2 if setup.quick else 20) if weak]
    rows = []
    for design, visits, options in setup.each(_DESIGNS, "fitting"):
        settings = bclone.Settings(budget=60, **options)  # type: ignore[arg-type]
        found = 0
        for index, person in people:
            runs = record_visit(person, setup.seed, index, VISIT * visits)
            clone = bclone.fit(runs, free=list(_FREE), params=person | _FREE, settings=settings, seed=setup.seed)
            found += reported_weaker(clone) == "left"
        rows.append({"design": design, "runs": len(runs), "weak left found": found})
    return Result(rows, {"simulated players": len(people)})
