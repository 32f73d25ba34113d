"""One file in, recordings out, with an account of how."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from bclone.traces.errors import InputError, check_version
from bclone.traces.files import decode, read_bytes
from bclone.traces.jsonl_format import parse_jsonl
from bclone.traces.posturography.board_log import COP, Part, is_board_log, read_board
from bclone.traces.posturography.c3d import read_c3d
from bclone.traces.posturography.c3d_file import is_c3d
from bclone.traces.posturography.plate_files import parse_plates
from bclone.traces.posturography.plates import about
from bclone.traces.posturography.unnamed import refuse_for_sway, refuse_the_unclear
from bclone.traces.reading.clock import seconds, stretches, without_bursts
from bclone.traces.reading.columns import Columns
from bclone.traces.reading.delimited import parse_delimited
from bclone.traces.reading.game_log import is_game_log, read_game
from bclone.traces.reading.labels import without_labels
from bclone.traces.reading.layouts import PLAIN
from bclone.traces.reading.questions import Question
from bclone.traces.reading.runs import labelled_runs, sort_rows
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Rows, Table
from bclone.traces.reading.titles import CORNERS
from bclone.traces.reading.workbook import is_workbook, sheets
from bclone.traces.trace import DEFAULT_DOMAIN, MAX_ROWS, NEWEST_FORMAT, Floats, Source, Trace

# Room for a header, a preamble and some empty rows.
_SPARE_LINES = 1000
_SHORTEST_STAND_SECONDS = 1.0
_MOST_WARNINGS = 30
FRAME = "the DataFrame as CSV"


@dataclass(frozen=True)
class Reading:
    """What was read from one file, and how.

    Attributes:
        kind: `ball`, `board`, `events`, or `table` for another game's columns.
        how: The separator, the header, each column's role, and so on.
        warnings: What was dropped or assumed, and why.
        questions: What was assumed or may be chosen, each with its answers.
        signature: The same for all files of one layout with the same columns.
        labelled: Whether columns name each run's player, level or outcome.
        read_as: For a ball, the settings with the axes, the scale and the tilt's columns that were used.
    """

    path: Path
    kind: str
    recordings: list[Trace]
    how: dict[str, str]
    warnings: list[str]
    questions: list[Question] = field(default_factory=list)
    signature: str = ""
    labelled: bool = False
    read_as: ImportSettings = field(default_factory=ImportSettings)


def read(path: str | Path, settings: ImportSettings | None = None, *, for_sway: bool = False) -> Reading:
    """Read one file of recordings, whatever its dialect, and say how it was read.

    With `for_sway`, a file that has no centre of pressure is refused, with the way to one.
    """
    path, settings = Path(path), settings or ImportSettings()
    data = read_bytes(path)
    source = Source(path, hashlib.sha256(data).hexdigest())
    if is_workbook(data):
        return _read_sheets(sheets(data, path), source, settings, for_sway)
    if is_c3d(data) or path.suffix.lower() == ".c3d":
        return _read_table(read_c3d(data, path), source, settings, for_sway)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or a password-protected Excel file. Save it as plain .xlsx or as CSV.", path)
    if (data.count(b"\n") or data.count(b"\r")) > MAX_ROWS + _SPARE_LINES:
        raise InputError(f"the file has more than {MAX_ROWS:,} rows, which is the limit. Split it.", path)
    text = decode(data, path)
    del data
    if path.suffix.lower() == ".jsonl":
        return Reading(path, "events", [parse_jsonl(text, source)], {}, [])
    return _read_table(parse_plates(text, path, settings), source, settings, for_sway)


def read_frame(frame: Any, settings: ImportSettings) -> Reading:
    """A DataFrame is read as the file from its `to_csv` would be."""
    text = frame_text(frame)
    source = Source(Path(FRAME), hashlib.sha256(text.encode()).hexdigest())
    return _read_table(parse_delimited(text, source.path, settings), source, settings, False)


def frame_text(frame: Any) -> str:
    indexed = any(name is not None and name not in frame for name in frame.index.names)
    return str(frame.to_csv(index=indexed, lineterminator="\n"))


def _read_sheets(texts: dict[str, str], source: Source, settings: ImportSettings, for_sway: bool) -> Reading:
    readings, errors = [], {}
    for title, text in texts.items():
        try:
            readings.append(_read_table(parse_delimited(text, source.path, settings), source, settings, for_sway))
        except InputError as error:
            errors[title] = error
    if not readings:
        raise (
            errors[max(errors, key=lambda title: len(texts[title]))]
            if errors
            else InputError("the workbook is empty.", source.path)
        )
    warnings = [warning for reading in readings for warning in reading.warnings]
    warnings += [f"Left out the sheet '{title}': {error.problem}" for title, error in errors.items()]
    how = readings[0].how | {"separator": f"cells of {len(readings)} sheet{'s' * (len(readings) > 1)}"}
    recordings = [each for reading in readings for each in reading.recordings]
    questions = {question.key: question for reading in readings for question in reading.questions}
    return replace(
        readings[0],
        recordings=recordings,
        how=how,
        warnings=list(dict.fromkeys(warnings)),
        questions=list(questions.values()),
    )


def _read_table(table: Table, source: Source, settings: ImportSettings, for_sway: bool) -> Reading:
    ours = "format" in table.meta
    check_version("trace format", table.meta.get("format", 1), NEWEST_FORMAT, table.path)
    if table.meta.get("format") != str(NEWEST_FORMAT):
        table.meta.pop("format", None)
    if not len(table.values):
        raise table.error("the table has no rows.")
    with np.errstate(all="ignore"):  # Rows that will be left out may hold anything.
        columns = Columns(table, without_labels(settings) if table.labels else settings)
        kind = _kind(table, columns)
        if for_sway and kind != "board" and not ours:
            refuse_for_sway(table, columns)
        if table.labels and kind != "board":
            return _reading(table, kind, _labelled(kind, table, columns, source, settings))
        t, parts = _parts(kind, table, columns, settings, ours)
        found = []
        for part in parts:
            with about(table, part.plate):
                split_gaps = kind == "board" or (kind == "ball" and not ours)
                found += [(part, each) for each in stretches(table, columns, t, part.rows, split_gaps)]
    if kind == "board":
        lasting = [(part, each) for part, each in found if each.t[-1] - each.t[0] >= _SHORTEST_STAND_SECONDS]
        if 0 < len(lasting) < len(found):
            table.warnings.append(
                f"Left out {(n := len(found) - len(lasting))} stretch{'es' * (n > 1)} of under a second."
            )
        found = lasting or found
    # An outcome belongs to a whole run, and cannot be told of each piece.
    meta = {key: value for key, value in table.meta.items() if key != "outcome" or len(found) == 1}
    recordings = [
        Trace(
            each.t,
            {name: column[each.rows] for name, column in part.columns.items()},
            meta=meta | part.meta,
            source=source,
        )
        for part, each in found
    ]
    return _reading(table, kind, recordings)


def _labelled(kind: str, table: Table, columns: Columns, source: Source, settings: ImportSettings) -> list[Trace]:
    begins = sort_rows(table, columns)
    values, rows = read_game(table, columns, settings) if kind == "ball" else _read_plainly(table, columns)
    t, ball = seconds(table, columns, settings, False), values["x"] + 1j * values["y"] if kind == "ball" else None
    table.how |= {label.keys[0]: f"column '{label.title}'" for label in table.labels.values() if label.keys}
    runs = labelled_runs(table, settings, begins, t, rows, ball)
    meta = {key: value for key, value in table.meta.items() if key != "outcome" or len(runs) == 1}
    # The file's own line names a level that can be found, where a column may only number it.
    stated = {"level": meta["level"]} if "level" in meta and len({own.get("level") for _, own in runs}) == 1 else {}
    return [
        Trace(run.t, {name: each[run.rows] for name, each in values.items()}, meta=meta | own | stated, source=source)
        for run, own in runs
    ]


def _reading(table: Table, kind: str, recordings: list[Trace]) -> Reading:
    warnings = list(dict.fromkeys(table.warnings))
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"... and {len(warnings) - _MOST_WARNINGS} more."]
    how = table.how if table.layout is PLAIN else {"layout": table.layout.name} | table.how
    return Reading(
        table.path, kind, recordings, how, warnings, table.questions, table.signature, bool(table.labels), table.read_as
    )


def _kind(table: Table, columns: Columns) -> str:
    """Only the board's files are open to interpretation. Another game's columns keep their names."""
    if table.meta.get("domain", DEFAULT_DOMAIN) != DEFAULT_DOMAIN:
        return "table"
    if is_game_log(table, columns) and not (table.layout is not PLAIN and is_board_log(columns)):
        return "ball"
    return "board" if is_board_log(columns) else "table"


def _parts(
    kind: str, table: Table, columns: Columns, settings: ImportSettings, ours: bool
) -> tuple[Floats, list[Part]]:
    """And the time of every row."""
    # bclone writes seconds, but a user may have converted its file. Milliseconds are large whole numbers.
    stamps = table.values[:100, columns["t"].index] if columns.named("t") else np.zeros(0)
    trust = ours and not (len(stamps) > 20 and np.allclose(stamps, stamps.round(), rtol=0, atol=1e-6))
    if kind == "board":
        t = seconds(table, columns, settings, trust)
        t = t if ours else without_bursts(table, t)
        return t, read_board(table, columns, settings, t, ours)
    if kind == "ball":
        values, rows = read_game(table, columns, settings)
        values |= _lean_behind_the_tilt(table, columns) if ours else {}
    else:
        values, rows = _read_plainly(table, columns)
    return seconds(table, columns, settings, trust or kind == "table"), [Part(values, rows)]


def _lean_behind_the_tilt(table: Table, columns: Columns) -> dict[str, Floats]:
    """A run that was played on a board keeps its centre of pressure and its loads."""
    names = (*COP, *(f"{corner}_kg" for corner in CORNERS))
    found = {column.title: table.values[:, column.index] for column in columns.all if column.title in names}
    return found if all((np.abs(values) < 1e100).all() for values in found.values()) else {}


def _read_plainly(table: Table, columns: Columns) -> tuple[dict[str, Floats], Rows]:
    time = columns["t"] if columns.named("t") else None
    others = [
        c
        for c in columns.all
        if c != time and c.index not in {*table.texts, *table.labels} and np.isfinite(table.values[:, c.index]).any()
    ]
    if "domain" not in table.meta:
        refuse_the_unclear(table, columns)
    if "domain" not in table.meta and not table.labels:
        table.warnings.append(
            "No ball, corner or centre of pressure was recognised. If there is one, name it with --columns."
        )
    names = {c.index: re.sub(r"[^a-z0-9]+", "_", c.title.lower()).strip("_") for c in others}
    kept = {name: columns.find(str(index + 1)) for index, name in names.items() if name[:1].isalpha() and name != "t"}
    if not kept:
        raise table.error("there are no named columns of numbers beside the time.")
    return {name: columns.numbers(role) for name, role in kept.items()}, columns.complete_rows(*kept.values())
