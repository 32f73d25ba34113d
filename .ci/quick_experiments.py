"""Run the quick form of every experiment, or of those named, two at a time. Without public data, some are skipped.

Each has a process of its own, forked from this one, because importing takes longer than most of them run.
"""

import os
import sys
import tempfile
import time
from importlib import import_module
from typing import IO, Any

import cloudpickle

ON_REAL_WORKERS = "recovery"

running: dict[int, tuple[str, IO[bytes], float]] = {}
failed: list[str] = []


def in_this_process(setup: Any, work: Any, items: Any, doing: str) -> list[Any]:
    """Stands in for `Setup.in_parallel`, whose workers would import again. All must still be fit to travel."""
    work, items = cloudpickle.loads(cloudpickle.dumps((work, items)))
    return cloudpickle.loads(cloudpickle.dumps([work(setup.seed, item) for item in items]))


def start(name: str) -> None:
    log = tempfile.TemporaryFile()  # noqa: SIM115
    if child := os.fork():
        running[child] = name, log, time.perf_counter()
        return
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(log.fileno(), 2)
    if name != ON_REAL_WORKERS:
        catalogue.Setup.in_parallel = in_this_process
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
    # Only here, since workers import this script too.
    from bclone.cli import main
    from bclone.experiments import catalogue

    for library in ("numba", "scipy.interpolate", "scipy.optimize", "scipy.signal", "scipy.stats"):
        import_module(library)
    names = list(catalogue.summaries())
    for name in sys.argv[1:] or names:
        if len(running) == 2:
            finish_one()
        start(name)
    while running:
        finish_one()
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
