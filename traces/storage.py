"""Traces to and from files and folders."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from bclone.traces.csv_format import format_csv, parse_csv
from bclone.traces.errors import InputError
from bclone.traces.files import decode, read_bytes, write_whole
from bclone.traces.jsonl_format import format_jsonl, parse_jsonl
from bclone.traces.trace import Source, Trace

TraceLike = Trace | str | Path
Traces = TraceLike | Iterable[TraceLike]

SUFFIXES = (".csv", ".jsonl")


def load(traces: Traces) -> list[Trace]:
    """Read files, and folders of files in the order of their names. Traces pass through."""
    loaded: list[Trace] = []
    for item in [traces] if isinstance(traces, Trace | str | Path) else traces:
        loaded.extend([item] if isinstance(item, Trace) else map(_read, _files(Path(item))))
    if not loaded:
        raise InputError("no recordings were given.")
    return loaded


def save(traces: Trace | Sequence[Trace], folder: str | Path, stem: str = "run") -> list[Path]:
    """Write each trace under the next free name, `run-001.csv` and so on. Nothing is overwritten."""
    saver = Saver(Path(folder), stem)
    return [saver.save(trace) for trace in ([traces] if isinstance(traces, Trace) else traces)]


class Saver:
    """Saves runs one at a time, without searching for a free name from the first each time."""

    def __init__(self, folder: Path, stem: str = "run") -> None:
        self._stems = (folder / f"{stem}-{number:03d}" for number in count(1))

    def save(self, trace: Trace) -> Path:
        paths = (Path(f"{stem}.jsonl" if trace.events else f"{stem}.csv") for stem in self._stems)
        path = next(path for path in paths if not path.exists())
        write_whole(path, _text(trace))
        return path


def digest(trace: Trace) -> str:
    """SHA-256 of the trace's file, or of the file that it would be saved as."""
    return trace.source.sha256 if trace.source else hashlib.sha256(_text(trace).encode()).hexdigest()


def _text(trace: Trace) -> str:
    return format_jsonl(trace) if trace.events else format_csv(trace)


def _read(path: Path) -> Trace:
    data = read_bytes(path)
    parse = parse_jsonl if path.suffix.lower() == ".jsonl" else parse_csv
    return parse(decode(data, path), Source(path, hashlib.sha256(data).hexdigest()))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in path.iterdir() if file.suffix.lower() in SUFFIXES and file.name[0] not in ".~"]
    if not files:
        raise InputError(f"the folder holds no recordings ({', '.join(SUFFIXES)}).", path)
    return sorted(files, key=_natural_order)


def _natural_order(path: Path) -> str:
    """Run 2 comes before run 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.lower())
