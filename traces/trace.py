"""One recorded run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bclone.traces.errors import InputError, NotFiniteError

Floats = NDArray[np.float64]

FORMAT = 1
#: A trace whose `format` is this keeps it in its metadata, so that releases which would misread it refuse it.
NEWEST_FORMAT = 2
MAX_ROWS = 2_000_000
#: The game of a recording that names none, as the files of clinics and of other engines do not.
DEFAULT_DOMAIN = "balance"
#: The player code of every run that an agent played.
SIMULATED = "simulated"
#: Metadata and kinds of event under this prefix show the inside of a simulated player. A fit never sees them.
TEACHER_PREFIX = "teacher_"

# Beyond these, squares and slopes overflow.
_LARGEST, _SHORTEST_STEP = 1e100, 1e-100
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NAME = re.compile(r"[a-z][a-z0-9_]*")
# Most of an event is of these types, and a call for each would take most of the time.
_PLAIN = frozenset({int, float, str})


class _Frozen(tuple[Mapping[str, Any], ...]):
    """Events that cannot change, so traces may share them."""


@dataclass(frozen=True)
class Source:
    """The file that a trace was read from."""

    path: Path
    sha256: str


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Trace:
    """Timed columns or timed events, with metadata. Immutable, and validated when built.

    Args:
        t: Seconds, shape (rows,). Rising; events may share a time.
        columns: Name to finite numbers, each of shape (rows,).
        events: One mapping of JSON values a row, for games that are made of events.
        meta: One-line texts, such as `domain`, `rules` (the version of the world's rules), `level`,
            `player` and `outcome`.
    """

    t: Floats
    columns: Mapping[str, Floats]
    events: tuple[Mapping[str, Any], ...]
    meta: Mapping[str, str]
    source: Source | None

    def __init__(
        self,
        t: ArrayLike,
        columns: Mapping[str, ArrayLike] | None = None,
        *,
        events: Sequence[Mapping[str, Any]] = (),
        meta: Mapping[str, object] | None = None,
        source: Source | None = None,
    ) -> None:
        fields = {
            "t": _frozen_numbers("t", t),
            "columns": MappingProxyType({k: _frozen_numbers(k, v) for k, v in (columns or {}).items()}),
            "events": events if isinstance(events, _Frozen) else _Frozen(map(_frozen_json, events)),
            "meta": MappingProxyType({k: _BREAKS.sub(" ", str(v)).strip() for k, v in (meta or {}).items()}),
            "source": source,
        }
        for name, value in fields.items():
            object.__setattr__(self, name, value)
        self._validate()

    def _validate(self) -> None:
        if bool(self.columns) == bool(self.events):
            raise self.error("a trace holds either columns or events beside its times.")
        if self.columns and len(self) < 2:
            raise self.error(f"a run needs at least two rows, and this has {len(self)}. Record for longer.")
        if len(self) > MAX_ROWS:
            raise self.error(f"{len(self):,} rows are past the limit of {MAX_ROWS:,}. Split the recording.")
        for name in (*self.columns, *self.meta):
            if not _NAME.fullmatch(name):
                raise self.error(f"'{name}' cannot be a name: use lower-case letters, digits and '_'.")
        if "t" in self.columns or any("t" in event for event in self.events):
            raise self.error("'t' is the time, and cannot name a column or an event's field.")
        if self.events and len(self.events) != len(self):
            raise self.error(f"there are {len(self.events)} events for {len(self)} times.")
        for name, values in {"t": self.t, **self.columns}.items():
            if len(values) != len(self):
                raise self.error(f"column '{name}' has {len(values)} rows, and 't' has {len(self)}.")
            if not (finite := np.abs(values) < _LARGEST).all():
                problem = f"column '{name}' is NaN or absurdly large in row {finite.argmin() + 1}."
                raise NotFiniteError(problem, self.source.path if self.source else None)
        backwards = np.diff(self.t) < (0 if self.events else _SHORTEST_STEP)
        if backwards.any():
            raise self.error(f"time must rise, and does not in row {backwards.argmax() + 2}.")

    def __len__(self) -> int:
        return len(self.t)

    def __getitem__(self, name: str) -> Floats:
        if name == "t":
            return self.t
        if name not in self.columns:
            raise self.error(f"the column '{name}' is missing. There are: {', '.join(['t', *self.columns])}.")
        return self.columns[name]

    def __repr__(self) -> str:
        return f"<Trace of {len(self)} rows over {self.seconds:g} s: {', '.join(self.columns) or 'events'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Read-only mappings cannot travel to a worker process as they are.
        return _rebuild, (self.t, dict(self.columns), thaw(self.events), dict(self.meta), self.source)

    @property
    def seconds(self) -> float:
        return float(self.t[-1] - self.t[0])

    def stack(self, names: Sequence[str]) -> Floats:
        """The named columns side by side, shape (rows, names)."""
        return np.column_stack([self[name] for name in names])

    def with_meta(self, meta: Mapping[str, object]) -> "Trace":
        """The same run with its metadata replaced."""
        return Trace(self.t, self.columns, events=self.events, meta=meta, source=self.source)

    def error(self, problem: str) -> InputError:
        """An error that names this trace's file."""
        return InputError(problem, self.source.path if self.source else None)


def is_simulated(trace: Trace) -> bool:
    """Several simulated players in one table are told apart by codes such as `simulated-3`."""
    return trace.meta.get("player", "").partition("-")[0] == SIMULATED


def blind(trace: Trace) -> Trace:
    """The trace without anything that says how its teacher was set."""
    meta = {key: value for key, value in trace.meta.items() if not key.startswith(TEACHER_PREFIX)}
    shown = [row for row, event in enumerate(trace.events) if not is_hidden(event)]
    if len(shown) == len(trace.events):
        return trace.with_meta(meta)
    return Trace(trace.t[shown], events=_Frozen(trace.events[row] for row in shown), meta=meta, source=trace.source)


def is_hidden(event: Mapping[str, Any]) -> bool:
    return str(event.get("event")).startswith(TEACHER_PREFIX)


def thaw(value: Any) -> Any:
    """Plain dicts and lists from frozen events."""
    if isinstance(value, tuple):
        return [item if type(item) in _PLAIN else thaw(item) for item in value]
    if isinstance(value, Mapping):
        return {key: item if type(item) in _PLAIN else thaw(item) for key, item in value.items()}
    return value


def _rebuild(t: Floats, columns: Any, events: Any, meta: Any, source: Source | None) -> Trace:
    return Trace(t, columns, events=events, meta=meta, source=source)


def _frozen_numbers(name: str, values: ArrayLike) -> Floats:
    try:
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"column '{name}' must hold numbers.") from None
    if array.ndim != 1:
        raise InputError(f"column '{name}' must have shape (rows,), not {array.shape}.")
    array.flags.writeable = False
    return array


def _frozen_json(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return tuple([item if type(item) in _PLAIN else _frozen_json(item) for item in value])
    if isinstance(value, Mapping):
        return MappingProxyType({k: item if type(item) in _PLAIN else _frozen_json(item) for k, item in value.items()})
    return value
