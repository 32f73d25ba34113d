"""An experiment is a module of this package with a `run(Setup) -> Result`, and is named after its path."""

import json
import pkgutil
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from matplotlib.figure import Figure

from bclone import experiments
from bclone.core.display.figures import save_figure
from bclone.core.threads import ThreadPool
from bclone.research.processes.pools import Crash, open_pool
from bclone.research.studies.planning import plan
from bclone.research.studies.results import StudyResult
from bclone.research.studies.running import run_planned
from bclone.research.studies.study_file import StudyFile
from bclone.traces.errors import InputError, look_up
from bclone.traces.files import check_writable, write_whole
from bclone.traces.spreadsheets import format_rows

T = TypeVar("T")
R = TypeVar("R")


class Setup(NamedTuple):
    quick: bool
    seed: int
    data: Path | None
    out: Path | None
    workers: int | None
    scheduler: str | None
    on_progress: Callable[[str, float], None]

    def folder(self, name: str) -> Path:
        """One of the public data sets, which are not part of bclone."""
        if self.data is None or not (self.data / name).is_dir():
            raise InputError(f"this experiment needs the data set '{name}'. Give the folder that holds it as --data.")
        return self.data / name

    def each(self, items: Sequence[T], doing: str) -> Iterator[T]:
        for index, item in enumerate(items):
            self.on_progress(doing, index / len(items))
            yield item

    def in_threads(self, work: Callable[[T], R], items: Sequence[T], doing: str) -> list[R]:
        """For compiled work, which needs no processes."""
        with ThreadPool(self.workers) as threads:
            return [result for _, result in zip(self.each(items, doing), threads.map(work, items), strict=True)]

    def keep(self, name: str, figure: Figure) -> None:
        if self.out:
            for suffix in ("png", "pdf"):
                save_figure(figure, self.out / f"{name}.{suffix}")

    def study(self, path: Path) -> StudyResult:
        """Run a study file; with `quick`, on one seed and a small budget. A failed trial stops the experiment."""
        file = StudyFile.read(path)
        table = file.table().model_copy(update={"seeds": 1, "budgets": [120]} if self.quick else {})
        # Starting processes would take longer than a quick study does.
        workers = 1 if self.quick and not (self.workers or self.scheduler) else self.workers
        out = self.out and self.out / f"{path.stem}-study"
        result = run_planned(file, plan(file, table, self.seed), out, workers, self.scheduler, self.on_progress)
        if failure := next((row["failure"] for row in result.rows if row["failure"]), None):
            raise RuntimeError(f"a trial of {path.name} failed: {failure}")
        return result

    def in_parallel(self, work: Callable[..., T], items: Sequence[Any], doing: str) -> list[T]:
        """`work(seed, item)` for each item, on the processes or the cluster that the user chose."""
        results: dict[int, T] = {}
        with open_pool(self.workers, self.scheduler) as pool:
            for index, result in pool.run(partial(work, self.seed), items):
                if isinstance(result, Crash):
                    raise RuntimeError(f"{items[index]}: {result.why}")
                results[index] = result
                self.on_progress(doing, len(results) / len(items))
        return [results[index] for index in range(len(items))]


class Result(NamedTuple):
    rows: list[dict[str, Any]]
    summary: dict[str, Any]


def summaries() -> dict[str, str]:
    return {name: str(module.__doc__).splitlines()[0] for name, module in _modules().items()}


def run(name: str, setup: Setup) -> Result:
    module, out = look_up("experiment", name, _modules()), setup.out
    if out:
        check_writable(out / f"{name}.csv")
    result: Result = module.run(setup)
    if out:
        write_whole(out / f"{name}.csv", format_rows(result.rows))
        write_whole(
            out / f"{name}.json", json.dumps({"seed": setup.seed, "quick": setup.quick, **result.summary}, indent=1)
        )
    return result


def _modules() -> dict[str, ModuleType]:
    prefix = f"{experiments.__name__}."
    names = [found.name for found in pkgutil.walk_packages(experiments.__path__, prefix) if found.name != __name__]
    # A private module may import an optional library.
    names = [name for name in names if "._" not in name]
    modules = {re.sub("[._]", "-", name.removeprefix(prefix)): import_module(name) for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "run")}
