"""How fast is a clean file read beside numpy.loadtxt, how does that grow, and how soon is a huge file refused?"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import product
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import measure_command, scratch_folder
from bclone.traces.reader import read
from bclone.traces.trace import Floats


def _ball(t: Floats, noise: Floats) -> tuple[str, list[Floats]]:
    return "t,x,y,tilt_x,tilt_y", [t, *noise]


def _two_plates(t: Floats, noise: Floats) -> tuple[str, list[Floats]]:
    header = "Devices\n50\n,,A - Force,A - CoP,,B - Force,B - CoP,\nFrame,Sub Frame,Fz,Cx,Cy,Fz,Cx,Cy"
    return header, [np.round(50 * t), 0 * t, noise[0] - 350, *_swaying(t), noise[1] - 350, *_swaying(t + 1)]


def _bursts_without_force(t: Floats, noise: Floats) -> tuple[str, list[Floats]]:
    """The plate is empty for the first tenth."""
    path = np.where(t < t[-1] / 10, 100 * noise[:2], _swaying(t))
    return "time,COPx (mm),COPy (mm)", [np.arange(len(t)) // 25 / 2, *path]


def _swaying(t: Floats) -> list[Floats]:
    return [5 * np.sin(t), 8 * np.cos(0.7 * t)]


_FILES = {"a ball": _ball, "two plates": _two_plates, "bursts, no force": _bursts_without_force}


def run(setup: Setup) -> Result:
    rows = []
    summary: dict[str, float] = {}
    counts = (2_000, 20_000) if setup.quick else (10_000, 100_000, 1_000_000)
    with scratch_folder() as folder:
        for kind, count in setup.each(list(product(_FILES, counts)), "reading"):
            path = folder / "log.csv"
            noise = np.random.default_rng(setup.seed).uniform(-1, 1, (4, count))
            header, columns = _FILES[kind](np.arange(count) / 50, noise)
            np.savetxt(path, np.column_stack(columns), "%.6f", ",", header=header, comments="")
            sides = partial(read, path), partial(np.loadtxt, path, delimiter=",", skiprows=header.count("\n") + 1)
            ours, theirs = np.min([[_seconds(side) for side in sides] for _ in range(5)], axis=0).tolist()
            tracemalloc.start()
            read(path)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            rows.append({"file": kind, "rows": count, "seconds": ours, "times loadtxt": ours / theirs, "peak MB": peak})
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
