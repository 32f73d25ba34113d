"""The sheets of an .xlsx file as tab-separated text."""

import io
import warnings
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from bclone.traces.errors import InputError
from bclone.traces.files import MAX_BYTES
from bclone.traces.reading.dialect import MOST_COLUMNS
from bclone.traces.trace import MAX_ROWS


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def sheets(data: bytes, path: Path) -> dict[str, str]:
    try:
        _check_size(data, path)
        from openpyxl import load_workbook

        with warnings.catch_warnings(action="ignore"):  # About styles and other things that are not read.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            texts = {sheet.title: _text(sheet, path) for sheet in book.worksheets}
    except InputError:
        raise
    except Exception:  # A damaged archive or its XML can fail in any way at all.
        raise InputError("this is not a readable .xlsx workbook. Save it again as .xlsx or as CSV.", path) from None
    return {title: text for title, text in texts.items() if text.strip()}


def _check_size(data: bytes, path: Path) -> None:
    """Before anything is parsed. zipfile never unpacks more than an entry declares."""
    with ZipFile(io.BytesIO(data)) as archive:
        if (size := sum(entry.file_size for entry in archive.infolist())) > MAX_BYTES:
            raise InputError(
                f"the workbook is too large: it unpacks to {size:,} bytes, and the limit is {MAX_BYTES:,}.", path
            )
        rows = 0
        for entry in archive.infolist():
            with archive.open(entry) as stream:
                while piece := stream.read(1 << 22):
                    rows += piece.count(b"<row")
    if rows > MAX_ROWS:
        raise InputError(f"the workbook has more than {MAX_ROWS:,} rows, which is the limit.", path)


def _text(sheet: Any, path: Path) -> str:
    sheet.reset_dimensions()
    lines, size = [], 0
    for row in sheet.iter_rows(values_only=True):
        lines.append("\t".join(map(_cell, row[: MOST_COLUMNS + 1])))
        size += len(lines[-1])
        # A sheet can point at one long text from every cell, or at a far-away row.
        if size > MAX_BYTES or len(lines) > MAX_ROWS:
            raise InputError("the sheet is too large once unpacked. Split it.", path)
    # A CSV file that was opened with the wrong separator sits whole in the first column.
    return (
        "\n".join(line.rstrip("\t") for line in lines)
        if not any("\t" in x.rstrip("\t") for x in lines)
        else "\n".join(lines)
    )


def _cell(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())
