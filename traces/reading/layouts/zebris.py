"""A two-dimensional signal from the CSV export of zebris's software, such as gait-line.csv."""

from bclone.traces.reading.layouts import Layout

LAYOUT = Layout(
    "zebris",
    mark=r"\bsignal.?2d\b|^(?=.*\btime.?units\b)(?=.*\bbegin.?time\b)",
    header=r"(?=.*\btime\b)(?=.*\b(x|value)\b)",
    channels={"cop_x": "x", "cop_y": "y"},
    stated={
        "t": r"^(?=.*\bsignal).*\b(m?s)\b",
        "cop": r"^(?=.*\bsignal.?2d).*\b(mm|cm|m)\b",
        "samples": r"\bcount units\n.*[ .](\d{1,9}) [a-z]+$",
    },
    laboratory=True,  # Positions count from a corner of the mat.
    to_export="Of the files that zebris exports, choose the one with x and y, such as gait-line.csv.",
)
