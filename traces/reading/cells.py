"""One cell's text as a number."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime

#: What a spreadsheet's user calls a row beneath the data.
SUMMARIES = frozenset(("mean", "average", "total", "sum", "min", "max", "sd", "std", "median", "count"))
_MISSING = frozenset(("", "-", "--", ".", "?", "na", "n/a", "nan", "null", "none", "-nan(ind)"))
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d*)?"),  # noqa: RUF001
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[. '’]\d{3})+(?:,\d*)?"),  # noqa: RUF001
}
_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[+-]?inf(?:inity)?")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d(?:\.\d*)?)(?::(\d{3}))? ?([ap]m)?")
_LOCAL_DATE = re.compile(r"\d{1,4}[./]\d{1,2}[./]\d{1,4} +(?=\d+:)")
_LONGEST = 64


def number(cell: str, decimal: str) -> float | None:
    """NaN for a missing value, and None for text. A clock time or a date counts in seconds."""
    if len(cell) > _LONGEST and len(cell.strip()) > _LONGEST:
        return None
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    text = text.strip().lstrip("'").lower()
    if text in _MISSING or text.startswith("#"):
        return math.nan
    if (text[0], text[-1]) == ("(", ")"):
        text = f"-{text[1:-1]}"
    elif text[-1] == "-":
        text = f"-{text[:-1]}"
    if _GROUPED[decimal].fullmatch(text):
        text = re.sub(rf"[^\d+\-{decimal}]", "", text)
    if decimal == ",":
        if "." in text and ":" not in text:
            return None
        text = text.replace(",", ".")
    return float(text) if _PLAIN.fullmatch(text) else _seconds(text)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most cells prove, or None if every mark could also group thousands."""
    votes, marked = {".": 0, ",": 0}, set()
    for cell in map(str.strip, cells):
        if match := re.fullmatch(r"[+\-−(]?[\d.,' ]*?([.,])\d+(?:[eE][+-]?\d+)?[)-]?", cell[:_LONGEST]):
            marked.add(match[1])
            votes[match[1]] += not _GROUPED["," if match[1] == "." else "."].fullmatch(cell)
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    return None if "," in marked else "."


def _seconds(text: str) -> float | None:
    # Day and month may be either way round, and a run never needs them.
    if clock := _CLOCK.fullmatch(_LOCAL_DATE.sub("", text)):
        hours = int(clock[1] or 0) % 12 + 12 * (clock[5] == "pm") if clock[5] else int(clock[1] or 0)
        return 3600 * hours + 60 * int(clock[2]) + float(clock[3]) + int(clock[4] or 0) / 1000
    try:
        moment = datetime.fromisoformat(text.upper())
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
