"""Compiling hot loops with numba, with a disk cache that cannot go stale.

Never compile one function for two record layouts. numba names code after the order in which a process met each layout,
so two processes could cache both under one name, and a third would run the wrong one. Compile a copy with its own
`__qualname__` for each layout instead.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

from bclone.physics.code_cache import keep_on_disk

F = TypeVar("F", bound=Callable[..., Any])
#: One row of a numpy structured array: named fields that compiled code reads and writes in place.
Record = Any

_OWN_IMPORT = re.compile(r"^from (bclone[\w.]*) import (.*)", re.MULTILINE)
# No fast-math: it reorders sums, and the twin would drift from Pymunk.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that does a lot of work a call, and may allocate arrays."""
    return _cached(function, numba.njit(function, **_OPTIONS))


def inlined(function: F) -> F:
    """Compile a small function that runs at every step. It must neither allocate nor return an array.

    Counting references to the arrays that it is handed would take longer than its own work.
    """
    return _cached(function, numba.njit(function, forceinline=True, _nrt=False, **_OPTIONS))


def outlined(function: F) -> F:
    """Like `inlined`, for a larger function that is seldom called. Copying it into callers only slows compiling."""
    return _cached(function, numba.njit(function, _nrt=False, **_OPTIONS))


def _cached(function: F, dispatcher: Any) -> F:
    if numba.config.DISABLE_JIT:
        return function
    _compile_once(dispatcher)
    # numba notices a change only in the function's own file, so the folder is named after its imports too.
    root = Path(os.environ.get("BCLONE_CACHE") or numba.config.CACHE_DIR or user_cache_path("bclone"))
    keep_on_disk(dispatcher, root / f"{_source_digest(function.__module__)}-{numba.__version__}")
    return cast(F, dispatcher)


def _compile_once(dispatcher: Any) -> None:
    """numba would compile a function anew for each constant and each width of integer that a caller passes.

    It has no public option for this, and a first fit takes a sixth longer without it.
    """
    template = dispatcher.get_call_template

    def plain(kind: Any) -> Any:
        kind = numba.types.unliteral(kind)
        return numba.types.int64 if kind == numba.types.int32 else kind

    dispatcher.get_call_template = lambda args, keywords: template(tuple(map(plain, args)), keywords)


@cache
def _source_digest(module: str) -> str:
    """A hash of a module's source and of every bclone module that it imports, however indirectly."""
    source = Path(str(sys.modules[module].__file__)).read_text(encoding="utf-8")
    imported = [
        name
        for package, members in _OWN_IMPORT.findall(source)
        for name in (package, *(f"{package}.{member}" for member in members.split(", ")))
        if name in sys.modules
    ]
    return hashlib.sha256("".join([source, *map(_source_digest, imported)]).encode()).hexdigest()[:16]
