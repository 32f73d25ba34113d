"""An experiment is a module of this package with a `run(Setup) -> Result`, and is named after it."""

import json
import os
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from bclone import experiments
from bclone.traces.errors import InputError, look_up
from bclone.traces.files import check_writable, write_whole
from bclone.traces.spreadsheets import format_rows

T = TypeVar("T")


class Setup(NamedTuple):
    quick: bool
    seed: int
    data: Path | None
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

    def in_parallel(self, work: Callable[..., T], items: Sequence[Any], doing: str) -> list[T]:
        """`work(seed, item)` for each item, on one process a core."""
        with ProcessPoolExecutor(min(os.cpu_count() or 1, len(items) or 1), get_context("spawn")) as pool:
            return [
                future.result() for future in self.each([pool.submit(work, self.seed, item) for item in items], doing)
            ]


class Result(NamedTuple):
    rows: list[dict[str, Any]]
    summary: dict[str, Any]


def summaries() -> dict[str, str]:
    return {name: str(module.__doc__).splitlines()[0] for name, module in _modules().items()}


def run(
    name: str,
    quick: bool,
    seed: int,
    data: Path | None,
    out: Path | None,
    on_progress: Callable[[str, float], None],
) -> Result:
    module = look_up("experiment", name, _modules())
    if out:
        check_writable(out / f"{name}.csv")
    result: Result = module.run(Setup(quick, seed, data, on_progress))
    if out:
        write_whole(out / f"{name}.csv", format_rows(result.rows))
        write_whole(out / f"{name}.json", json.dumps({"seed": seed, "quick": quick, **result.summary}, indent=1))
    return result


def _modules() -> dict[str, ModuleType]:
    names = [found.name for found in pkgutil.iter_modules(experiments.__path__) if found.name != "catalogue"]
    modules = {name.replace("_", "-"): import_module(f"{experiments.__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "run")}
