"""Threads for compiled code, which runs without Python's lock."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TypeVar

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

T = TypeVar("T")

#: Called with what is being done, and the share of the work that is finished.
OnProgress = Callable[[str, float], None]

# A generation has a few dozen candidates, so more threads than this only wait for each other.
_MOST_BY_DEFAULT = 8


class ThreadPool(ThreadPoolExecutor):
    def __init__(self, workers: int | None) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}.")
        self.size = workers or min(os.cpu_count() or 1, _MOST_BY_DEFAULT)
        super().__init__(self.size, thread_name_prefix="bclone")
        self.rows_done = 0

    def __exit__(self, *_: object) -> None:
        """After Ctrl-C or an error, work that has not begun is dropped."""
        self.shutdown(cancel_futures=True)

    def alongside(self, work: Callable[..., T], *arguments: object) -> Callable[[], T]:
        """Gives the way to the result. Whoever asks for it does the work, if no thread has begun it, so work may nest.

        A pool of one leaves all work to the caller's thread, which Ctrl-C stops.
        """
        if self.size == 1:
            return cache(partial(work, *arguments))
        future = self.submit(work, *arguments)
        return cache(lambda: work(*arguments) if future.cancel() else future.result())

    def share_rows(self, work: Callable[[Floats], Floats], rows: Floats) -> Floats:
        """`work(rows)`, with the rows dealt out in turn, since neighbours tend to cost alike."""
        count = min(self.size, len(rows))
        others = [self.alongside(work, rows[first::count]) for first in range(1, count)]
        results = [work(rows[::count]), *(other() for other in others)]
        joined = np.empty((len(rows), results[0].shape[1]))
        for first, result in enumerate(results):
            joined[first::count] = result
        self.rows_done += len(rows)
        return joined
