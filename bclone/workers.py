"""Threads for compiled code, which runs without Python's lock."""

import os
from concurrent.futures import ThreadPoolExecutor

from bclone.traces.errors import InputError

# A generation has a few dozen candidates, so more threads than this only wait for each other.
_MOST_BY_DEFAULT = 8


def worker_count(asked: int | None) -> int:
    if asked is None:
        return min(os.cpu_count() or 1, _MOST_BY_DEFAULT)
    if asked < 1:
        raise InputError(f"workers must be at least 1, not {asked}.")
    return asked


def thread_pool(workers: int | None) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(worker_count(workers), thread_name_prefix="bclone")
