"""The time and memory of a whole command."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil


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


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="bclone-") as name:
        yield Path(name)
