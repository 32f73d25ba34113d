"""The work of the `sway` command."""

from pathlib import Path
from typing import Any, NamedTuple

from bclone.cli.output import print_table, say
from bclone.traces.errors import InputError
from bclone.traces.files import check_writable, write_whole
from bclone.traces.reader import Reading, read
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.spreadsheets import EXCEL_MARK, format_rows
from bclone.traces.storage import read_each
from bclone.traces.trace import Floats

_SIDE_BY_SIDE = 6


class Measured(NamedTuple):
    path: Path
    number: int
    measures: dict[str, float | None]
    centre_of_pressure: Floats
    plate: str | None
    #: Which way is right and forward, unless a warning says so.
    facing: str | None

    @property
    def title(self) -> str:
        return f"recording {self.number}" + (f", plate {self.plate}" if self.plate else "")

    @property
    def row(self) -> dict[str, Any]:
        return {"file": self.path.name, "recording": self.number, **self.measures, "plate": self.plate}


def measure_files(
    files: list[Path], settings: ImportSettings, skip_bad: bool, smoothness: bool, **span: Any
) -> tuple[list[Measured], list[str]]:
    measured: dict[Path, list[Measured]] = {}

    def measure(file: Path) -> Reading:
        reading = read(file, settings, for_sway=True)
        # After the read, so that a file past the limits is refused before SciPy loads.
        from bclone.traces.posturography.sway import sway, sway_path

        found, errors = [], []
        warned = any(question.key == "facing" and question.warning for question in reading.questions)
        facing = None if warned else reading.how.get("left and right")
        for number, trace in enumerate(reading.recordings, start=1):
            try:
                measures, path = sway(trace, smoothness=smoothness, **span), sway_path(trace, **span)[0]
                found.append(Measured(file, number, measures, path, trace.meta.get("plate"), facing))
            except InputError as error:
                errors.append(error)
                reading.warnings.append(f"Left out recording {number}: {error.problem}")
        if not found:
            raise errors[0]
        measured[file] = found
        return reading

    readings, warnings = read_each(files, measure, skip_bad)
    return [each for reading in readings for each in measured[reading.path]], warnings


def write_outputs(measured: list[Measured], csv: Path | None, plot: Path | None) -> None:
    if csv:
        check_writable(csv)
        if csv.exists() and not _is_table_of_measures(csv):
            raise InputError("this file exists and is not a table of sway measures, so it is left alone.", csv)
    if plot:
        from bclone.core.display.figures import save_figure
        from bclone.games.balance.log_pictures import sway_figure

        save_figure(sway_figure({f"{m.path.name}, {m.title}": m.centre_of_pressure for m in measured}), plot)
    if csv:
        # The mark tells Excel that names with accents are UTF-8.
        write_whole(csv, EXCEL_MARK + format_rows([each.row for each in measured]))


def _is_table_of_measures(path: Path) -> bool:
    with path.open("rb") as stream:
        return b"file,recording,seconds," in stream.read(40)


def print_measures(measured: list[Measured]) -> None:
    for path in dict.fromkeys(each.path for each in measured):
        own = [each for each in measured if each.path == path]
        for first in range(0, len(own), _SIDE_BY_SIDE):
            shown = own[first : first + _SIDE_BY_SIDE]
            say(f"\n{path}")
            rows = [(name, *(each.measures[name] for each in shown)) for name in shown[0].measures]
            print_table(("measure", *(each.title for each in shown)), rows)
        if own[0].facing:
            say(f"Left and right are {own[0].facing}.")
