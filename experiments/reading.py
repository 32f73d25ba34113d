"""How fast is a clean file read beside numpy.loadtxt, how does that grow, and how soon is a huge file refused?"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import measure_command, scratch_folder


def run(setup: Setup) -> Result:
    rows = []
    summary: dict[str, float] = {}
    with scratch_folder() as folder:
        for count in setup.each((2_000, 20_000) if setup.quick else (10_000, 100_000, 1_000_000), "reading"):
            path = folder / f"{count}.csv"
            table = np.column_stack(
                [np.arange(count) / 50, np.random.default_rng(setup.seed).uniform(-1, 1, (count, 4))]
            )
            np.savetxt(path, table, "%.6f", ",", header="t,x,y,tilt_x,tilt_y", comments="")
            sides = partial(bclone.load, path), partial(np.loadtxt, path, delimiter=",", skiprows=1)
            ours, theirs = np.min([[_seconds(side) for side in sides] for _ in range(5)], axis=0).tolist()
            tracemalloc.start()
            bclone.load(path)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            rows.append({"rows": count, "seconds": ours, "times loadtxt": ours / theirs, "peak MB": peak})
        (folder / "long.csv").write_bytes(b"t,x,y\n" + b"0,0,0\n" * 2_100_000)
        with (folder / "large.csv").open("wb") as stream:
            stream.truncate(201_000_000)
        with (
            ZipFile(folder / "bomb.xlsx", "w", ZIP_DEFLATED) as archive,
            archive.open("xl/worksheets/sheet1.xml", "w") as sheet,
        ):
            for _ in range(210):
                sheet.write(b" " * 1_000_000)
        for name in ("long.csv", "large.csv", "bomb.xlsx"):
            cost = measure_command("inspect", folder / name, expected_exit=2)
            summary |= {f"refusing {name}: seconds": cost.seconds, f"refusing {name}: MB": cost.megabytes}
    return Result(rows, summary)


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
