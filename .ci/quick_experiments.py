"""Run the quick form of every experiment, or of those named, two at a time. Without public data, some are skipped.

Each has a process of its own, forked from this one, because importing takes longer than most of them run.
"""

import os
import sys
import tempfile
import time
from typing import IO

import numba  # noqa: F401
import scipy.optimize
import scipy.signal
import scipy.stats  # noqa: F401

from bclone.cli import main
from bclone.experiments.catalogue import summaries

running: dict[int, tuple[str, IO[bytes], float]] = {}
failed: list[str] = []


def start(name: str) -> None:
    log = tempfile.TemporaryFile()  # noqa: SIM115
    if child := os.fork():
        running[child] = name, log, time.perf_counter()
        return
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(log.fileno(), 2)
    sys.argv[1:] = "experiment", name, "--quick"
    sys.exit(main())


def finish_one() -> None:
    child, status = os.wait()
    name, log, began = running.pop(child)
    with log:
        log.seek(0)
        code, errors = os.waitstatus_to_exitcode(status), log.read().decode(errors="replace")
    skipped = "needs the data set" in errors
    print(f"{name}: {'skipped' if skipped else f'exit {code}'} after {time.perf_counter() - began:.0f} s")
    print(errors if code else "", end="", flush=True)
    if code and not skipped:
        failed.append(name)


if __name__ == "__main__":
    names = list(summaries())
    for name in sys.argv[1:] or names:
        if len(running) == 2:
            finish_one()
        start(name)
    while running:
        finish_one()
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
