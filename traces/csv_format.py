"""Column traces as CSV: `# key: value` lines, a header, then rows."""

import re

import numpy as np

from bclone.traces.errors import InputError, check_version
from bclone.traces.trace import FORMAT, MAX_ROWS, Floats, Source, Trace

_META_LINE = re.compile(r"#\s*([A-Za-z][A-Za-z0-9_]*)\s*:(.*)")


def format_csv(trace: Trace) -> str:
    lines = [f"# {key}: {value}" for key, value in {"format": FORMAT, **trace.meta}.items()]
    names = ["t", *trace.columns]
    lines.append(",".join(names))
    lines.extend(",".join(map(repr, row)) for row in trace.stack(names).tolist())
    return "\n".join(lines) + "\n"


def parse_csv(text: str, source: Source) -> Trace:
    if text.count("\n") > MAX_ROWS + 1000:
        raise InputError(f"more than {MAX_ROWS:,} rows, which is the limit. Split the file.", source.path)
    meta, rows = {}, {}
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if match := _META_LINE.fullmatch(line):
            meta[match[1].lower()] = match[2]
        elif line and not line.startswith("#"):
            rows[number] = line
    check_version("trace format", meta.pop("format", 1), FORMAT, source.path)
    if not rows:
        raise InputError("there is no header and no data, only comments.", source.path)
    header_line = next(iter(rows))
    names = [name.strip(' "').lower() for name in rows.pop(header_line).split(",")]
    if "t" not in names or len(set(names)) < len(names):
        problem = "the header must name each column once, with 't' for the time, as in t,x,y,tilt_x,tilt_y."
        raise InputError(problem, source.path, header_line)
    columns = dict(zip(names, _numbers(rows, names, source).T, strict=True))
    return Trace(columns.pop("t"), columns, meta=meta, source=source)


def _numbers(rows: dict[int, str], names: list[str], source: Source) -> Floats:
    table = np.empty((len(rows), len(names)))
    for index, (number, line) in enumerate(rows.items()):
        try:
            table[index] = [float(cell.strip(' "')) for cell, _ in zip(line.split(","), names, strict=True)]
        except ValueError:
            problem = f"expected {len(names)} numbers with commas between them, found '{line[:60]}'."
            raise InputError(problem, source.path, number) from None
        if not np.isfinite(table[index]).all():
            raise InputError("a value is NaN or infinite. Remove the row.", source.path, number)
    return table
