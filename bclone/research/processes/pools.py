"""Where tasks run. A task is pure and seeded, so running it elsewhere, or twice, changes nothing."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, nullcontext
from functools import partial
from multiprocessing import get_context, parent_process
from types import ModuleType
from typing import Any, NamedTuple, Protocol, TypeVar

from loky import ProcessPoolExecutor
from threadpoolctl import threadpool_limits

from bclone.research.processes.parcels import Parcel
from bclone.traces.errors import InputError, optional_module

T = TypeVar("T")

_SECONDS_TO_CONNECT = 10


class Crash(NamedTuple):
    """In place of a result, for a task that takes down whichever process runs it."""

    why: str = "it crashed the process that ran it"


class Pool(Protocol):
    def run(self, work: Callable[[Any], T], tasks: Sequence[Any]) -> Iterator[tuple[int, T | Crash]]:
        """Each task's place and result, as they finish."""


@contextmanager
def open_pool(workers: int | None, scheduler: str | None, *, import_script: bool = True) -> Iterator[Pool]:
    """A Dask scheduler's workers, or else local processes: by default one a core, and with 1 this very process.

    Args:
        import_script: Whether local processes import the user's script, which then needs its `__main__` guard.
            Tasks that carry their game with them can do without.
    """
    if workers is not None and (workers < 1 or scheduler):
        raise InputError(
            "a cluster has its own workers; leave workers out." if scheduler else "workers must be at least 1."
        )
    if scheduler:
        distributed = optional_module("distributed", "cluster")
        try:
            client = distributed.Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from None
        with client:
            yield _Cluster(client, distributed)
    elif (size := workers or os.cpu_count() or 1) == 1:
        yield _Here()
    else:
        processes = _Processes(size, import_script)
        try:
            yield processes
        finally:
            processes.close()


def in_order(pool: Pool, work: Callable[[Any], T], tasks: Sequence[Any]) -> list[T | Crash]:
    results = dict(pool.run(work, tasks))
    return [results[index] for index in range(len(tasks))]


def _on_one_thread(work: Callable[[Any], T], task: Any) -> T:
    """Each core has its own task, so threads for small matrices would only get in each other's way."""
    with threadpool_limits(1):
        return work(task)


class _Here:
    def run(self, work: Callable[[Any], T], tasks: Sequence[Any]) -> Iterator[tuple[int, T | Crash]]:
        return ((index, _on_one_thread(work, task)) for index, task in enumerate(tasks))


class _Processes:
    """One executor for each process, so that a process that dies takes no other task with it."""

    def __init__(self, size: int, import_script: bool) -> None:
        self._while_starting = nullcontext if import_script else _script_hidden
        self._executors = [self._start() for _ in range(size)]

    def run(self, work: Callable[[Any], T], tasks: Sequence[Any]) -> Iterator[tuple[int, T | Crash]]:
        waiting, idle = deque((index, False) for index in range(len(tasks))), list(range(len(self._executors)))
        running: dict[Future[T], tuple[int, int, bool]] = {}
        while waiting or running:
            while waiting and idle:
                slot, (index, retried) = idle.pop(), waiting.popleft()
                running[self._submit(slot, work, tasks[index])] = slot, index, retried
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                slot, index, retried = running.pop(future)
                idle.append(slot)
                if not isinstance(future.exception(), BrokenProcessPool):
                    yield index, future.result()
                elif retried:
                    yield index, Crash()
                else:
                    waiting.appendleft((index, True))

    def close(self) -> None:
        for executor in self._executors:
            executor.shutdown(kill_workers=True)

    def _submit(self, slot: int, work: Callable[[Any], T], task: Any) -> Future[T]:
        parcel = Parcel(partial(_on_one_thread, work, task))
        try:
            with self._while_starting():
                return self._executors[slot].submit(parcel)
        except BrokenProcessPool:
            self._executors[slot] = self._start()
            return self._submit(slot, work, task)

    @staticmethod
    def _start() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, context=get_context("spawn"), initializer=follow_the_parent)


@contextmanager
def _script_hidden() -> Iterator[None]:
    """A spawned process imports whatever is `__main__` when it starts."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def follow_the_parent() -> None:
    """In a helper process: leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class _Cluster(NamedTuple):
    client: Any
    distributed: Any

    def run(self, work: Callable[[Any], T], tasks: Sequence[Any]) -> Iterator[tuple[int, T | Crash]]:
        # Binding the task keeps Dask from looking into it for pieces of a graph.
        futures = {
            self.client.submit(Parcel(partial(_on_one_thread, work, task)), pure=False): index
            for index, task in enumerate(tasks)
        }
        for future in self.distributed.as_completed(futures, loop=self.client.loop):
            try:
                yield futures[future], future.result()
            except self.distributed.KilledWorker:
                yield futures[future], Crash()
            future.release()
