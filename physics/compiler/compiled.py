"""Compiling hot loops with numba, with a disk cache that cannot go stale.

Never compile one function for two record layouts. numba names code after the order in which a process met each layout,
so two processes could cache both under one name, and a third would run the wrong one. Compile a copy with its own
`__qualname__` for each layout instead.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
#: One row of a numpy structured array: named fields that compiled code reads and writes in place.
Record = Any

_OWN_IMPORT = re.compile(r"^from (bclone[\w.]*) import (.*)", re.MULTILINE)
# No fast-math: it reorders sums, and the twin would drift from Pymunk.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that does a lot of work a call, and may allocate arrays."""
    return cast(F, _Compiled(function))


def inlined(function: F) -> F:
    """Compile a small function that runs at every step. It must neither allocate nor return an array.

    Counting references to the arrays that it is handed would take longer than its own work.
    """
    return cast(F, _Compiled(function, forceinline=True, _nrt=False))


def outlined(function: F) -> F:
    """Like `inlined`, for a larger function that is seldom called. Copying it into callers only slows compiling."""
    return cast(F, _Compiled(function, _nrt=False))


class _Compiled:
    """Imports numba only when it is first used, so that a command which plays nothing starts quickly."""

    __qualname__: str

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        update_wrapper(self, function)
        self.py_func, self._options = function, _OPTIONS | options

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.for_python(*arguments, **keywords)

    def __reduce__(self) -> str:
        return self.__qualname__

    @cached_property
    def for_python(self) -> Any:
        from bclone.physics.compiler.linking import WholeCompiler

        return self._dispatcher("python", pipeline_class=WholeCompiler)

    @cached_property
    def for_compiled_code(self) -> Any:
        """Without the code that converts Python's objects, which takes longer to compile than most functions do."""
        from bclone.physics.compiler.linking import PartCompiler, for_parts

        dispatcher = self._dispatcher("compiled", pipeline_class=PartCompiler, no_cpython_wrapper=True)
        dispatcher.targetctx = for_parts(dispatcher.targetctx)
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        return self.for_compiled_code._numba_type_

    def _dispatcher(self, caller: str, **options: Any) -> Any:
        import numba

        from bclone.physics.compiler import linking
        from bclone.physics.compiler.code_cache import keep_on_disk
        from bclone.physics.compiler.lanes import tables

        dispatcher = numba.njit(self.py_func, **self._options, **options)
        if not numba.config.DISABLE_JIT:
            _compile_once(dispatcher)
            # numba notices a change only in the function's own file, so the folder is named after its imports too.
            toolkit = "".join(_source_digest(module.__name__)[:6] for module in (tables, linking))
            digests = _source_digest(self.py_func.__module__), toolkit
            keep_on_disk(dispatcher, "-".join((*digests, numba.__version__, caller)))
        return dispatcher


def _compile_once(dispatcher: Any) -> None:
    """numba would compile a function anew for each constant and each width of integer that a caller passes.

    It has no public option for this, and a first fit takes a sixth longer without it.
    """
    from numba import types

    template = dispatcher.get_call_template

    def plain(kind: Any) -> Any:
        kind = types.unliteral(kind)
        return types.int64 if kind == types.int32 else kind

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
    return hashlib.sha256("".join([module, source, *map(_source_digest, imported)]).encode()).hexdigest()[:16]
