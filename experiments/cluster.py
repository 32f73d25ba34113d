"""Does a study give the same results in one process, in two and on Dask, how much faster, and at what overhead?"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

import psutil

from bclone.experiments.catalogue import Result, Setup
from bclone.research.processes.pools import in_order, open_pool
from bclone.research.studies.planning import plan
from bclone.research.studies.study_file import StudyFile
from bclone.traces.errors import optional_module

_STUDY = Path(__file__).with_name("cluster.toml")
_EMPTY_TASKS = 300


@contextmanager
def local_cluster() -> Iterator[Any]:
    """A real scheduler on loopback, and two worker processes."""
    cluster = optional_module("distributed", "cluster").LocalCluster
    with cluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as running:
        yield running


def kill_a_worker_halfway(cluster: Any, killed: list[int]) -> Callable[[str, float], None]:
    def on_progress(_: str, done: float) -> None:
        if done >= 0.5 and not killed:
            killed.append(next(iter(cluster.workers.values())).pid)
            psutil.Process(killed[0]).kill()

    return on_progress


def run(setup: Setup) -> Result:
    """Each time includes starting or importing on the workers."""
    setup, killed = setup._replace(out=None, workers=None, scheduler=None), list[int]()
    setup._replace(workers=1, quick=True).study(_STUDY)
    with local_cluster() as cluster:
        on_dask = setup._replace(scheduler=cluster.scheduler_address)
        ways = {"one process": setup._replace(workers=1), "two processes": setup._replace(workers=2), "Dask": on_dask}
        ways["Dask, a worker killed"] = on_dask._replace(on_progress=kill_a_worker_halfway(cluster, killed))
        results, seconds = {}, {}
        for name, way in ways.items():
            began = time.perf_counter()
            results[name] = way.study(_STUDY)
            seconds[name] = time.perf_counter() - began
        overheads = {name: _overhead(ways[name]) for name in ("two processes", "Dask")}
    first = results["one process"]
    rows = [
        {
            "where": name,
            "seconds": seconds[name],
            "speed-up": seconds["one process"] / seconds[name],
            "identical": result.rows == first.rows,
            "ms a task": overheads.get(name),
        }
        for name, result in results.items()
    ]
    return Result(
        rows,
        {
            "trials": len(first.rows),
            "seconds a trial": mean(t["seconds"] for t in first.trials),
            "workers killed": len(killed),
        },
    )


def _overhead(setup: Setup) -> float:
    """Milliseconds for each task that carries a real trial and does nothing: the most that the pool can hand out."""
    file = StudyFile.read(_STUDY)
    tasks = [plan(file, file.table(), 0)[0].trial] * _EMPTY_TASKS
    with open_pool(setup.workers, setup.scheduler) as pool:
        in_order(pool, bool, tasks[:20])
        began = time.perf_counter()
        in_order(pool, bool, tasks)
        return 1000 * (time.perf_counter() - began) / len(tasks)
