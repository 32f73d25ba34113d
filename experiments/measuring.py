"""The time and memory of a whole command."""

import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from bclone.experiments.catalogue import Setup


class Cost(NamedTuple):
    seconds: float
    #: The most resident memory that was seen, looking every 10 ms.
    megabytes: float


def measure_command(*arguments: object, expected_exit: int = 0) -> Cost:
    began, peak = time.perf_counter(), 0
    command = [sys.executable, "-P", "-m", "bclone", *map(str, arguments)]
    with psutil.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL if expected_exit else None
    ) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    if process.returncode != expected_exit:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - began, peak / 1e6)


def time_commands(commands: Mapping[str, Sequence[object]]) -> list[dict[str, Any]]:
    return [{"what": name, **measure_command(*command)._asdict()} for name, command in commands.items()]


def time_fit(domain: str, level: str, runs: int, setup: Setup, *agent: str) -> dict[str, Any]:
    """A default fit of some runs of the domain's default agent, or of `agent`'s options. A small one compiles first."""
    with scratch_folder() as folder:
        runs = 2 if setup.quick else runs
        measure_command(
            "simulate",
            level,
            "--domain",
            domain,
            *agent,
            "--runs",
            runs,
            "--seed",
            setup.seed,
            "--out",
            folder / "runs",
        )
        fit = "fit", folder / "runs", "--out", folder / "clone.json"
        small = measure_command(*fit, "--budget", 20, "--no-certainty")
        return {"what": f"a fit of {runs} runs", **(small if setup.quick else measure_command(*fit))._asdict()}


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="bclone-") as name:
        yield Path(name)
