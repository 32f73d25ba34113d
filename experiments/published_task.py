"""Can each search recover the reference teacher's play from the published starting gains?"""

import time

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.inference.optimizers.registry import OPTIMIZERS


def run(setup: Setup) -> Result:
    teacher = bclone.simulate("maze-1", "cascade", engine="pymunk")
    searches = [
        ("cma", "euclidean"),
        ("cma", "cosine"),
        *((name, "euclidean") for name in OPTIMIZERS if name != "cma"),
    ]
    rows = []
    for optimizer, distance in setup.each(searches[:3] if setup.quick else searches, "fitting"):
        settings = bclone.Settings(optimizer, distance=distance, budget=1500 if setup.quick else None, certainty=False)
        began = time.perf_counter()
        profile = bclone.fit(teacher, agent="published-start", free="tilt,balance", settings=settings, seed=setup.seed)
        assert profile.checks
        assert profile.error is not None
        rows.append(
            {
                "optimizer": optimizer,
                "distance": distance,
                "error": profile.error,
                "cut, %": 100 * (1 - profile.error / profile.checks.start_error),
                "evaluations": profile.evaluations,
                "seconds": time.perf_counter() - began,
            }
        )
        start_error = profile.checks.start_error
    return Result(rows, {"starting error": start_error, "teacher": "simulated"})
