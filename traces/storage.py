"""Traces to and from files and folders."""

import hashlib
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, groupby
from pathlib import Path
from typing import Any

from bclone.traces.csv_format import format_csv
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.files import MAX_BYTES, write_new, write_whole
from bclone.traces.folders import files_in, is_second_form, seems_exported
from bclone.traces.jsonl_format import format_jsonl
from bclone.traces.posturography.empty_plate import SURELY_SOMEBODY
from bclone.traces.posturography.loads import EmptyPlateError
from bclone.traces.posturography.plate_files import JOINED, files_of_the_trial
from bclone.traces.reader import Reading, read
from bclone.traces.trace import Trace

TraceLike = Trace | str | Path
Traces = TraceLike | Iterable[TraceLike]


def load(traces: Traces, read_one: Callable[[Path], Reading] = read, *, skip_bad: bool = False) -> list[Trace]:
    """Read files and folders with `read_one`, and warn of whatever is left out or assumed. Traces pass through."""
    items = [traces] if isinstance(traces, Trace | str | Path) else list(traces)
    if not items:
        raise InputError("no recordings were given.")
    loaded: list[Trace] = []
    for ready, group in groupby(items, lambda item: isinstance(item, Trace)):
        members: list[Any] = list(group)
        if not ready:
            readings, notes = read_each(members, read_one, skip_bad)
            members = [recording for reading in readings for recording in reading.recordings]
            for note in notes:
                warnings.warn(note, InputWarning, stacklevel=2)
        loaded += members
    return loaded


def read_each(
    paths: Iterable[str | Path], read_one: Callable[[Path], Reading], skip_bad: bool
) -> tuple[list[Reading], list[str]]:
    """The readings of these files and folders, and their warnings with each file's name."""
    readings: list[Reading] = []
    notes: list[str] = []
    errors: list[InputError] = []
    for path in map(Path, paths):
        found, unread = [], {}
        for file in files_in(path):
            try:
                found.append(read_one(file))
            except InputError as error:
                unread[file] = error
        for reading in found:
            if JOINED in reading.how and not {e.path for e in readings}.isdisjoint(files_of_the_trial(reading.path)):
                continue
            if len(found) > 1 and is_second_form(reading, found):
                notes.append(f"{reading.path}: Left out, since the folder holds the same trial in another form.")
            else:
                readings.append(reading)
                notes += [f"{reading.path}: {warning}" for warning in reading.warnings]
        notes += [f"Skipped {error}" for error in unread.values()]
        errors += [error for file, error in unread.items() if not seems_exported(file, found)]
    # A trial has a file for every plate, and most plates are empty.
    stood_on = {each.path for each in readings}
    errors = [each for each in errors if not _is_an_idle_plate(each, stood_on)]
    if errors and not (skip_bad and readings):
        first = errors[0]
        others = f" {len(errors) - 1} more files cannot be read either." if len(errors) > 1 else ""
        hint = " --skip-bad goes on with the rest." if readings else ""
        raise InputError(first.problem + others + hint, first.file, first.line)
    return readings, notes


def _is_an_idle_plate(error: InputError, stood_on: set[Path]) -> bool:
    empty = isinstance(error, EmptyPlateError) or getattr(error, "question", None) == SURELY_SOMEBODY
    return empty and error.file is not None and not stood_on.isdisjoint(files_of_the_trial(Path(error.file)))


def save(traces: Trace | Sequence[Trace], folder: str | Path, stem: str = "run") -> list[Path]:
    """Write each trace under the next free name, `run-001.csv` and so on. Nothing is overwritten."""
    if not isinstance(folder, str | os.PathLike):
        raise InputError("the traces come first, and then the folder to save them in.")
    saver = Saver(Path(folder), stem)
    return [saver.save(trace) for trace in ([traces] if isinstance(traces, Trace) else traces)]


class Saver:
    """Saves runs one at a time, without searching for a free name from the first each time."""

    def __init__(self, folder: Path, stem: str = "run") -> None:
        self._stems = (folder / f"{stem}-{number:03d}" for number in count(1))

    def save(self, trace: Trace) -> Path:
        paths = (Path(f"{stem}.jsonl" if trace.events else f"{stem}.csv") for stem in self._stems)
        return write_new(paths, _file_content(trace))


def already_saved(traces: Sequence[Trace], folder: Path) -> dict[Trace, Path]:
    """The file in which `save` has put each of these traces, where there is one. A file stands for one trace only."""
    files = defaultdict(list)
    for file in sorted(filter(Path.is_file, folder.glob("run-*")), reverse=True):
        files[hashlib.sha256(file.read_bytes()).digest()].append(file)
    alike = ((trace, files[hashlib.sha256(_file_content(trace)).digest()]) for trace in (traces if files else ()))
    return {trace: own.pop() for trace, own in alike if own}


def write_trace(trace: Trace, path: Path) -> None:
    write_whole(path, _file_content(trace))


def _file_content(trace: Trace) -> bytes:
    if len(content := trace_text(trace).encode()) > MAX_BYTES:
        raise trace.error(f"its trace would have over {MAX_BYTES:,} bytes, and so not be read back. Split it.")
    return content


def digest(trace: Trace) -> str:
    """SHA-256 of the trace's file, or of the file that it would be saved as."""
    return trace.source.sha256 if trace.source else hashlib.sha256(trace_text(trace).encode()).hexdigest()


def trace_text(trace: Trace) -> str:
    return format_jsonl(trace) if trace.events else format_csv(trace)
