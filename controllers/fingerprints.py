"""A hash of what some code computes, so that nothing stored for a model outlives an edit of it."""

import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


def fingerprint(*values: Any) -> str:
    """Follows functions into the functions and constants that they use, wherever those were defined."""
    return hashlib.sha256("\0".join(_describe(values, (), set())).encode()).hexdigest()[:16]


def _describe(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[str]:
    """`names` are those that the calling code mentions, and so the only members of a module that matter."""
    value = getattr(value, "py_func", value) if callable(value) else value
    members: Any = ()
    if isinstance(value, FunctionType | ModuleType):
        if (key := (value, names if isinstance(value, ModuleType) else ())) in seen:
            return
        seen.add(key)
    if isinstance(value, FunctionType):
        names = _names_in(value.__code__)
        used = [value.__globals__[name] for name in names if name in value.__globals__]
        members = [value.__code__, value.__defaults__, *used, *(cell.cell_contents for cell in value.__closure__ or ())]
    elif isinstance(value, ModuleType):
        # bclone's own names load on first use, and so are not among its variables.
        members = [getattr(value, name) for name in names if name in dir(value)] if _is_editable(value) else ()
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_names}"
        members = value.co_consts
    elif isinstance(value, tuple | list):
        yield f"{len(value)} {getattr(value, '_fields', '')}"
        members = value
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    elif isinstance(value, int | float | complex | str | np.generic | np.dtype | None):
        yield repr(value)
    else:
        yield f"{getattr(value, '__name__', type(value).__name__)} {getattr(value, '_fields', '')}"
    for member in members:
        yield from _describe(member, names, seen)


def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names_in(each))
    return (*code.co_names, *inner)


def _is_editable(module: ModuleType) -> bool:
    return module.__name__.partition(".")[0] not in ("numpy", "scipy", "numba")
