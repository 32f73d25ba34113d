"""The time and memory of a whole command."""

import os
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


class Installation(NamedTuple):
    python: str = sys.executable
    #: Where its commands run, and where it keeps compiled code, unless these are the usual places.
    folder: Path = Path()
    cache: Path | None = None

    def start(self, arguments: Sequence[object], **streams: Any) -> psutil.Popen:
        command = [self.python, "-P", "-m", "bclone", *map(str, arguments)]
        settings = {**os.environ, "BCLONE_CACHE": str(self.cache)} if self.cache else None
        return psutil.Popen(command, cwd=self.folder, env=settings, **streams)

    def measure(self, *arguments: object, expected_exit: int = 0) -> Cost:
        began, peak, errors = time.perf_counter(), 0, subprocess.DEVNULL if expected_exit else None
        with self.start(arguments, stdout=subprocess.DEVNULL, stderr=errors) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.01)
        if process.returncode != expected_exit:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        return Cost(time.perf_counter() - began, peak / 1e6)


THIS = Installation()
measure_command = THIS.measure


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
