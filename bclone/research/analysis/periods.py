"""A player's runs, divided into days or into blocks."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from bclone.core.contract.domain import Domain
from bclone.core.recordings.door import Recordings, open_recordings, read_recordings
from bclone.research.analysis.ordering import date_order, in_order
from bclone.traces.errors import InputError
from bclone.traces.storage import Traces
from bclone.traces.trace import Trace

_USUAL_KEYS = ("day", "session")
_BLOCKS, _LEAST_RUNS_A_BLOCK = 4, 2


class Periods(NamedTuple):
    #: In order of time, under their labels.
    runs: dict[str, list[Trace]]
    #: What one is called, as in `day`.
    name: str
    #: False for blocks of one sitting.
    apart: bool


def periods_of(
    traces: Traces | Mapping[str, Traces], by: str | int | None, domain: str | Domain | None, level: Any
) -> tuple[Periods, Recordings]:
    """Divide the runs that count. All go through the door together, so a copy in another period counts once too."""
    if isinstance(traces, Mapping):
        if by is not None:
            raise InputError("these runs are already divided, so leave 'by' out.")
        named = [(str(label), read_recordings(own, domain)) for label, own in traces.items()]
        named = [named[index] for index in date_order([label for label, _ in named])]
        recordings = open_recordings([run for _, own in named for run in own], domain, level)
        counted = {label: kept for label, own in named if (kept := [run for run in own if run in recordings.given])}
        return Periods(counted, "period", True), recordings
    recordings = open_recordings(traces, domain, level)
    runs = recordings.given
    if by is None:
        usual = (key for key in _USUAL_KEYS if len({run.meta.get(key) for run in runs}) > 1)
        by = next(usual, max(len(runs) // _BLOCKS, _LEAST_RUNS_A_BLOCK))
    return _by_key(runs, by) if isinstance(by, str) else _in_blocks(runs, by), recordings


def _by_key(runs: Sequence[Trace], key: str) -> Periods:
    found: dict[str, list[Trace]] = {}
    for run in runs:
        if key not in run.meta:
            raise run.error(f"this run does not note its '{key}'. It notes: {', '.join(run.meta) or 'nothing'}.")
        found.setdefault(run.meta[key], []).append(run)
    return Periods({label: found[label] for label in in_order(list(found))}, key, True)


def _in_blocks(runs: list[Trace], size: int) -> Periods:
    """Runs that are left over join the last block."""
    if size < 1:
        raise InputError(f"a block holds at least one run, not {size}.")
    files = ["/".join(run.source.path.parts[-2:]) if run.source else "" for run in runs]
    runs = [runs[index] for index in date_order(files)]
    cuts = [*range(0, max(len(runs) - size, 0) + 1, size), len(runs)]
    blocks = {
        f"{first + 1} to {last}" if last - first > 1 else str(last): runs[first:last] for first, last in pairwise(cuts)
    }
    return Periods(blocks, "runs", False)
