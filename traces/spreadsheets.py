"""Text that a spreadsheet must not take for a formula. An apostrophe before it makes it text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

#: Before a table, it tells Excel that names with accents are UTF-8.
EXCEL_MARK = "\ufeff"

# Whichever separator the spreadsheet assumes, a cell could begin here.
_CELL_START = r"""(?:^|(?<=[,;\t|]))(["\s]*)"""
_FORMULA = r"(?='*[=+\-@])"


def guard_line(text: str) -> str:
    return re.sub(_CELL_START + _FORMULA, r"\1'", text)


def unguard_line(text: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", text)


def format_rows(rows: Sequence[Mapping[str, object]]) -> str:
    """As CSV, under the keys of all the rows."""
    table = io.StringIO()
    writer = csv.DictWriter(table, list({key: None for row in rows for key in row}), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({k: guard_line(" ".join(v.splitlines())) if isinstance(v, str) else v for k, v in row.items()})
    return table.getvalue()
