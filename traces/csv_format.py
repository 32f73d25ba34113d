"""Column traces as CSV: `# key: value` lines, a header, then rows. `reading` reads them back."""

from bclone.traces.spreadsheets import guard_line
from bclone.traces.trace import FORMAT, Trace


def format_csv(trace: Trace) -> str:
    lines = [f"# {key}: {guard_line(value)}" for key, value in {"format": str(FORMAT), **trace.meta}.items()]
    names = ["t", *trace.columns]
    lines.append(",".join(names))
    lines.extend(",".join(map(repr, row)) for row in trace.stack(names).tolist())
    return "\n".join(lines) + "\n"
